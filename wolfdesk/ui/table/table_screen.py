"""One game in one view. Another view gets a new screen, so nothing that was secret can linger in a widget."""

from typing import assert_never

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from wolfdesk.game.view import View
from wolfdesk.table import Shown, Signal, Speaking, Thinking
from wolfdesk.ui import theme
from wolfdesk.ui.table.charts.heat_map import HeatMap, size_for
from wolfdesk.ui.table.charts.player_table import PlayerTable
from wolfdesk.ui.table.charts.vote_chart import VoteChart
from wolfdesk.ui.table.stage.stage import Stage
from wolfdesk.ui.table.talk.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.side_tabs import SideTabs

_FIGURES = 0.28
"""Of the height."""


class TableScreen(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.claims = ClaimTags(view)
        self.stage = Stage(self.claims)
        self.roster = PlayerTable(view)
        self.votes = VoteChart(view)
        self.heat = HeatMap(self.claims)
        self.side_tabs = SideTabs(self.claims)
        """The window places it, since its column also holds the new-game form."""
        self.conversation = self.side_tabs.conversation
        self._figures = figures = QWidget()
        figures.setMinimumHeight(160 if len(view.header.seats) <= 6 else 190)
        figures.setMaximumHeight(330)
        row = QHBoxLayout(figures)
        row.addWidget(self.roster, 11 if len(view.header.seats) <= 9 else 14)
        row.addWidget(self.votes, 10)
        row.addWidget(self.heat, 10)
        column = QVBoxLayout(self)
        column.addWidget(self.stage, round(100 * (1 - _FIGURES)))
        column.addWidget(figures, round(100 * _FIGURES))
        for layout in (row, column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(theme.GAP)
        self.heat.chosen.connect(self._enlarge)

    def receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                # A step brings one event and the bids after it. Anything more is a jump in a replay.
                stepped = 0 < len(signal.view.events) - len(self.view.events) <= len(self.view.header.seats)
                animate = stepped and self.isVisible() and not theme.still()
                self.view, self.claims = signal.view, ClaimTags(signal.view)
                self.stage.show_claims(self.claims, animate=animate)
                self.votes.show_view(self.view, animate=animate)
                self.roster.show_view(self.view)
                self.heat.show_claims(self.claims)
                self.side_tabs.show_claims(self.claims)
            case Thinking():
                self.stage.show_thinking(signal.seats)
            case Speaking():
                self.stage.show_speech(signal)
                self.conversation.show_speech(signal)
            case _:
                assert_never(signal)

    def _enlarge(self, seat: int) -> None:
        self.side_tabs.suspicion.suspecter.choose(seat)
        self.side_tabs.turn_to("suspicion")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where its figures could not be read, the heat map is left to the journal."""
        needed = size_for(len(self.view.header.seats))
        height = max(self._figures.minimumHeight(), self.height() * _FIGURES)
        self.heat.setVisible(needed.height() <= height and needed.width() <= self.width() / 3.2)
