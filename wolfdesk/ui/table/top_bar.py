"""The table's commands, each as a menu item and a shortcut, and most as a button."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.game.village import MOST_SEATS, SpeakingOrder
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Choice
from wolfdesk.ui.session.game_session import PREPARING, UNDER_WAY, SessionState, SessionStatus
from wolfdesk.ui.table.talk.side_tabs import TABS

SPEEDS = (0.5, 1, 2, 4)
_READOUTS_KEY = "table/readouts"
_VOICE_BUTTON_WIDTH = 1180
"""In a window narrower than this, in pixels, the bar is full, and only the menu has Read Aloud."""


class TopBar(QWidget):
    viewer_chosen = Signal(object)

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._say = say = app.say
        self._status = SessionStatus(SessionState.IDLE)
        self._may_bid = False
        self.in_front = False
        """Whether the Table tab is in front. If not, Export and Branch are disabled to free their keys."""
        self.forward: list[QAction] = []
        """The commands that also switch to the Table tab, so that the user sees their effect."""
        self.new = self._command("new", "Ctrl+N", "file")
        self.export = self._command("export", "Ctrl+E", "file")
        self.play = self._command("start", "Ctrl+R")
        """Starts, pauses or resumes, depending on the session's state."""
        self.step = self._command("step", "Ctrl+Alt+]")
        self.back = self._command("back", "Ctrl+Alt+[")
        self.stop = self._command("stop", "Ctrl+.")
        self._command("slower", "Ctrl+[").triggered.connect(lambda: self._shift_speed(-1))
        self._command("faster", "Ctrl+]").triggered.connect(lambda: self._shift_speed(1))
        app.menus["game"].addSeparator()
        self.hand = self._command("hand", "Ctrl+J")
        self.branch = self._command("branch", "Ctrl+B")
        self.prompt = self._command("prompt", "Ctrl+Alt+P")
        self.mark_faces = self._command("mark_faces", "Ctrl+Alt+7")
        self.readouts = self._command("readouts", "")
        self.read_aloud = self._command("read_aloud", "Ctrl+Alt+V")
        for switch in (self.hand, self.readouts, self.read_aloud):
            switch.setCheckable(True)
        self.readouts.setChecked(bool(app.preferences.value(_READOUTS_KEY, True, bool)))
        self.readouts.toggled.connect(partial(app.preferences.setValue, _READOUTS_KEY))
        self._offer_views()
        self.tabs = {
            name: app.command("view", say(f"table_tab.{name}"), f"Ctrl+Alt+{number}")
            for number, name in enumerate(TABS, 4)
        }
        self.review = self._command("review", "Ctrl+Alt+8", "view")
        self.forward += [*self.views.values(), *self.tabs.values()]
        self.forward.remove(self.readouts)
        self.forward.remove(self.read_aloud)
        self.speed = Choice(say("command.speed"))
        for speed in SPEEDS:
            self.speed.addItem(f"{speed}×", speed)
        self.speed.choose(1)
        self.speed.setFixedWidth(66)
        self.speed.setToolTip(say("command.speed"))
        self._lay_out()

    def _offer_views(self) -> None:
        menu, group = self._app.menus["view"].addMenu(self._say("command.view")), QActionGroup(self)
        self.views: dict[Viewer, QAction] = {}
        viewers: tuple[Viewer, ...] = (PUBLIC, ALL, *range(1, MOST_SEATS + 1))
        for viewer in viewers:
            self.views[viewer] = action = group.addAction(menu.addAction(""))
            action.setCheckable(True)
            action.setMenuRole(QAction.MenuRole.NoRole)
            action.triggered.connect(partial(self._choose, viewer))
        menu.insertSeparator(self.views[1])
        self.public, self.all_seeing = self.views[PUBLIC], self.views[ALL]
        for number, (action, key) in enumerate(((self.public, "public"), (self.all_seeing, "all_seeing")), 1):
            action.setText(self._say(f"command.{key}"))
            action.setShortcut(f"Ctrl+Alt+{number}")
            self._app.window.addAction(action)
        self._command("next_seat", "Ctrl+Alt+3", "view").triggered.connect(self._next_seat)
        self._app.menus["view"].addSeparator()
        self.view = Button("", lambda: None, "viewer")
        self.view.setMenu(menu)
        self.view.setFixedWidth(128)
        self.mark(PUBLIC)

    def _lay_out(self) -> None:
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(5)
        row.addStretch()
        play = button_for(self.play)
        play.setMinimumWidth(76)
        self._voice = button_for(self.read_aloud, sign=self._say("command.voice"))
        groups = (
            [self.view],
            [play, button_for(self.step), button_for(self.stop), self.speed, self._voice],
            [button_for(self.export), button_for(self.new)],
        )
        for group in groups:
            row.addSpacing(4)
            for widget in group:
                row.addWidget(widget)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._voice.setVisible(self.window().width() >= _VOICE_BUTTON_WIDTH)

    def show_status(self, status: SessionStatus) -> None:
        self._status, state, replay = status, status.state, bool(status.viewers)
        paused = "play" if replay else "resume"
        play = {
            SessionState.PLAYING: "pause",
            SessionState.PAUSED: paused,
            SessionState.STOPPED: "resume",
        }.get(state, "start")
        self.play.setText(self._say(f"command.{play}"))
        self.play.setEnabled(state not in (*PREPARING, SessionState.OVER))
        self.step.setEnabled(state in UNDER_WAY)
        self.back.setEnabled(replay)
        self.branch.setEnabled(replay and self.in_front)
        self.review.setEnabled(replay or state is SessionState.OVER)
        self.stop.setEnabled(state in (*PREPARING, *UNDER_WAY) and not replay)
        has_game = state not in (*PREPARING, SessionState.IDLE)
        for action in (self.prompt, self.mark_faces, *self.tabs.values()):
            action.setEnabled(has_game)
        self.export.setEnabled(has_game and self.in_front)
        self.new.setEnabled(state is not SessionState.IDLE or not self.in_front)
        self._offer_hand()

    def show_view(self, view: View) -> None:
        """Enables the views allowed at the moment on screen, so as not to reveal a death early."""
        seats = view.header.seats if self._status.has_game else range(0)
        open_to = (PUBLIC, view.confined_to) if view.confined_to else (PUBLIC, ALL, *seats)
        for viewer, action in self.views.items():
            if isinstance(viewer, int):
                action.setVisible(viewer in seats)
                action.setText(self._seat_name(view, viewer) if viewer in seats else "")
            action.setEnabled(viewer in (self._status.viewers or open_to))
        if self._status.has_game:
            self.mark(view.viewer)
        self._may_bid = view.confined_to is not None and view.header.village.order is SpeakingOrder.BID
        self._offer_hand()

    def _offer_hand(self) -> None:
        self.hand.setEnabled(self._may_bid and self._status.state in UNDER_WAY and not self._status.viewers)

    def _seat_name(self, view: View, seat: Seat) -> str:
        key = "command.own" if seat == view.person else "command.seat"
        return self._say(key, name=view.header.name(seat).replace("&", "&&"))

    def _choose(self, viewer: Viewer) -> None:
        self.mark(viewer)
        self.viewer_chosen.emit(viewer)

    def mark(self, viewer: Viewer) -> None:
        """Shows `viewer` as chosen, without emitting `viewer_chosen`."""
        self.views[viewer].setChecked(True)
        name = self.views[viewer].text()
        self.view.setText(self.view.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 106) + " ▾")
        self.view.setAccessibleName(f"{self._say('command.view')}: {name}")

    def _next_seat(self) -> None:
        seats = [
            action for seat, action in self.views.items() if isinstance(seat, int) and action.isEnabled()
        ]
        if seats:
            place = next((place for place, action in enumerate(seats) if action.isChecked()), -1)
            seats[(place + 1) % len(seats)].trigger()

    def _command(self, key: str, shortcut: str, menu: str = "game") -> QAction:
        self.forward.append(action := self._app.command(menu, self._say(f"command.{key}"), shortcut))
        return action

    def _shift_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))


def button_for(action: QAction, kind: str = "command", sign: str = "") -> Button:
    """A button that mirrors `action`, labelled `sign` if given. It must live as long as the action."""

    def mirror() -> None:
        button.setText(sign or action.text())
        button.setAccessibleName(action.text())
        button.setEnabled(action.isEnabled())
        button.setChecked(action.isChecked())
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button.setToolTip(f"{action.text()}  {keys}")

    button = Button("", action.trigger, kind)
    button.setCheckable(action.isCheckable())
    action.changed.connect(mirror)
    mirror()
    return button
