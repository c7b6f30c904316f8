"""The player table and the vote chart: side by side, or as two tabs when there is room for only one."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, set_row
from wolfdesk.ui.table.charts.chart_panel import ChartPanel


class ChartPair(QWidget):
    def __init__(self, *charts: tuple[ChartPanel, int]) -> None:
        """Takes each chart with its share of the width."""
        super().__init__()
        self._front, self._tabbed = charts[0][0], False
        self._strip = QWidget(self)
        self.tabs = {
            chart: Button(chart.accessibleName(), partial(self.turn_to, chart), "leaf") for chart, _ in charts
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setFont(theme.font(13, bold=True))
        set_row(self._strip, *self.tabs.values()).setSpacing(0)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.GAP)
        for chart, share in charts:
            row.addWidget(chart, share)
        self._strip.raise_()
        self._strip.move(10, 5)
        self._show()

    def set_tabbed(self, tabbed: bool) -> None:
        self._tabbed = tabbed
        self._show()

    def turn_to(self, chart: ChartPanel) -> None:
        self._front = chart
        self._show()

    def _show(self) -> None:
        self._strip.setVisible(self._tabbed)
        self._strip.adjustSize()
        for chart, tab in self.tabs.items():
            tab.setChecked(chart is self._front)
            chart.tabs_width = self._strip.width() if self._tabbed else 0
            chart.setVisible(chart is self._front or not self._tabbed)
            chart.update()
