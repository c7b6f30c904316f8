"""The Table tab: sends the user's commands to the game thread, and draws what it reports."""

from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from wolfdesk.game.events import ALL
from wolfdesk.game.view import View
from wolfdesk.lobby import Wanted
from wolfdesk.table import Shown
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Moment, Screen
from wolfdesk.ui.controls import FooterLabel, discard, set_row
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.new_game.form import NewGame
from wolfdesk.ui.new_game.loading_panel import LoadingPanel
from wolfdesk.ui.read_aloud.switch import ReadAloudSwitch
from wolfdesk.ui.review_keeper import ReviewKeeper
from wolfdesk.ui.session.game_session import (
    PREPARING,
    UNDER_WAY,
    Exportable,
    GameSession,
    Report,
    SessionState,
    SessionStatus,
)
from wolfdesk.ui.session.game_thread import in_thread
from wolfdesk.ui.session.playback import Opened
from wolfdesk.ui.session.replay import ReplayPosition
from wolfdesk.ui.session.solver import Solved, solve
from wolfdesk.ui.session.speed_stats import SpeedStats
from wolfdesk.ui.session.utterances import Silence, Utterance
from wolfdesk.ui.session.window_player import Hinted, Read, TurnRequest, Unsent, Withdrawn
from wolfdesk.ui.table.mark_keeper import MarkKeeper
from wolfdesk.ui.table.png_export import PngExport
from wolfdesk.ui.table.scrubber import Scrubber
from wolfdesk.ui.table.side_column import SideColumn
from wolfdesk.ui.table.table_screen import TableScreen
from wolfdesk.ui.table.talk.claims_board import ClaimsBoard
from wolfdesk.ui.table.talk.prompt_dialog import PromptDialog
from wolfdesk.ui.table.top_bar import TopBar

_COMPACT_HEIGHT = 660
"""Below this height in pixels, the scrubber moves under the side column to give the table more space."""


