"""One game from one point of view.

The widgets get only what `Table.watch` sends for one viewer. A change of view destroys the screen and builds
a new one, so no secret can linger in a widget.
"""

from typing import assert_never

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.game.view import View
from wolfdesk.table import Shown, Signal, Speaking, Thinking
from wolfdesk.ui import theme
from wolfdesk.ui.controls import column
from wolfdesk.ui.table.charts.heat_map import HeatMap, size_for
from wolfdesk.ui.table.charts.player_table import PlayerTable
from wolfdesk.ui.table.charts.vote_chart import VoteChart
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.stage.stage import Stage
from wolfdesk.ui.table.talk.side_tabs import SideTabs

_CHARTS_PERCENT = 28  # The charts' share of the height.


class TableScreen(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.claims = ClaimTags(view)
        self.stage = Stage(self.claims)
        self.players = PlayerTable(view)
        self.votes = VoteChart(view)
        self.heat = HeatMap(self.claims)
        self.side_tabs = SideTabs(self.claims)
        """Not a child of this widget: `SideColumn` places it."""
        self.conversation = self.side_tabs.conversation
        self._charts = charts = QWidget()
        charts.setMinimumHeight(160 if len(view.header.seats) <= 6 else 190)
        charts.setMaximumHeight(330)
        row = QHBoxLayout(charts)
        row.addWidget(self.players, 11 if len(view.header.seats) <= 9 else 14)
        row.addWidget(self.votes, 10)
        row.addWidget(self.heat, 10)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        layout = column(self, spacing=theme.GAP)
        layout.addWidget(self.stage, 100 - _CHARTS_PERCENT)
        layout.addWidget(charts, _CHARTS_PERCENT)
        self.heat.chosen.connect(self._show_suspicion_of)

    def receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                # A normal step adds one event and the bids after it. A larger change is a jump in a replay.
                stepped = 0 < len(signal.view.events) - len(self.view.events) <= len(self.view.header.seats)
                animate = stepped and self.isVisible() and not theme.still()
                self.view, self.claims = signal.view, ClaimTags(signal.view)
                self.stage.show_claims(self.claims, animate=animate)
                self.votes.show_view(self.view, animate=animate)
                self.players.show_view(self.view)
                self.heat.show_claims(self.claims)
                self.side_tabs.show_claims(self.claims)
            case Thinking():
                self.stage.show_thinking(signal.seats)
            case Speaking():
                self.stage.show_speech(signal)
                self.conversation.show_speech(signal)
            case _:
                assert_never(signal)

    def _show_suspicion_of(self, seat: int) -> None:
        self.side_tabs.suspicion.suspecter.choose(seat)
        self.side_tabs.turn_to("suspicion")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hides the heat map when its numbers would be too small. The Suspicion tab still shows it."""
        needed = size_for(len(self.view.header.seats))
        height = max(self._charts.minimumHeight(), self.height() * _CHARTS_PERCENT / 100)
        self.heat.setVisible(needed.height() <= height and needed.width() <= self.width() / 3.2)
