"""A one-night game's spare cards: face up if the view knows them, and otherwise face down."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wolfdesk.game.board import Board
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Pickable
from wolfdesk.ui.drawing import CENTRE, painting, plate, width_of, write
from wolfdesk.ui.wording import GameWording, tooltip

_MARGIN = 5


class CentreCards(Pickable):
    def __init__(self, header: Header, parent: QWidget) -> None:
        super().__init__(parent)
        self._wording = GameWording(header)
        self._count = header.village.centre
        self.cards: tuple[Role | None, ...] = ()
        self.setAccessibleName(self._wording.say("centre.name"))

    def width_at(self, height: int) -> int:
        return self._count * max(58, round(height * 0.8)) + _MARGIN

    def show_board(self, board: Board) -> None:
        self.cards = (*board.centre, *[None] * (self._count - len(board.centre)))
        down = self._wording.say("centre.down")
        faces = (self._wording.role(card) if card else down for card in self.cards)
        self.setAccessibleDescription(self._wording.listed(faces))
        self.setToolTip(tooltip(f"{self.accessibleName()}\n{self.accessibleDescription()}"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step = (self.width() - _MARGIN) / len(self.cards)
        with painting(self) as painter:
            if self.ring:
                plate(painter, QRectF(self.rect()), self.ring, 10)
            for place, card in enumerate(self.cards):
                box = QRectF(_MARGIN + place * step, _MARGIN, step - _MARGIN, self.height() - 2 * _MARGIN)
                plate(painter, box.translated(0, 2), theme.faded(theme.DARK.desk, 0.35), 6)
                plate(painter, box, theme.PAPER, 6)
                box.adjust(2, 2, -2, -2)
                if card:
                    self._draw_face(painter, box, card)
                else:
                    _draw_back(painter, box)

    def _draw_face(self, painter: QPainter, box: QRectF, card: Role) -> None:
        plate(painter, box, theme.role_colour(card, theme.DARK), 4)
        text, fonts = self._wording.role(card), [theme.font(size, bold=True) for size in range(14, 8, -1)]
        names = [self._wording.role(each) for each in self.cards if each]
        fitting = (font for font in fonts if all(width_of(name, font) <= box.width() - 2 for name in names))
        font = next(fitting, fonts[-1])
        write(painter, box, text, font, theme.INK, CENTRE)


def _draw_back(painter: QPainter, box: QRectF) -> None:
    plate(painter, box, theme.DARK.raised, 4)
    radius = min(box.width(), box.height()) * 0.24
    painter.setBrush(theme.DARK.gold)
    painter.drawEllipse(box.center(), radius, radius)
    painter.setBrush(theme.DARK.raised)
    painter.drawEllipse(box.center() + QPointF(radius * 0.45, -radius * 0.3), radius * 0.85, radius * 0.85)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.faded(theme.DARK.gold, 0.45), 1))
    painter.drawRoundedRect(box.adjusted(3, 3, -3, -3), 2, 2)
    painter.setPen(Qt.PenStyle.NoPen)
