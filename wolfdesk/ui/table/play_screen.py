"""The table's tab: sends the user's commands to the game thread, and draws what it reports."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Slot
from PySide6.QtWidgets import (
    QFileDialog,
    QGridLayout,
    QStackedWidget,
    QWidget,
)

from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.view import View
from wolfdesk.library.exports import FORMATS
from wolfdesk.lobby import Wanted
from wolfdesk.table import Shown
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Label, discard, row
from wolfdesk.ui.failure import Failed
from wolfdesk.ui.hall import Hall, Screen
from wolfdesk.ui.new_game.form import NewGame
from wolfdesk.ui.new_game.preparation import Preparation
from wolfdesk.ui.table.chair import Asked, Hinted, Read
from wolfdesk.ui.table.host import PREPARING, Exported, Host, Report, State, Status
from wolfdesk.ui.table.playback import Opened
from wolfdesk.ui.table.side_column import SideColumn
from wolfdesk.ui.table.table_screen import TableScreen
from wolfdesk.ui.table.top_bar import TopBar


class PlayScreen(Screen):
    """Its controls speak the window's language. The table speaks the game's."""

    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        self._say = say = hall.say
        self.status = Status(State.IDLE)
        self.toolbar = self.commands = TopBar(hall)
        self.form = NewGame(hall)
        self.preparation = Preparation(say, lambda: self.games.order(Host.agree), self.commands.stop.trigger)
        self.table = TableScreen(self.form.preview)
        self.about = Label("", 12, theme.MUTED)
        self.news = Label("", 12, theme.MUTED)
        self.games = hall.games
        self.column = SideColumn(say, self.commands, self.games, self.table)
        self._lay_out()
        self._connect()
        self._show_status(self.status)

    def _lay_out(self) -> None:
        self._side = QStackedWidget()
        self._side.setMinimumWidth(320)
        for page in (self.form, self.preparation, self.column):
            self._side.addWidget(page)
        for label in (self.about, self.news):
            label.setWordWrap(False)
            label.setIndent(8)
        self.news.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.footer.setLayout(foot := row(self.about, self.news))
        foot.setContentsMargins(0, 0, 0, 0)
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(theme.GAP)
        grid.addWidget(self.table, 0, 0)
        grid.addWidget(self._side, 0, 1)
        grid.setColumnStretch(0, 69)
        grid.setColumnStretch(1, 31)

    def _connect(self) -> None:
        commands, order = self.commands, self.games.order
        self.games.reported.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.hall.play_wanted.connect(self._begin)
        self.form.recast.connect(self._preview)
        commands.new.triggered.connect(lambda: order(Host.clear))
        commands.export.triggered.connect(self._ask_where_to_export)
        commands.play.triggered.connect(self._play)
        commands.stop.triggered.connect(lambda: order(Host.stop))
        commands.public.triggered.connect(lambda: order(Host.watch, PUBLIC))
        commands.all_seeing.triggered.connect(lambda: order(Host.watch, ALL))
        commands.speed.currentIndexChanged.connect(
            lambda: order(Host.set_speed, commands.speed.currentData())
        )

    def _begin(self, wanted: Wanted) -> None:
        if self.status.state is not State.IDLE:
            self.games.order(Host.clear)
        self.games.order(Host.begin, wanted)

    @Slot(object)
    def _receive(self, report: Report) -> None:
        match report:
            case Status():
                self._show_status(report)
            case Opened():
                self._open(report.view)
            case Exported():
                self.news.setText(self._say("status.exported", name=report.path.name))
            case Failed():
                self.hall.failed.emit(report)
            case Asked() | Read() | Hinted():
                self.column.receive(report)
            case Shown():
                self.table.receive(report)
                self.commands.show_view(report.view)
                self.column.show_view()
            case _:
                self.table.receive(report)

    def _show_status(self, status: Status) -> None:
        before, self.status = self.status, status
        self.commands.show_state(status.state)
        self.column.show_status(status)
        if status.state in PREPARING:
            self.preparation.show_status(status)
        if status.game is None and before.game is not None:
            if self.table.view.person:
                # The reveal at the end of their game was not a choice for the next.
                self.commands.public.trigger()
            self._preview()
        self._show_sides()
        if status.state is State.IDLE:
            self.form.refresh()

    def _show_sides(self) -> None:
        state, view = self.status.state, self.table.view
        pages: dict[State, QWidget] = {State.IDLE: self.form, **dict.fromkeys(PREPARING, self.preparation)}
        self._side.setCurrentWidget(pages.get(state, self.column))
        self.news.setText("" if state in pages else self._say(f"status.{state.name.lower()}"))
        if self.status.game is None:
            self.about.setText(self._say("status.no_game"))
            return
        facts = [self._say("status.game", game=self.status.game), view.header.village.name]
        facts += sorted({holder.name for seat, holder in view.holders.items() if seat != view.person})
        if view.header.seed is not None:
            facts.append(self._say("status.seed", seed=view.header.seed))
        self.about.setText(" · ".join(facts))

    def _preview(self) -> None:
        if self.status.game is None:
            self._open(self.form.preview)

    def _open(self, view: View) -> None:
        old, self.table = self.table, TableScreen(view)
        self._grid.replaceWidget(old, self.table)
        self.table.show()
        self.column.open(self.table)
        self.commands.show_view(view)
        self._show_sides()
        discard(old.conversation)
        discard(old)

    def _play(self) -> None:
        if self.status.state is State.IDLE:
            self.form.submit()
        elif self.status.state is State.STOPPED and self.status.game:
            self.games.order(Host.begin, self.status.game)
        else:
            self.games.order(Host.toggle_pause)

    def _ask_where_to_export(self) -> None:
        formats = {f"{self._say(f'format.{format}')} (*.{format})": format for format in FORMATS}
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        viewer = self.table.view.viewer
        title = self._say(f"export.{viewer if viewer in (ALL, PUBLIC) else 'own'}")
        dialog = QFileDialog(self, title, folder, ";;".join(formats))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(FORMATS)))
        dialog.selectFile(f"wolfdesk-{self.status.game}-{viewer}")

        def export(name: str) -> None:
            typed = Path(name).suffix[1:].lower()
            self.games.order(Host.export, typed if typed in FORMATS else dialog.defaultSuffix(), Path(name))

        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(formats[chosen]))
        dialog.fileSelected.connect(export)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
