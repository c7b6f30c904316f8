"""A word to the user beneath the conversation, with the one thing to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel


class Notice(Panel):
    def __init__(self, title: str, colour: QColor, text: str, step: str, take: Callable[[], None]) -> None:
        super().__init__()
        self.title = Label(title, 18, colour, bold=True)
        self.text = Label(text, 13, theme.TEXT)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMaximumHeight(220)
        self.step = Button(step, take, "primary")
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 14, 12)
        column.setSpacing(8)
        for widget in (self.title, self.text, self.step):
            column.addWidget(widget)
