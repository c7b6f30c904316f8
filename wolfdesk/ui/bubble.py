"""The middle of the stage: a player's speech or the game master's word, and a card below it."""

from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, LEFT, painting, plate, width_of, wrap, write

TAIL = 12
_PADDING = 18
_SMALLEST = 13
_ASIDE_LINE = 19


@dataclass(frozen=True)
class Caption:
    text: str = ""
    colour: QColor = field(default_factory=lambda: theme.TEXT)
    """Of a speaker's bubble, or of the game master's letters."""
    speaker: QPointF | None = None
    """Where the speaker's face is, on the stage."""
    large: bool = False
    aside: str = ""
    aside_title: str = ""


class Bubble(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.caption = Caption()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_caption(self, caption: Caption) -> None:
        self.caption = caption
        self.setAccessibleDescription(f"{caption.text}\n{caption.aside}".strip())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        caption = self.caption
        if not caption.text:
            return
        room = QRectF(self.rect()).adjusted(TAIL, TAIL, -TAIL, -TAIL)
        inner = room.width() - 2 * _PADDING
        aside = wrap(caption.aside, theme.font(13), inner) if caption.aside else []
        most = max(1, int((room.height() * 0.5 - 36) // _ASIDE_LINE))
        aside = aside if len(aside) <= most else [*aside[: most - 1], aside[most - 1] + "…"]
        aside_height = len(aside) * _ASIDE_LINE + (40 if caption.aside_title else 26) if aside else 0
        size, lines = self._fitted(inner, room.height() - aside_height - 24)
        font, leading = theme.font(size, bold=caption.speaker is None), size * 1.55
        width = (
            room.width() if caption.speaker else max(width_of(line, font) for line in lines) + 2 * _PADDING
        )
        box = QRectF(0, 0, width, len(lines) * leading + 24)
        box.moveCenter(room.center() - QPointF(0, aside_height / 2))
        with painting(self) as painter:
            if caption.speaker:
                plate(painter, box.translated(0, 3), theme.faded(theme.DESK, 0.25), 16)
                plate(painter, box, caption.colour, 16)
                _draw_tail(painter, box, caption.speaker - QPointF(self.pos()))
            else:
                plate(painter, box, theme.faded(theme.DESK, 0.84), 14)
            colour, align = (theme.INK, LEFT) if caption.speaker else (caption.colour, CENTRE)
            for index, line in enumerate(lines):
                row = QRectF(box.left(), box.top() + 11 + index * leading, width, leading)
                write(painter, row.adjusted(_PADDING, 0, -_PADDING, 0), line, font, colour, align)
            if aside:
                self._draw_aside(painter, QRectF(room.left(), box.bottom() + 8, room.width(), 0), aside)

    def _fitted(self, width: float, height: float) -> tuple[int, list[str]]:
        """The largest type that fits. A speech too long even for the smallest shows its latest lines."""
        largest = round(min(21, max(15, width / 28)) * (1.5 if self.caption.large else 1))
        for size in (*range(largest, _SMALLEST, -2), _SMALLEST):
            lines = wrap(self.caption.text, theme.font(size, bold=self.caption.speaker is None), width)
            most = max(1, int(height // (size * 1.55)))
            if len(lines) <= most:
                return size, lines
        return size, ["…" + lines[-most], *lines[len(lines) - most + 1 :]]

    def _draw_aside(self, painter: QPainter, box: QRectF, lines: list[str]) -> None:
        title, font = self.caption.aside_title, theme.font(13)
        top = 24 if title else 9
        if not title:
            spare = (box.width() - max(width_of(line, font) for line in lines)) / 2 - _PADDING
            box.adjust(spare, 0, -spare, 0)
        box.setHeight(top + len(lines) * _ASIDE_LINE + 9)
        plate(painter, box, theme.faded(theme.DESK, 0.8), 12)
        row = QRectF(box.left() + _PADDING, box.top(), box.width() - 2 * _PADDING, _ASIDE_LINE)
        write(painter, row.translated(0, 5), title, theme.font(11, bold=True), theme.GOLD)
        for index, line in enumerate(lines):
            place = row.translated(0, top + index * _ASIDE_LINE)
            write(painter, place, line, font, theme.TEXT.darker(112), LEFT if title else CENTRE)


def _draw_tail(painter: QPainter, box: QRectF, speaker: QPointF) -> None:
    core = box.adjusted(16, 16, -16, -16)
    root = QPointF(
        min(max(speaker.x(), core.left()), core.right()), min(max(speaker.y(), core.top()), core.bottom())
    )
    aim = QLineF(root, speaker).unitVector()
    along, across = QPointF(aim.dx(), aim.dy()), QPointF(-aim.dy(), aim.dx())
    painter.drawPolygon([root + across * 15, root + along * (16 + TAIL), root - across * 15])
