"""Drawing functions for the custom-painted widgets. `QPainter` draws any text as plain text."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintDevice, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QWidget

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight
_GUTTER = 14  # Pixels between columns.


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        yield painter


def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text) + 1


def write(
    painter: QPainter, box: QRectF, text: str, font: QFont, colour: QColor, align: Qt.AlignmentFlag = LEFT
) -> None:
    """Draws one line of text, elided if it does not fit."""
    painter.setFont(font)
    painter.setPen(colour)
    fitted = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    flags = Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip | Qt.AlignmentFlag.AlignVCenter | align
    painter.drawText(box, flags, fitted)
    painter.setPen(Qt.PenStyle.NoPen)


def plate(painter: QPainter, box: QRectF, colour: QColor, radius: float) -> None:
    """Fills a rounded rectangle."""
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


def wrap(text: str, font: QFont, width: float) -> list[str]:
    """Wraps `text` to `width` pixels at word boundaries. A word that is too long is broken anywhere."""
    text = " ".join(text.split())
    layout = QTextLayout(text, font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    # Qt counts in UTF-16 units, where an emoji is two.
    units = text.encode("utf-16-le", errors="replace")
    lines = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width - 2)
        start, end = line.textStart(), line.textStart() + line.textLength()
        lines.append(units[2 * start : 2 * end].decode("utf-16-le", errors="replace").rstrip())
    layout.endLayout()
    return lines


def cells(body: QRectF, count: int, min_height: float, max_height: float) -> list[QRectF]:
    """Splits `body` into `count` cells in as few columns as possible, each within the height limits."""
    columns = math.ceil(count / max(1, int(body.height() // min_height)))
    rows = math.ceil(count / columns)
    width, height = (body.width() + _GUTTER) / columns, min(max_height, body.height() / rows)
    return [
        QRectF(body.left() + cell // rows * width, body.top() + cell % rows * height, width - _GUTTER, height)
        for cell in range(count)
    ]


class Transition(QVariantAnimation):
    """An animation from 0 to 1 that repaints its widget. When it is not running, its progress is 1."""

    def __init__(self, widget: QWidget, milliseconds: int) -> None:
        super().__init__(widget)
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(milliseconds)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.valueChanged.connect(self._repaint)
        self._repainted = widget

    @property
    def progress(self) -> float:
        return float(self.currentValue()) if self.state() == QVariantAnimation.State.Running else 1.0

    def _repaint(self) -> None:
        self._repainted.update()
