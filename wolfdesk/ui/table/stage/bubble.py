"""The middle of the stage: a speech or the game master's line, with a smaller aside such as a thought."""

from dataclasses import dataclass, field, replace
from typing import Self

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, LEFT, painting, plate, width_of, wrap, write

_TAIL = 12  # The length of the bubble's tail, in pixels.
_PADDING = 18  # Pixels to the left and right of the text.
_MIN_FONT_PX = 13
_INSET = 10  # Pixels above and below the text.


@dataclass(frozen=True)
class Caption:
    text: str = ""
    colour: QColor = field(default_factory=lambda: theme.DARK.text)
    """The fill of a speaker's bubble, or the colour of the game master's text."""
    speaker: QPointF | None = None
    """The centre of the speaker's face, in the stage's coordinates. None for the game master."""
    large: bool = False
    aside: str = ""


@dataclass(frozen=True)
class _Paragraph:
    lines: list[str]
    font: QFont

    @classmethod
    def of(cls, text: str, font: QFont, width: float) -> Self:
        return cls(wrap(text, font, width) if text else [], font)

    @property
    def leading(self) -> float:
        return self.font.pixelSize() * 1.55

    @property
    def height(self) -> float:
        return len(self.lines) * self.leading

    @property
    def width(self) -> float:
        return max((width_of(line, self.font) for line in self.lines), default=0)

    def first(self, height: float) -> Self:
        kept = self.lines[: max(0, int(height // self.leading))]
        return replace(self, lines=[*kept[:-1], kept[-1] + "…"] if kept and kept != self.lines else kept)

    def last(self, height: float) -> Self:
        kept = self.lines[-max(1, int(height // self.leading)) :]
        if kept == self.lines:
            return self
        top = QFontMetricsF(self.font).elidedText(f"…{kept[0]}", Qt.TextElideMode.ElideLeft, self.width)
        return replace(self, lines=[top, *kept[1:]])

    def draw(self, painter: QPainter, card: QRectF, colour: QColor, align: Qt.AlignmentFlag) -> None:
        left, top = card.left() + _PADDING, card.top() + _INSET - 1
        row = QRectF(left, top, card.width() - 2 * _PADDING, self.leading)
        for index, line in enumerate(self.lines):
            write(painter, row.translated(0, index * self.leading), line, self.font, colour, align)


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
        if not caption.text.strip():
            return
        room = QRectF(self.rect()).adjusted(_TAIL, _TAIL, -_TAIL, -_TAIL)
        main, aside = self._fitted(room.width() - 2 * _PADDING, room.height())
        width = room.width() if caption.speaker else max(main.width, aside.width) + 2 * _PADDING
        aside_height = aside.height + self._gap if aside.lines else 0
        whole = QRectF(0, 0, width, main.height + 2 * _INSET + aside_height)
        whole.moveCenter(room.center())
        upper = QRectF(whole.left(), whole.top(), width, main.height + 2 * _INSET)
        lower = whole.adjusted(0, upper.height() + _INSET, 0, 0)
        card_colour = theme.faded(theme.DARK.desk, 0.9)
        with painting(self) as painter:
            if caption.speaker:
                speaker = caption.speaker - QPointF(self.pos())
                if speaker.y() > whole.bottom():
                    # The tail must not point at the aside.
                    upper.moveBottom(whole.bottom())
                    lower.moveTop(whole.top())
                if aside.lines:
                    plate(painter, lower, card_colour, 12)
                plate(painter, upper.translated(0, 3), theme.faded(theme.DARK.desk, 0.25), 16)
                plate(painter, upper, caption.colour, 16)
                _draw_tail(painter, upper, speaker)
                main.draw(painter, upper, theme.INK, LEFT)
                aside.draw(painter, lower, theme.DARK.violet, LEFT)
            else:
                plate(painter, whole, card_colour, 14)
                main.draw(painter, upper, caption.colour, CENTRE)
                lower.translate(0, self._gap - 3 * _INSET)
                aside.draw(painter, lower, theme.DARK.text.darker(125), CENTRE)

    @property
    def _gap(self) -> int:
        """Pixels between the text and the aside. With a speech, the aside has a card of its own."""
        return 3 * _INSET if self.caption.speaker else 4

    def _fitted(self, width: float, height: float) -> tuple[_Paragraph, _Paragraph]:
        """Wraps the text in the largest font that fits. Overflow trims the aside, then the text's start."""
        caption, height = self.caption, height - 2 * _INSET
        aside = _Paragraph.of(caption.aside, theme.font(_MIN_FONT_PX), width)
        wanted = min(2, len(aside.lines)) * aside.leading + self._gap if aside.lines else 0
        largest = round(min(21, max(15, width / 28)) * (1.5 if caption.large else 1))
        for size in (*range(largest, _MIN_FONT_PX, -2), _MIN_FONT_PX):
            main = _Paragraph.of(caption.text, theme.font(size, bold=caption.speaker is None), width)
            if main.height + wanted <= height:
                break
        main = main.last(height)
        return main, aside.first(height - main.height - self._gap)


def _draw_tail(painter: QPainter, box: QRectF, speaker: QPointF) -> None:
    core = box.adjusted(16, 16, -16, -16)
    x = min(max(speaker.x(), core.left()), core.right())
    root = QPointF(x, min(max(speaker.y(), core.top()), core.bottom()))
    aim = QLineF(root, speaker).unitVector()
    along, across = QPointF(aim.dx(), aim.dy()), QPointF(-aim.dy(), aim.dx())
    painter.drawPolygon([root + across * 15, root + along * (16 + _TAIL), root - across * 15])
