"""The panel for a person's vote or night action. A click or a key selects, and a second step confirms."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from wolfdesk.game.events import PUBLIC
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Instead, Target
from wolfdesk.ui import theme
from wolfdesk.ui.controls import ENTER, Button, Label, Panel, column
from wolfdesk.ui.session.window_player import TurnRequest
from wolfdesk.ui.wording import GameWording

_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class Chooser(Panel):
    answered = Signal(object)
    pick_changed = Signal()

    def __init__(self, asked: TurnRequest, request: Choose) -> None:
        super().__init__()
        self.asked = asked
        self.targets = request.targets
        self.picked: Target | None = None
        self._request = request
        self._wording = GameWording(asked.view.header)
        self._last_digit = ""
        say, question = self._wording.say, asked.person.question(request)
        secret = request.audience != PUBLIC
        self.setObjectName("night" if secret else "turn")
        self.setAccessibleName(question)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.buttons = {target: self._button(target) for target in self.targets}
        self.confirm = Button(say("confirm.nothing"), lambda: self.answered.emit(self.picked), "primary")
        self.confirm.setEnabled(False)
        grid, columns = QGridLayout(), 2 if len(self.targets) <= 6 else 3
        grid.setSpacing(4)
        for place, button in enumerate(self.buttons.values()):
            grid.addWidget(button, *divmod(place, columns))
        title = Label(question, 14, theme.VIOLET if secret else theme.GOLD, bold=True)
        how = Label(say("turn.how"), 12, theme.MUTED)
        column(self, title, how, grid, self.confirm, margins=(12, 8, 12, 10), spacing=6)

    def _button(self, target: Target) -> Button:
        text = f"{_number(target)}  {self._wording.target(target)}"
        button = Button(text, partial(self.pick, target), "target")
        button.setCheckable(True)
        button.setFont(theme.font(12))
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def pick(self, target: Target | None) -> None:
        self.picked = target
        for each, button in self.buttons.items():
            button.setChecked(each == target)
        action = self._request.action
        keys: dict[Target | None, str] = {None: "nothing", Instead.NOBODY: f"no_{action}"}
        key = keys.get(target, target if isinstance(target, Instead) else action)
        name = target and self._wording.target(target)
        self.confirm.setText(self._wording.say(f"confirm.{key}", name=name))
        self.confirm.setEnabled(target is not None)
        self.setAccessibleDescription(self.confirm.text())
        if self.isVisible():
            self.setFocus()
        self.pick_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typed, before, self._last_digit = event.key(), event.text(), self._last_digit, ""
        if key in ENTER:
            if not event.isAutoRepeat():
                self.confirm.click()
        elif key in _STEPS:
            step = _STEPS[key]
            place = min(0, -step) if self.picked is None else self.targets.index(self.picked)
            self.pick(self.targets[(place + step) % len(self.targets)])
        elif key == Qt.Key.Key_Escape:
            self.pick(None)
        elif typed.isdecimal():
            number = int(before + typed)
            if number not in self.asked.view.header.seats:
                number = int(typed)
            self._last_digit = typed
            # An invalid number clears the selection, so that Enter cannot confirm an earlier one.
            self.pick({_number(target): target for target in self.targets}.get(number))
        else:
            super().keyPressEvent(event)


def _number(target: Target) -> int:
    return 0 if isinstance(target, Instead) else target