class PlayScreen(Screen):
    """The table, beside the form, the loading panel or the side column.

    The controls are in the window's language, and the table is in the game's.
    """

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._say = say = app.say
        self.status = SessionStatus(SessionState.IDLE)
        self._replayed: Moment | None = None
        self._wants_review = False
        """Whether the next table to open turns to its review."""
        self.toolbar = self.commands = TopBar(app)
        self.pictures = PngExport(app, lambda: self.table)
        self._marks = MarkKeeper(app)
        self.form = NewGame(app)
        self.read_aloud = ReadAloudSwitch(app, self.commands.read_aloud, self.form.preview.header.language)
        self.loading_panel = LoadingPanel(
            say, lambda: self.games.order(GameSession.agree), self.commands.stop.trigger
        )
        self.table = TableScreen(self.form.preview)
        self.scrubber = Scrubber(say, self.commands)
        self.reviews = ReviewKeeper(app, self.scrubber.timeline)
        self.about, self.gauge, self.news = FooterLabel(), FooterLabel(right=True), FooterLabel(right=True)
        self.games = app.games
        self.column = SideColumn(say, self.commands, self.games, self.table)
        self._lay_out()
        self._connect()
        self._show_status(self.status)
        self._offer_commands(in_front=False)
        self._connect_table()

    def enter(self) -> None:
        if self.status.state is SessionState.IDLE:
            self.form.start.setFocus()
        else:
            self.table.side_tabs.setFocus()
            self.column.focus_turn()

    def search(self) -> None:
        if self.column.isVisible():
            self.table.side_tabs.search()

    def _lay_out(self) -> None:
        self._side = QStackedWidget()
        self._side.setMinimumWidth(320)
        for page in (self.form, self.loading_panel, self.column):
            self._side.addWidget(page)
        for label in (self.gauge, self.news):
            label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        set_row(self.footer, self.about, self.gauge, self.news)
        self.footer.setMinimumWidth(1)
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(theme.GAP)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.table, 0, 0)
        grid.addWidget(self._side, 0, 1)
        grid.addWidget(self.scrubber, 1, 0, 1, 2)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(0, 69)
        grid.setColumnStretch(1, 31)

    def _connect(self) -> None:
        commands, order = self.commands, self.games.order
        self.games.reported.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.app.play_wanted.connect(self._begin)
        self.app.replay_wanted.connect(self._replay)
        self.app.restyled.connect(lambda: self.table.side_tabs.restyle())
        self._marks.changed.connect(lambda: self.table.show_marks(self._marks.marks))
        self.form.preview_changed.connect(self._preview)
        self.scrubber.moved.connect(lambda beat: order(GameSession.seek, beat))
        commands.new.triggered.connect(self._clear)
        commands.export.triggered.connect(lambda: order(GameSession.export))
        commands.play.triggered.connect(self._play)
        commands.step.triggered.connect(lambda: order(GameSession.step, 1))
        commands.back.triggered.connect(lambda: order(GameSession.step, -1))
        commands.stop.triggered.connect(lambda: order(GameSession.stop))
        commands.branch.triggered.connect(self._branch)
        commands.review.triggered.connect(self._open_review)
        commands.prompt.triggered.connect(lambda: self._show_prompt(self.table.conversation.line))
        commands.mark_faces.triggered.connect(lambda: self.table.stage.portraits[1].setFocus())
        commands.viewer_chosen.connect(lambda viewer: order(GameSession.watch, viewer))
        commands.hand.toggled.connect(lambda raised: order(GameSession.raise_hand, raised))
        commands.readouts.toggled.connect(lambda wanted: order(GameSession.set_readouts, wanted))
        order(GameSession.set_readouts, commands.readouts.isChecked())
        commands.speed.currentIndexChanged.connect(
            lambda: order(GameSession.set_speed, commands.speed.currentData())
        )
        for name, action in commands.tabs.items():
            action.triggered.connect(partial(self._turn_to, name))
        for action in commands.forward:
            action.triggered.connect(self._come_forward)

    def _come_forward(self) -> None:
        if not self.isVisible():
            self.app.screen_wanted.emit("table")

    def _turn_to(self, tab: str) -> None:
        self.table.side_tabs.turn_to(tab)

    def _begin(self, wanted: Wanted) -> None:
        state = self.status.state
        # If this game is already open, continue it in place, which keeps any half-typed speech.
        is_open = wanted == self.status.game and not self.status.viewers
        if is_open and state is SessionState.PAUSED:
            self.games.order(GameSession.toggle_pause)
        elif not is_open:
            self._clear()
        # The session ignores this while the game is under way.
        self.games.order(GameSession.begin, wanted)

    def _clear(self) -> None:
        if self.status.state is not SessionState.IDLE:
            self._announce_stopped()
            self.games.order(GameSession.clear)

    def _announce_stopped(self) -> None:
        if self.status.state in UNDER_WAY and not self.status.viewers:
            self.app.announced.emit(self._say("table_replay.set_aside", game=self.status.game))

    def _replay(self, moment: Moment) -> None:
        self._announce_stopped()
        self._replayed, self._wants_review = moment, moment.review
        self.games.order(GameSession.replay, moment.record, moment.game, moment.at, widest=moment.review)

    def _open_review(self) -> None:
        """Turns to the review, and to the view that has every role."""
        viewers = self.status.viewers or (ALL,)
        widest = ALL if ALL in viewers else viewers[-1]
        self._turn_to("review")
        self._wants_review = self.table.view.viewer != widest
        self.games.order(GameSession.watch, widest)

    def _branch(self) -> None:
        if moment := self._replayed:
            self.games.order(GameSession.pause)
            self.app.branch_wanted.emit(Moment(moment.record, moment.game, self.scrubber.position.at))

    @Slot(object)
    def _receive(self, report: Report) -> None:
        match report:
            case SessionStatus():
                self._show_status(report)
            case Opened():
                self._open(report.view)
            case Exportable():
                self.app.export_wanted.emit(Moment(report.view, self.status.game))
            case ReplayPosition():
                self.scrubber.show_position(report, one_night=self.table.view.header.village.one_night)
                self.reviews.show_position(report.at)
            case SpeedStats():
                self.gauge.setText(report.worded(self._say))
                self.gauge.setToolTip(self._say(f"table_gauge.{'limited' if report.limited else 'about'}"))
            case Utterance() | Silence():
                self.read_aloud.receive(report)
            case Failure():
                self.app.failed.emit(report)
            case TurnRequest() | Read() | Unsent() | Withdrawn() | Hinted():
                self.column.receive(report)
                if isinstance(report, TurnRequest) and not self.isVisible():
                    self.app.announced.emit(self._say("status.your_turn"))
            case Shown():
                self.table.receive(report)
                self.commands.show_view(report.view)
                self.column.show_view()
            case _:
                self.table.receive(report)

    def _show_status(self, status: SessionStatus) -> None:
        before, self.status = self.status, status
        self.commands.show_status(status)
        self.column.show_status(status)
        self._marks.follow((status.game or self._replayed) if status.has_game else None)
        is_over = status.state is SessionState.OVER
        self.reviews.follow(self._replayed if status.viewers else status.game if is_over else None)
        if is_over and before.state is not SessionState.OVER and self.table.view.viewer == ALL:
            self._turn_to("review")
        self._place_scrubber()
        if status.state in PREPARING:
            self.loading_panel.show_status(status)
        if before.has_game and not status.has_game:
            self.commands.mark(status.viewer)
            self.commands.hand.setChecked(False)
            self.gauge.clear()
            self._preview()
        self._show_sides()
        self._update_animation()
        if status.state is SessionState.IDLE:
            self.form.refresh()
        elif status.state in (SessionState.STOPPED, SessionState.OVER):
            self.app.library_changed.emit()

    def _show_sides(self) -> None:
        status, view = self.status, self.table.view
        pages: dict[SessionState, QWidget] = {
            SessionState.IDLE: self.form,
            **dict.fromkeys(PREPARING, self.loading_panel),
        }
        before = self._side.currentWidget()
        self._side.setCurrentWidget(pages.get(status.state, self.column))
        if before is not self.column and self.column.isVisible():
            self.enter()
        news = "replay" if status.viewers else status.state.name.lower()
        self.news.setText("" if status.state in pages else self._say(f"status.{news}"))
        if not status.has_game:
            self.about.setText(self._say("status.no_game"))
            return
        facts = [self._say("status.game", game=status.game)] if status.game else []
        facts.append(self._say.village(view.header.village.name))
        names = sorted({holder.name for seat, holder in view.holders.items() if seat != view.person})
        facts += names if len(names) <= 2 else [self._say("status.mixed", count=len(names))]
        if view.header.seed is not None:
            facts.append(self._say("status.seed", seed=view.header.seed))
        self.about.setText(" · ".join(facts))

    def _place_scrubber(self) -> None:
        replay, narrow = bool(self.status.viewers), self.height() < _COMPACT_HEIGHT
        self.scrubber.arrange(narrow=narrow)
        self._grid.addWidget(self.table, 0, 0, 1 + narrow, 1)
        self._grid.addWidget(self.scrubber, 1, int(narrow), 1, 2 - narrow)
        self._grid.setVerticalSpacing(8 * replay)
        self.scrubber.setVisible(replay)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_scrubber()

    def _update_animation(self) -> None:
        self.table.stage.set_animated(self.status.state is SessionState.PLAYING and self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        self._update_animation()
        self._offer_commands(in_front=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.table.stage.set_animated(False)
        self._offer_commands(in_front=False)

    def _offer_commands(self, *, in_front: bool) -> None:
        self.commands.in_front = in_front
        self.commands.show_status(self.status)
        self.pictures.menu.setEnabled(in_front)

    def _preview(self) -> None:
        if not self.status.has_game:
            self._open(self.form.preview)

    def _open(self, view: View) -> None:
        """Builds a new table and destroys the old one, so that no widget keeps another view's secrets."""
        self.read_aloud.follow(view.header.language, has_game=self.status.has_game)
        old, self.table = self.table, TableScreen(view)
        focused = old.side_tabs.isAncestorOf(self.window().focusWidget() or self)
        self._grid.replaceWidget(old, self.table)
        # Set the size now, or the seats are first laid out at the minimum size, the slowest case.
        self.table.setGeometry(old.geometry())
        self._connect_table()
        is_kept = self.status.has_game and old.side_tabs.tab != "review"
        self._turn_to("review" if self._wants_review else old.side_tabs.tab if is_kept else "talk")
        self._wants_review = False
        self.column.open(self.table)
        discard(old.side_tabs)
        discard(old)
        self.table.show()
        if focused and self.column.isVisible():
            self.table.side_tabs.setFocus()
        self._show_sides()
        self._update_animation()

    def _connect_table(self) -> None:
        side_tabs = self.table.side_tabs
        side_tabs.prompt_wanted.connect(self._show_prompt)
        side_tabs.board.solution_wanted.connect(partial(self._solve, side_tabs.board))
        side_tabs.review_wanted.connect(self._open_review)
        self.reviews.show_on(self.table)
        self.pictures.offer_on(self.table)
        self.table.stage.marking.wanted.connect(self._marks.put)
        self.table.show_marks(self._marks.marks)
        self.commands.show_view(self.table.view)

    def _solve(self, board: ClaimsBoard, view: View) -> None:
        def show(outcome: Solved | Failure) -> None:
            if board is self.table.side_tabs.board:
                board.show_solved(outcome if isinstance(outcome, Solved) else Solved(view, {}))

        solving = self.games.run_task(in_thread(solve, view))
        solving.done.connect(show)
        solving.failed.connect(show)

    def _show_prompt(self, index: int | None) -> None:
        if index is not None:
            PromptDialog(self.table.view, index, self._say, self).open()

    def _play(self) -> None:
        if self.status.state is SessionState.IDLE:
            self.form.submit()
        elif self.status.state is SessionState.STOPPED and self.status.game:
            self.games.order(GameSession.begin, self.status.game)
        else:
            self.games.order(GameSession.toggle_pause)
