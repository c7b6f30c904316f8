"""The commands, each as a button, a menu item and a shortcut."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.game.events import ALL
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice
from wolfdesk.ui.hall import Hall
from wolfdesk.ui.table.host import PREPARING, UNDER_WAY, State

SPEEDS = (0.5, 1, 2, 4)


class TopBar(QWidget):
    def __init__(self, hall: Hall) -> None:
        super().__init__()
        self._hall = hall
        self._say = say = hall.say
        self.new = self._command("new", "Ctrl+N", "file")
        self.export = self._command("export", "Ctrl+E", "file")
        self.play = self._command("start", "Ctrl+R")
        """Start, pause or resume, as the case may be."""
        self.stop = self._command("stop", "Ctrl+.")
        self.public = self._command("public", "Ctrl+Alt+1", "view")
        self.all_seeing = self._command("all_seeing", "Ctrl+Alt+2", "view")
        views = QActionGroup(self)
        for view in (self.public, self.all_seeing):
            view.setCheckable(True)
            views.addAction(view)
        self.public.setChecked(True)
        self.speed = Choice(say("command.speed"))
        for speed in SPEEDS:
            self.speed.addItem(f"{speed}×", speed)
        self.speed.choose(1)
        self.speed.setFixedWidth(70)
        self.speed.setToolTip(say("command.speed"))
        slower, faster = self._command("slower", "Ctrl+["), self._command("faster", "Ctrl+]")
        slower.triggered.connect(lambda: self._shift_speed(-1))
        faster.triggered.connect(lambda: self._shift_speed(1))
        self._lay_out()

    def _lay_out(self) -> None:
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        row.setSpacing(6)
        row.addStretch()
        groups = (
            [_button(self.public), _button(self.all_seeing)],
            [_button(self.play), _button(self.stop), self.speed],
            [_button(self.export), _button(self.new)],
        )
        for group in groups:
            row.addSpacing(theme.GAP)
            for widget in group:
                row.addWidget(widget)

    def show_state(self, state: State) -> None:
        play = {State.PLAYING: "pause", State.PAUSED: "resume", State.STOPPED: "resume"}.get(state, "start")
        self.play.setText(self._say(f"command.{play}"))
        self.play.setEnabled(state not in (*PREPARING, State.OVER))
        self.stop.setEnabled(state in (*PREPARING, *UNDER_WAY))
        self.export.setEnabled(state not in (*PREPARING, State.IDLE))
        self.new.setEnabled(state is not State.IDLE)

    def show_view(self, view: View) -> None:
        """It goes by what is on screen: a switch that woke early would foretell the person's death."""
        self.public.setText(self._say("command.own" if view.person else "command.public"))
        self.all_seeing.setEnabled(view.confined_to is None)
        if view.person:
            (self.all_seeing if view.viewer == ALL else self.public).setChecked(True)

    def _command(self, key: str, shortcut: str, menu: str = "game") -> QAction:
        return self._hall.command(menu, self._say(f"command.{key}"), shortcut)

    def _shift_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))


def _button(action: QAction) -> Button:
    def mirror() -> None:
        button.setText(action.text())
        button.setEnabled(action.isEnabled())
        button.setChecked(action.isChecked())

    button = Button("", action.trigger)
    button.setCheckable(action.isCheckable())
    button.setMinimumWidth(88)
    button.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    action.changed.connect(mirror)
    # A click on the view that is chosen already would leave its button raised.
    button.clicked.connect(mirror)
    mirror()
    return button
