"""Suspicion over time. Each player has a separate small chart, so no line is identified by colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import RIGHT, plate, width_of, wrap, write
from wolfdesk.ui.table.charts.chart_panel import ChartPanel
from wolfdesk.ui.table.charts.suspicions import readouts, trends

_TOP, _ROW, _PERCENT_WIDTH = 52, 32, 40  # The top margin, row height and last column's width, in pixels.


class TrendChart(ChartPanel):
    def __init__(self, view: View, suspecter: Seat | None = None) -> None:
        super().__init__(view, "table_trend.name")
        self.show_view(view, suspecter)

    def show_view(self, view: View, suspecter: Seat | None) -> None:
        """Shows `suspecter`'s estimates, or the mean if None. A seat's view always shows that seat's."""
        self._view = view
        self._suspecter = view.viewer if isinstance(view.viewer, int) else suspecter
        self.trends = {seat: trend for seat, trend in trends(view, self._suspecter).items() if trend}
        moments = sorted({index for trend in self.trends.values() for index, _ in trend})
        self._places = {index: place / max(1, len(moments) - 1) for place, index in enumerate(moments)}
        self.setFixedHeight(_TOP + _ROW * max(2, len(self.trends)) + 10)
        self.update_rows()

    @property
    def _why_empty(self) -> str:
        if any(self._suspecter in (None, note.seat) for note in readouts(self._view)):
            return "table_trend.unavailable"
        private = self._view.viewer in (ev.PUBLIC, self._view.person)
        return "table_trend.private" if private else "table_trend.none"

    def described(self) -> list[tuple[QRectF, str]]:
        if not self.trends:
            return [(QRectF(16, 34, self.width() - 32, self.height() - 44), self._say(self._why_empty))]
        rows = []
        for place, (seat, trend) in enumerate(self.trends.items()):
            by_day = {self._view.events[index].day: share for index, share in trend}
            days = (f"{self._wording.dated('day', day)} {share:.0%}" for day, share in by_day.items())
            rows.append((self._row(place), f"{self._wording.name(seat)}: {self._wording.listed(days)}"))
        return rows

    def _row(self, place: int) -> QRectF:
        return QRectF(16, _TOP + place * _ROW, self.width() - 32, _ROW)

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        name, small = self._suspecter and self._wording.name(self._suspecter), theme.font(12)
        key = "table_trend.by" if name and self.trends else "table_trend.name"
        self._draw_title(painter, title, self._say(key, name=name))
        if not self.trends:
            for place, line in enumerate(wrap(self._say(self._why_empty), small, title.width()), 1):
                write(painter, title.translated(0, 6 + place * 18), line, small, theme.MUTED)
            return
        name_width = min(92, max(width_of(self._wording.name(seat), small) for seat in self.trends)) + 34
        plots = [self._row(n).adjusted(name_width, 2, -_PERCENT_WIDTH, -2) for n in range(len(self.trends))]
        for place, seat in enumerate(self.trends):
            self._draw_row(painter, seat, self._row(place), plots[place])
        self._draw_days(painter, plots[0].united(plots[-1]))

    def _draw_row(self, painter: QPainter, seat: Seat, row: QRectF, plot: QRectF) -> None:
        dead, trend = seat in self._view.board.deaths, self.trends[seat]
        ink = theme.MUTED if dead else theme.TEXT
        self._draw_face(painter, QRectF(row.left(), row.top() + 4, 24, 24), seat, dead=dead)
        name = QRectF(row.left() + 29, row.top(), plot.left() - row.left() - 31, row.height())
        write(painter, name, self._wording.name(seat), theme.font(12), ink)
        write(painter, row, f"{trend[-1][1]:.0%}", theme.font(12, bold=not dead), ink, RIGHT)
        plate(painter, plot, theme.faded(theme.RAISED, 0.5), 3)
        points = [
            QPointF(plot.left() + plot.width() * self._places[index], plot.bottom() - plot.height() * share)
            for index, share in trend
        ]
        painter.setBrush(theme.faded(theme.RED, 0.28))
        first, last = (QPointF(point.x(), plot.bottom()) for point in (points[0], points[-1]))
        painter.drawPolygon([first, *points, last])
        painter.setPen(QPen(theme.RED, 1.5))
        painter.drawPolyline(points)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.RED)
        painter.drawEllipse(points[-1], 2.4, 2.4)

    def _draw_days(self, painter: QPainter, plots: QRectF) -> None:
        day_starts = {self._view.events[index].day: place for index, place in reversed(self._places.items())}
        limit, font = plots.right() + _PERCENT_WIDTH, theme.font(10)
        for day, place in day_starts.items():
            x = plots.left() + plots.width() * place
            tick = QRectF(round(x), plots.top() - 3, 1, plots.height() + 3)
            painter.fillRect(tick, theme.faded(theme.MUTED, 0.4))
            labels = (self._wording.dated("day", day), str(day))
            label = next((text for text in labels if width_of(text, font) <= limit - x), "")
            write(painter, QRectF(x, plots.top() - 18, limit - x, 14), label, font, theme.MUTED)
            limit = x - 2
