"""One entry of the board as it is drawn: a face, a name, the user's mark, a note, and ○ or ●."""

from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from wolfdesk.game.roles import Species
from wolfdesk.game.view import Header
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import plate, width_of, write
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.table.charts.board_rows import Entry
from wolfdesk.ui.table.mark_badge import draw_mark

_NAME_PIXELS, NOTE_PIXELS = 12, 11  # Font sizes.
PAD, SIGN, _BADGE = 3, 10, 13  # In pixels: the space between parts, a ○ or ●, and a mark.
_LONG_NAME, _SHORT_NAME = 76, 47  # The most pixels for a name.


class Detail(Flag):
    """How a chip shows its player."""

    FACE = auto()
    NAME = auto()
    SHORT_NAME = auto()
    BOTH = FACE | NAME


@lru_cache(maxsize=512)
def text_width(text: str, pixels: int, *, bold: bool = False) -> float:
    return width_of(text, theme.font(pixels, bold=bold))


def shortened(name: str) -> str:
    """The start of a name, as one would jot it down."""
    starts = (name[:length] for length in range(min(len(name), 16), 0, -1))
    return next((start for start in starts if text_width(start, _NAME_PIXELS) <= _SHORT_NAME), name)


@dataclass(frozen=True)
class Chip:
    entry: Entry
    detail: Detail
    height: int
    left: float = 0
    top: float = 0

    @property
    def name(self) -> str:
        if not self.entry.seat or Detail.NAME in self.detail:
            return self.entry.name
        return shortened(self.entry.name) if Detail.SHORT_NAME in self.detail else ""

    @property
    def box(self) -> QRectF:
        right = max(part.right() for part in self._parts() if part.width())
        return QRectF(self.left, self.top, right - self.left + PAD + 1, self.height)

    def _parts(self) -> list[QRectF]:
        """The boxes of the face, name, mark, note and ○ or ●. One that is absent has no width."""
        entry, name = self.entry, self.name
        widths = (
            self.height if entry.seat and Detail.FACE in self.detail else 0,
            min(_LONG_NAME * (1 if entry.seat else 2), text_width(name, _NAME_PIXELS)) if name else 0,
            _BADGE if entry.mark else 0,
            text_width(entry.note, NOTE_PIXELS) if entry.note else 0,
            SIGN if entry.species else 0,
        )
        left, parts = self.left + (0 if widths[0] else PAD + 1), []
        for width in widths:
            parts.append(QRectF(left, self.top, width, self.height))
            left += width + PAD * bool(width)
        return parts

    def draw(self, painter: QPainter, header: Header) -> None:
        entry, (face, name, mark, note, sign) = self.entry, self._parts()
        if entry.species:
            black = entry.species is Species.WEREWOLF
            fill = theme.faded(theme.RED, 0.2) if black else theme.faded(theme.RAISED, 0.8)
            plate(painter, self.box, fill, self.height / 2)
            draw_sign(painter, sign.center(), entry.species)
        if entry.seat and face.width():
            # Grey faces are hard to tell apart, so one with no name beside it keeps its colours.
            pose = Pose.DEAD if entry.dead and self.name else Pose.CALM
            draw_face(painter, face, header.characters[entry.seat - 1], pose)
        if self.name:
            ink = theme.MUTED if entry.dead or not entry.seat else theme.TEXT
            write(painter, name, self.name, theme.font(_NAME_PIXELS), ink)
        if entry.mark:
            draw_mark(
                painter, QRectF(mark.left(), mark.center().y() - _BADGE / 2, _BADGE, _BADGE), entry.mark
            )
        if entry.note:
            ink = theme.MUTED if entry.struck or entry.dead else theme.GOLD
            write(painter, note, entry.note, theme.font(NOTE_PIXELS), ink)
        if entry.struck:
            painter.fillRect(
                QRectF(note.left() - 1, round(note.center().y()), note.width() + 1, 1), theme.RED
            )


def draw_sign(painter: QPainter, centre: QPointF, species: Species) -> None:
    """Draws ○ or ●. The ● is red, since a black one would not show in the dark theme."""
    black = species is Species.WEREWOLF
    painter.setPen(QPen(theme.RED if black else theme.TEXT, 1.3))
    painter.setBrush(theme.RED if black else theme.PANEL)
    painter.drawEllipse(centre, SIGN / 2 - 0.8, SIGN / 2 - 0.8)
    painter.setPen(Qt.PenStyle.NoPen)
