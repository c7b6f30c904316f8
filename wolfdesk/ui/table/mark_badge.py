"""Draws a user's mark. It is a coloured square, so that it is not taken for a claimed result's ○ or ●."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from wolfdesk.library.marks import Mark
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, plate, write

_FILLS = {Mark.TRUSTED: theme.DARK.teal, Mark.UNSURE: theme.DARK.gold, Mark.SUSPECT: theme.DARK.red}


def draw_mark(painter: QPainter, box: QRectF, mark: Mark) -> None:
    side = box.width()
    plate(painter, box, _FILLS[mark], side / 4)
    if mark is Mark.UNSURE:
        write(
            painter,
            box.translated(0, -side / 20),
            "?",
            theme.font(round(side * 0.85), bold=True),
            theme.INK,
            CENTRE,
        )
        return
    painter.setPen(QPen(theme.INK, max(1.3, side / 10)))
    painter.setBrush(theme.INK if mark is Mark.SUSPECT else theme.PAPER)
    painter.drawEllipse(box.center(), side * 0.26, side * 0.26)
    painter.setPen(Qt.PenStyle.NoPen)
