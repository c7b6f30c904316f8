"""One game from one point of view.

The widgets get only what `Table.watch` sends for one viewer. A change of view destroys the screen and builds
a new one, so no secret can linger in a widget.
"""

from typing import NamedTuple, assert_never

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.game.view import View
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.library.marks import Marks
from wolfdesk.table import Shown, Signal, Speaking, Thinking
from wolfdesk.ui import theme
from wolfdesk.ui.controls import column
from wolfdesk.ui.table.charts.board_chart import BoardChart
from wolfdesk.ui.table.charts.board_panel import BoardPanel
from wolfdesk.ui.table.charts.chart_pair import ChartPair
from wolfdesk.ui.table.charts.player_table import PlayerTable
from wolfdesk.ui.table.charts.vote_chart import VoteChart
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.stage.stage import Stage
from wolfdesk.ui.table.talk.side_tabs import SideTabs


class _Room(NamedTuple):
    """The room that the charts need in a village of up to `seats`."""

    seats: int
    height: int
    """The least height, in pixels."""
    percent: int
    """Their share of the screen's height."""
    width: int
    """The least width for three charts side by side, in pixels."""
    board_percent: int
    """The board's share of the width when the three are side by side."""


_ROOMS = (_Room(6, 170, 28, 0, 44), _Room(9, 200, 31, 840, 49), _Room(MOST_SEATS, 200, 33, 1240, 47))
_BOARD_BESIDE_TABS = 62  # The board's share of the width, in percent.


class TableScreen(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.claims = ClaimTags(view)
        self.stage = Stage(self.claims)
        self.players = PlayerTable(view)
        self.votes = VoteChart(view)
        self.board = BoardChart(self.claims)
        self.side_tabs = SideTabs(self.claims)
        """Not a child of this widget: `SideColumn` places it."""
        self.conversation = self.side_tabs.conversation
        self._room = next(room for room in _ROOMS if len(view.header.seats) <= room.seats)
        self.pair = ChartPair((self.players, 11 if len(view.header.seats) <= 9 else 14), (self.votes, 10))
        if view.board.ballots:
            self.pair.turn_to(self.votes)
        charts = QWidget()
        charts.setMinimumHeight(self._room.height)
        charts.setMaximumHeight(330)
        self._row = row = QHBoxLayout(charts)
        row.addWidget(self.pair, 1)
        row.addWidget(BoardPanel(self.board), 1)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        layout = column(self, spacing=theme.GAP)
        layout.addWidget(self.stage, 100 - self._room.percent)
        layout.addWidget(charts, self._room.percent)

    def show_marks(self, marks: Marks | None) -> None:
        """With None, the faces cannot be marked."""
        self.stage.marking.show_marks(marks)
        self.board.show_marks(marks or {})

    def receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                # A normal step adds one event and the bids after it. A larger change is a jump in a replay.
                stepped = 0 < len(signal.view.events) - len(self.view.events) <= len(self.view.header.seats)
                animate = stepped and self.isVisible() and not theme.still()
                if len(signal.view.board.ballots) > len(self.view.board.ballots):
                    self.pair.turn_to(self.votes)
                self.view, self.claims = signal.view, ClaimTags(signal.view)
                self.stage.show_claims(self.claims, animate=animate)
                self.votes.show_view(self.view, animate=animate)
                self.players.show_view(self.view)
                self.board.show_claims(self.claims)
                self.side_tabs.show_claims(self.claims)
            case Thinking():
                self.stage.show_thinking(signal.seats)
            case Speaking():
                self.stage.show_speech(signal)
                self.conversation.show_speech(signal)
            case _:
                assert_never(signal)

    def resizeEvent(self, event: QResizeEvent) -> None:
        tabbed = self.width() < self._room.width
        self.pair.set_tabbed(tabbed)
        percent = _BOARD_BESIDE_TABS if tabbed else self._room.board_percent
        self._row.setStretch(0, 100 - percent)
        self._row.setStretch(1, percent)
