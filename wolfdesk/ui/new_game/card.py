"""A card on the welcome screen: a heading, a few lines and some buttons."""

from PySide6.QtWidgets import QHBoxLayout

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel, column


class Card(Panel):
    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setMinimumHeight(200)
        self.text = Label(text, 13, theme.MUTED)
        heading = Label(title, 18, bold=True)
        self.column = column(self, heading, self.text, margins=(20, 16, 20, 18), spacing=7)

    def end_with(self, *buttons: Button) -> None:
        self.column.addStretch()
        self.column.addLayout(foot := QHBoxLayout())
        for button in buttons:
            foot.addWidget(button, 1)
