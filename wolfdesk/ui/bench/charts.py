"""A report's charts. A point shows its value in a tooltip, and a click opens the games behind it."""

import math
from abc import abstractmethod
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from wolfdesk.bench.report import Curves, Figure, Intervals
from wolfdesk.bench.report.charts import SHARES, axis_of
from wolfdesk.library.safe_text import one_line
from wolfdesk.ui import theme
from wolfdesk.ui.bench.grid import has_evidence
from wolfdesk.ui.drawing import CENTRE, RIGHT, painting, width_of, wrap, write
from wolfdesk.ui.wording import tooltip

_ROW_HEIGHT = 26
_LINE_HEIGHT = 17
_PLOT_HEIGHT = 300
_PICTURE_WIDTH = 900
_PICTURE_MARGIN = 20
_COLOURS = (theme.GOLD, theme.TEAL, theme.VIOLET, theme.RED, theme.SILVER)


@dataclass(frozen=True)
class ChartPoint:
    box: QRectF
    label: str
    figure: Figure

    @property
    def text(self) -> str:
        return f"{self.label}: {self.figure.text} {self.figure.interval}".strip()


class Chart(QWidget):
    """Base class of the charts. They take no keyboard focus, since a table gives the same numbers."""

    evidence_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)

    @abstractmethod
    def marks(self, width: float) -> list[ChartPoint]: ...

    @abstractmethod
    def height_at(self, width: float) -> int: ...

    @abstractmethod
    def draw(self, painter: QPainter, width: float) -> None: ...

    def picture(self) -> QImage:
        """The chart and its title as an image of a fixed width, at twice the resolution."""
        font, width = theme.font(15, bold=True), _PICTURE_WIDTH - 2 * _PICTURE_MARGIN
        title = wrap(self.accessibleName(), font, width)
        size = QSize(_PICTURE_WIDTH, self.height_at(width) + 24 * len(title) + 2 * _PICTURE_MARGIN)
        image = QImage(size * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        image.fill(theme.PANEL)
        with painting(image) as painter:
            painter.translate(_PICTURE_MARGIN, _PICTURE_MARGIN)
            for line in title:
                write(painter, QRectF(0, 0, width, 20), line, font, theme.TEXT)
                painter.translate(0, 24)
            self.draw(painter, width)
        return image

    def _retitle(self, title: str) -> None:
        self.setAccessibleName(one_line(title))
        self.setAccessibleDescription("\n".join(mark.text for mark in self.marks(self.width())))
        self.setFixedHeight(self.height_at(self.width()))
        self.update()

    def _point_at(self, place: QPointF) -> ChartPoint | None:
        near = (mark for mark in self.marks(self.width()) if mark.box.contains(place))
        return min(near, key=lambda mark: (mark.box.center() - place).manhattanLength(), default=None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(self.height_at(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self.draw(painter, self.width())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        linked = (mark := self._point_at(event.position())) and has_evidence(mark.figure)
        self.setCursor(Qt.CursorShape.PointingHandCursor if linked else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        mark = self._point_at(event.position())
        if mark and has_evidence(mark.figure) and event.button() is Qt.MouseButton.LeftButton:
            self.evidence_wanted.emit(mark.figure.evidence)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            mark = self._point_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(mark.text) if mark else "", self)
            return True
        return super().event(event)


class IntervalChart(Chart):
    _chart = Intervals("", ())

    def take(self, chart: Intervals) -> None:
        self._chart = chart
        self._retitle(chart.title)

    def marks(self, width: float) -> list[ChartPoint]:
        marks, top, room = [], 20.0, self._label_width(width)
        for label, figure in self._chart.rows:
            height = _ROW_HEIGHT + _LINE_HEIGHT * max(0, len(wrap(one_line(label), theme.font(12), room)) - 1)
            marks.append(ChartPoint(QRectF(0, top, width, height), one_line(label), figure))
            top += height
        return marks

    def height_at(self, width: float) -> int:
        return round(max((mark.box.bottom() for mark in self.marks(width)), default=0)) + 24

    def _label_width(self, width: float) -> float:
        widest = max((width_of(one_line(label), theme.font(12)) for label, _ in self._chart.rows), default=0)
        return min(widest + 4, max(100, width * 0.42))

    def draw(self, painter: QPainter, width: float) -> None:
        chart, axis, room = self._chart, axis_of(self._chart), self._label_width(width)
        small, bottom = theme.font(11), self.height_at(width) - 22

        def x(value: float) -> float:
            return room + 24 + axis.place(value) * (min(width, room + 900) - room - 104)

        for tick in axis.ticks:
            _draw_line(painter, QPointF(x(tick), 20), QPointF(x(tick), bottom), theme.RAISED)
            write(painter, QRectF(x(tick) - 40, bottom, 80, 20), axis.label(tick), small, theme.MUTED, CENTRE)
        if chart.reference is not None:
            line_x = x(chart.reference)
            _draw_line(painter, QPointF(line_x, 18), QPointF(line_x, bottom), theme.MUTED, dashed=True)
            box = QRectF(line_x - 80, 0, 160, 16)
            write(painter, box, one_line(chart.reference_label), small, theme.MUTED, CENTRE)
        for mark in self.marks(width):
            figure, y = mark.figure, mark.box.center().y()
            for number, line in enumerate(wrap(mark.label, theme.font(12), room)):
                box = QRectF(0, mark.box.top() + number * _LINE_HEIGHT, room, _ROW_HEIGHT)
                write(painter, box, line, theme.font(12), theme.TEXT)
            if figure.low is not None and figure.high is not None:
                _draw_line(painter, QPointF(x(figure.low), y), QPointF(x(figure.high), y), theme.GOLD, 2)
            if figure.value is not None:
                _draw_point(painter, QPointF(x(figure.value), y), 0)
            box = QRectF(x(axis.ticks[-1]) + 8, y - 10, 64, 20)
            write(painter, box, figure.text, theme.font(12, bold=True), theme.TEXT, RIGHT)


class CurveChart(Chart):
    _chart = Curves("", "", "", ())
    _PLOT = QRectF(48, 30, _PLOT_HEIGHT * 1.25, _PLOT_HEIGHT)
    _HIT_BOX = QRectF(-9, -9, 18, 18)
    """The area around a point that responds to the mouse."""

    def take(self, chart: Curves) -> None:
        self._chart = chart
        self._retitle(chart.title)

    def marks(self, width: float) -> list[ChartPoint]:
        return [
            ChartPoint(self._HIT_BOX.translated(self._at(x, figure.value)), one_line(curve.label), figure)
            for curve in self._chart.curves
            for x, figure in curve.points
            if figure.value is not None
        ]

    def height_at(self, width: float) -> int:
        return round(max(self._PLOT.bottom() + 44, self._PLOT.top() + 22 * len(self._chart.curves)))

    def _at(self, x: float, y: float) -> QPointF:
        return self._PLOT.bottomLeft() + QPointF(x * self._PLOT.width(), -y * self._PLOT.height())

    def draw(self, painter: QPainter, width: float) -> None:
        chart, plot, small = self._chart, self._PLOT, theme.font(11)
        for tick in SHARES.ticks:
            _draw_line(painter, self._at(tick, 0), self._at(tick, 1), theme.RAISED)
            _draw_line(painter, self._at(0, tick), self._at(1, tick), theme.RAISED)
            at, label = self._at(tick, tick), SHARES.label(tick)
            write(painter, QRectF(at.x() - 30, plot.bottom() + 3, 60, 18), label, small, theme.MUTED, CENTRE)
            write(painter, QRectF(0, at.y() - 9, plot.left() - 8, 18), label, small, theme.MUTED, RIGHT)
        write(painter, QRectF(0, 0, width, 18), chart.y_label, theme.font(12), theme.MUTED)
        below = QRectF(plot.left(), plot.bottom() + 22, plot.width(), 18)
        write(painter, below, chart.x_label, theme.font(12), theme.MUTED, CENTRE)
        if chart.diagonal:
            _draw_line(painter, self._at(0, 0), self._at(1, 1), theme.MUTED, dashed=True)
        for number, curve in enumerate(chart.curves):
            colour = _COLOURS[number % len(_COLOURS)]
            points = [self._at(x, figure.value) for x, figure in curve.points if figure.value is not None]
            for x, figure in curve.points:
                if figure.low is not None and figure.high is not None:
                    low, high = self._at(x, figure.low), self._at(x, figure.high)
                    _draw_line(painter, low, high, theme.faded(colour, 0.5))
            painter.setPen(QPen(colour, 1.6))
            painter.drawPolyline(points)
            legend = QPointF(plot.right() + 28, plot.top() + 8 + 22 * number)
            for point in (*points, legend):
                _draw_point(painter, point, number)
            box = QRectF(legend.x() + 14, legend.y() - 10, width - legend.x() - 14, 20)
            write(painter, box, one_line(curve.label), theme.font(12), theme.TEXT)


def _draw_line(
    painter: QPainter, start: QPointF, end: QPointF, colour: QColor, width: float = 1, *, dashed: bool = False
) -> None:
    painter.setPen(QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawLine(start, end)


def _draw_point(painter: QPainter, centre: QPointF, number: int) -> None:
    """Draws a point of series `number`. Four shapes and five colours tell twenty series apart."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_COLOURS[number % len(_COLOURS)])
    corners, turn, radius = ((24, 0, 4.5), (4, 0.5, 6), (3, 0, 6.5), (4, 0, 6))[number % 4]
    angles = (math.tau * (corner + turn) / corners for corner in range(corners))
    painter.drawPolygon([centre + QPointF(math.sin(angle), -math.cos(angle)) * radius for angle in angles])


def picture_of(chart: Intervals | Curves) -> QImage:
    widget: Chart
    if isinstance(chart, Intervals):
        (widget := IntervalChart()).take(chart)
    else:
        (widget := CurveChart()).take(chart)
    return widget.picture()
