"""A message beneath the conversation, with a button for the one thing to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel, column


class Notice(Panel):
    def __init__(self, title: str, colour: QColor, text: str, step: str, act: Callable[[], None]) -> None:
        super().__init__()
        self.title = Label(title, 18, colour, bold=True)
        self.text = Label(text, 13, theme.TEXT)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMaximumHeight(220)
        self.step = Button(step, act, "primary")
        column(self, self.title, self.text, self.step, margins=(14, 10, 14, 12), spacing=8)
