"""One game in one view. Another view gets a new screen, so nothing that was secret can linger in a widget."""

from typing import assert_never

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from wolfdesk.game.view import View
from wolfdesk.table import Shown, Signal, Speaking, Thinking
from wolfdesk.ui import theme
from wolfdesk.ui.table.conversation import Conversation
from wolfdesk.ui.table.roster import Roster
from wolfdesk.ui.table.stage import Stage
from wolfdesk.ui.table.vote_chart import VoteChart


class TableScreen(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.stage = Stage(view)
        self.roster = Roster(view)
        self.votes = VoteChart(view)
        self.conversation = Conversation(view)
        """The window places it, since its column also holds the new-game form."""
        figures = QWidget()
        figures.setMinimumHeight(160 if len(view.header.seats) <= 6 else 196)
        figures.setMaximumHeight(330)
        row = QHBoxLayout(figures)
        row.addWidget(self.roster, 6)
        row.addWidget(self.votes, 5)
        column = QVBoxLayout(self)
        column.addWidget(self.stage, 72)
        column.addWidget(figures, 28)
        for layout in (row, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(theme.GAP)

    def receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                self.view = signal.view
                for part in (self.stage, self.roster, self.votes, self.conversation):
                    part.show_view(signal.view)
            case Thinking():
                self.stage.show_thinking(signal.seats)
            case Speaking():
                self.stage.show_speech(signal)
                self.conversation.show_speech(signal)
            case _:
                assert_never(signal)
