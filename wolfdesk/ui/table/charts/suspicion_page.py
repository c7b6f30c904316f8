"""The heat map with room for every figure, and suspicion over time beneath it."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from wolfdesk.game.events import ALL
from wolfdesk.ui.controls import Choice, row
from wolfdesk.ui.table.charts.heat_map import HeatMap, size_for
from wolfdesk.ui.table.charts.trend_chart import TrendChart
from wolfdesk.ui.table.talk.claim_tags import ClaimTags
from wolfdesk.ui.wording import GameWording


class SuspicionPage(QScrollArea):
    def __init__(self, claims: ClaimTags) -> None:
        super().__init__(widgetResizable=True)
        self._claims, view = claims, claims.view
        teller = GameWording(view.header)
        # They are filled when the page is shown.
        blank = replace(view, events=(), notes=())
        self.heat, self.trend = HeatMap(ClaimTags(blank)), TrendChart(blank)
        self.suspecter = Choice(teller.say("table_trend.whose"))
        self.suspecter.setObjectName("small")
        self.suspecter.addItem(teller.say("table_trend.mean"))
        for seat in view.header.seats:
            self.suspecter.addItem(teller.say("table_trend.by", name=teller.name(seat)), seat)
        column = QVBoxLayout(page := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        column.addWidget(self.heat)
        column.addLayout(line := row(self.suspecter))
        line.setContentsMargins(16, 4, 16, 0)
        column.addWidget(self.trend)
        column.addStretch()
        self.suspecter.setVisible(view.viewer == ALL)
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.heat.chosen.connect(self.suspecter.choose)
        self.suspecter.currentIndexChanged.connect(self._renew)

    def show_claims(self, claims: ClaimTags) -> None:
        self._claims = claims
        self._renew()

    def _renew(self) -> None:
        if self.isVisible():
            self.heat.show_claims(self._claims)
            self.trend.show_view(self._claims.view, self.suspecter.currentData())
            self._fit()

    def _fit(self) -> None:
        side = min(32, (self.width() - 36) // (len(self._claims.view.board.alive) + 1) + 2)
        self.heat.setFixedHeight(size_for(len(self.heat.rows), QSize(side, side)).height())

    def showEvent(self, event: QShowEvent) -> None:
        self._renew()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
