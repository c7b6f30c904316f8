"""The curve of how near the village was to the truth, with a numbered mark at each turning point."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from wolfdesk.review.review import Review
from wolfdesk.review.turning_points import TurningPoint
from wolfdesk.review.wording import ReviewWording, percent
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, RIGHT, plate, width_of, write
from wolfdesk.ui.table.charts.chart_panel import ChartPanel

_MARK = 18  # A mark's diameter, in pixels.


def colour_of(point: TurningPoint) -> QColor:
    return theme.TEAL if point.helps_village else theme.RED


class NearnessChart(ChartPanel):
    opened = Signal(int)
    """The index of the event that was clicked."""

    def __init__(self, review: Review) -> None:
        super().__init__(review.game.record, "review.curve")
        self._review, self._words = review, ReviewWording(review.game)
        indices = [p.index for p in review.curve] + [p.index for p in review.turning_points] or [0]
        self._first, self._last = min(indices), max(indices)
        self._now: int | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_position(self, index: int | None) -> None:
        """Draws a line at the event that the replay has reached."""
        self._now = index
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(48, 38 + _MARK + 6, -20, -26)

    def _x(self, index: int) -> float:
        share = (index - self._first) / max(1, self._last - self._first)
        return self._plot.left() + self._plot.width() * min(max(share, 0), 1)

    def _y(self, index: int) -> float:
        """The curve's height at an event. It holds each value until the next point."""
        so_far = [point for point in self._review.curve if point.index <= index] or self._review.curve[:1]
        return self._plot.bottom() - self._plot.height() * (so_far[-1].nearness if so_far else 0)

    def marks(self) -> list[tuple[QRectF, TurningPoint]]:
        """Above the plot, and moved apart where they would overlap."""
        points = self._review.turning_points
        places = [self._x(point.index) for point in points]
        for n in range(1, len(places)):
            places[n] = max(places[n], places[n - 1] + _MARK + 2)
        for n in reversed(range(len(places))):
            places[n] = min(places[n], self._plot.right() - (len(places) - 1 - n) * (_MARK + 2))
        return [(QRectF(x - _MARK / 2, 36, _MARK, _MARK), p) for x, p in zip(places, points, strict=True)]

    def described(self) -> list[tuple[QRectF, str]]:
        say = self._words
        by_day = {point.day: percent(point.nearness) for point in self._review.curve}
        values = (say("curve.point", day=say.day(day), nearness=n).strip() for day, n in by_day.items())
        return [(self._plot, f"{say.curve_note}\n{say.listed(values)}")]

    def tips(self) -> list[tuple[QRectF, str]]:
        return [*((box, point.text) for box, point in self.marks()), *self.described()]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, plot = event.position(), self._plot
        share = min(max((place.x() - plot.left()) / plot.width(), 0), 1)
        marked = (point.index for box, point in self.marks() if box.adjusted(-1, -6, 1, 6).contains(place))
        if event.button() is Qt.MouseButton.LeftButton:
            self.opened.emit(next(marked, self._first + round(share * (self._last - self._first))))

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        self._draw_title(painter, title, self._words("curve.title"))
        self._draw_axes(painter)
        plot, line = self._plot, list[QPointF]()
        for point in self._review.curve:
            x = self._x(point.index)
            line += [*(QPointF(x, last.y()) for last in line[-1:]), QPointF(x, self._y(point.index))]
        if line:
            line.append(QPointF(plot.right(), line[-1].y()))
            painter.setBrush(theme.faded(theme.GOLD, 0.2))
            painter.drawPolygon([QPointF(line[0].x(), plot.bottom()), *line, plot.bottomRight()])
            painter.setPen(QPen(theme.GOLD, 2))
            painter.drawPolyline(line)
        if self._now is not None:
            painter.fillRect(QRectF(self._x(self._now) - 1, plot.top(), 2, plot.height()), theme.TEXT)
        for number, (box, turn) in enumerate(self.marks(), 1):
            spot = QPointF(self._x(turn.index), self._y(turn.index))
            painter.setPen(QPen(theme.faded(colour_of(turn), 0.6), 1))
            painter.drawPolyline(
                [QPointF(box.center().x(), box.bottom()), QPointF(spot.x(), plot.top()), spot]
            )
            painter.setPen(Qt.PenStyle.NoPen)
            plate(painter, box, colour_of(turn), _MARK / 2)
            painter.drawEllipse(spot, 3.5, 3.5)
            write(painter, box, str(number), theme.font(11, bold=True), theme.PANEL, CENTRE)

    def _draw_axes(self, painter: QPainter) -> None:
        plot, font = self._plot, theme.font(10)
        for share in (0, 0.5, 1):
            y = round(plot.bottom() - plot.height() * share)
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme.LINE)
            write(painter, QRectF(4, y - 8, plot.left() - 10, 16), f"{share:.0%}", font, theme.MUTED, RIGHT)
        dawns = {point.day: self._x(point.index) for point in reversed(self._review.curve)}
        limit = float(self.width() - 4)
        for day, x in dawns.items() if self._words.day(1) else ():
            painter.fillRect(QRectF(round(x), plot.top(), 1, plot.height() + 4), theme.LINE)
            labels = (self._words.day(day), str(day))
            label = next((text for text in labels if width_of(text, font) <= limit - x - 3), "")
            write(painter, QRectF(x + 3, plot.bottom() + 4, limit - x, 16), label, font, theme.MUTED)
            limit = x
