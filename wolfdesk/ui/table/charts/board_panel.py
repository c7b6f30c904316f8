"""The panel that holds the board. It scrolls only when the most compact board is still too tall."""

from PySide6.QtGui import QResizeEvent

from wolfdesk.ui.controls import Panel, column, scrolling
from wolfdesk.ui.table.charts.board_chart import BoardChart


class BoardPanel(Panel):
    def __init__(self, chart: BoardChart) -> None:
        super().__init__()
        self._chart = chart
        self.area = scrolling(chart)
        chart.setAutoFillBackground(False)
        chart.row_focused.connect(lambda row: self.area.ensureWidgetVisible(row, 0, 4))
        column(self, self.area)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._chart.fit(self.contentsRect().size())
