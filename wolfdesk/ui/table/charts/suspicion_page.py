"""The Suspicion tab: a heat map if the view has readouts, and suspicion over time beneath it."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from wolfdesk.game.events import ALL
from wolfdesk.ui.controls import Choice, column, row
from wolfdesk.ui.table.charts.heat_map import HeatMap, size_for
from wolfdesk.ui.table.charts.trend_chart import TrendChart
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.wording import GameWording


class SuspicionPage(QScrollArea):
    def __init__(self, claims: ClaimTags) -> None:
        super().__init__(widgetResizable=True)
        self._claims, view = claims, claims.view
        wording = GameWording(view.header)
        # The charts start empty, and are filled only when the page is shown.
        blank = replace(view, events=(), notes=())
        self.heat, self.trend = HeatMap(blank), TrendChart(blank)
        self.suspecter = Choice(wording.say("table_trend.whose"))
        self.suspecter.setObjectName("small")
        self.suspecter.addItem(wording.say("table_trend.mean"))
        for seat in view.header.seats:
            self.suspecter.addItem(wording.say("table_trend.by", name=wording.name(seat)), seat)
        line = row(self.suspecter)
        line.setContentsMargins(16, 4, 16, 0)
        layout = column(page := QWidget(), self.heat, line, self.trend, None, spacing=0)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        self.suspecter.setVisible(view.viewer == ALL)
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.heat.chosen.connect(self.suspecter.choose)
        self.suspecter.currentIndexChanged.connect(self._update_charts)

    def show_claims(self, claims: ClaimTags) -> None:
        self._claims = claims
        self._update_charts()

    def _update_charts(self) -> None:
        if self.isVisible():
            self.heat.show_view(self._claims.view)
            self.heat.setVisible(bool(self.heat.rows))
            self.trend.show_view(self._claims.view, self.suspecter.currentData())
            self._fit()

    def _fit(self) -> None:
        side = min(32, (self.width() - 36) // (len(self._claims.view.board.alive) + 1) + 2)
        self.heat.setFixedHeight(size_for(len(self.heat.rows), QSize(side, side)).height())

    def showEvent(self, event: QShowEvent) -> None:
        self._update_charts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
