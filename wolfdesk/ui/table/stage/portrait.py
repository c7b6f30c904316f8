"""One seat on the stage: a face that blinks, thinks, speaks and dies, with tags for its role and claim."""

import random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wolfdesk.game.board import Board
from wolfdesk.game.events import Death
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Header
from wolfdesk.library.marks import Mark
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Pickable
from wolfdesk.ui.drawing import CENTRE, Transition, painting, plate, width_of, write
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.table.mark_badge import draw_mark
from wolfdesk.ui.table.stage.seat_layout import CAPTION, HALO
from wolfdesk.ui.wording import GameWording, tooltip

_FRAME_MILLISECONDS = 140
"""The duration of one animation frame: a blink, a mouth movement or a step of the thinking dots."""


class Portrait(Pickable):
    def __init__(self, header: Header, seat: Seat, parent: QWidget, *, own: bool) -> None:
        super().__init__(parent)
        self._seat = seat
        self._character = header.characters[seat - 1]
        self._wording = GameWording(header)
        self._own = own
        self._swapped = self._sheriff = False
        self._role: Role | None = None
        self._claimed: Role | None = None
        self._death: Death | None = None
        self.mark: Mark | None = None
        self._facts: tuple[str, ...] = ()
        self._animated = False
        self._has_floor = self._thinking = self._speaking = self._blinking = False
        self._frames = 0
        self._dying = Transition(self, 1400)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._next_frame)
        self.setAccessibleName(self._character.name)

    @property
    def face(self) -> QRectF:
        size = self.height() - HALO - CAPTION
        return QRectF((self.width() - size) // 2, HALO, size, size)

    @property
    def pose(self) -> Pose:
        if self._death:
            return Pose.DEAD
        if self._speaking:
            return Pose.CALM if self._frames % 2 else Pose.SPEAKING
        if self._thinking:
            return Pose.THINKING
        return Pose.BLINKING if self._blinking else Pose.CALM

    def show_board(self, board: Board, claimed: Role | None, *, animate: bool) -> None:
        death = board.deaths.get(self._seat)
        if animate and death and not self._death:
            self._dying.start()
        self._role, self._death = board.cards.get(self._seat), death
        self._swapped = self._role is not board.roles.get(self._seat)
        you = self._wording.say("seat.you") * self._own
        self._claimed = claimed
        claim = self._wording.say("table_tag.claim", role=self._wording.role(claimed)) if claimed else ""
        self._sheriff = board.sheriff == self._seat
        badge = self._wording.say("seat.sheriff") * self._sheriff
        self._facts = (you, badge, self._wording.card(board, self._seat), claim, self._wording.fate(death))
        self._describe()

    def show_mark(self, mark: Mark | None) -> None:
        self.mark = mark
        self._describe()

    def _describe(self) -> None:
        mark = self._wording.say(f"mark.{self.mark}") if self.mark else ""
        self.setAccessibleDescription(self._wording.listed(filter(None, (*self._facts, mark))))
        self.setToolTip(tooltip(f"{self._character.name}\n{self.accessibleDescription()}"))
        self.update()

    def act(self, *, has_floor: bool, thinking: bool, speaking: bool) -> None:
        if (has_floor, thinking, speaking) != (self._has_floor, self._thinking, self._speaking):
            self._has_floor, self._thinking, self._speaking = has_floor, thinking, speaking
            self._frames, self._blinking = 0, False
            self._schedule()
            self.update()

    def set_animated(self, animated: bool) -> None:
        if animated != self._animated:
            self._animated, self._blinking = animated, False
            self._schedule()
            self.update()

    def _next_frame(self) -> None:
        self._frames += 1
        self._blinking = not self._blinking
        if not self._death:
            self._schedule()
            self.update()

    def _schedule(self) -> None:
        busy = self._thinking or self._speaking or self._blinking
        if self._animated:
            self._timer.start(_FRAME_MILLISECONDS if busy else random.randint(2500, 7000))
        else:
            self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self._draw_face(painter)
            self._draw_caption(painter)
            if self._role:
                self._draw_role(painter, self._role)
            if self._claimed:
                self._draw_claim(painter, self._claimed)
            if self._sheriff:
                self._draw_star(painter)
            if self.mark:
                self._draw_mark(painter, self.mark)
            if self._own:
                self._draw_own_mark(painter)
            elif self._thinking and not self._speaking:
                self._draw_dots(painter)
            if self.hasFocus():
                painter.setPen(QPen(theme.PAPER, 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)

    def _draw_face(self, painter: QPainter) -> None:
        face = self.face
        rings: list[tuple[float, QColor]]
        if self.ring:
            rings = [(8, self.ring), (2, theme.PAPER)]
        elif self._has_floor:
            rings = [(7, theme.faded(theme.DARK.gold, 0.3)), (3.5, theme.DARK.gold)]
        else:
            rim = theme.DARK.slate if self._death else theme.PAPER
            rings = [(4, theme.faded(theme.DARK.desk, 0.25)), (2, rim)]
        for reach, colour in rings:
            painter.setBrush(colour)
            painter.drawEllipse(face.adjusted(-reach, -reach, reach, reach))
        draw_face(painter, face, self._character, self.pose)
        if self.barred and not self._death:
            painter.setBrush(theme.faded(theme.DARK.desk, 0.35))
            painter.drawEllipse(face.adjusted(-2, -2, 2, 2))
        if opacity := 1 - self._dying.progress:
            painter.setOpacity(opacity)
            draw_face(painter, face, self._character, Pose.BLINKING)
            reach = HALO * (1 - opacity)
            painter.setPen(QPen(theme.DARK.red, 4))
            painter.setBrush(theme.faded(theme.DARK.red, 0.35))
            painter.drawEllipse(face.adjusted(-reach, -reach, reach, reach))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setOpacity(1)

    def _draw_caption(self, painter: QPainter) -> None:
        name, top = self._character.name, self.face.bottom() + 3
        sizes = range(min(15, max(12, round(self.face.width() / 6.5))), 9, -1)
        fonts = [theme.font(size, bold=True) for size in sizes]
        font = next((font for font in fonts if width_of(name, font) <= self.width() - 12), fonts[-1])
        fate, small = self._wording.fate(self._death) if self._death else "", theme.font(10)
        width = min(self.width(), max(width_of(name, font), width_of(fate, small)) + 16)
        box = QRectF((self.width() - width) / 2, top, width, 34 if fate else 21)
        lit = self._has_floor or self.picked
        plate(painter, box, theme.DARK.gold if lit else theme.faded(theme.DARK.desk, 0.82), 10)
        colour = theme.INK if lit else theme.DARK.muted if fate else theme.DARK.text
        write(painter, QRectF(box.left() + 4, top, width - 8, 20), name, font, colour, CENTRE)
        write(painter, QRectF(box.left() + 2, top + 18, width - 4, 14), fate, small, theme.DARK.muted, CENTRE)

    def _draw_role(self, painter: QPainter, role: Role) -> None:
        text = "⇄ " * self._swapped + self._wording.role(role)
        font = theme.font(11 if self.face.width() > 70 else 10, bold=True)
        box = QRectF(0, 0, width_of(text, font) + 12, font.pixelSize() + 6)
        box.moveTop(max(0, self.face.width() / 12 - 5))
        box.moveLeft(min(self.face.right() - self.face.width() * 0.25, self.width() - box.width()))
        fill = theme.role_colour(role, theme.DARK).darker(135 if self._death else 100)
        _draw_tag(painter, box, text, font, fill, theme.INK)

    def _draw_claim(self, painter: QPainter, role: Role) -> None:
        font = theme.font(min(11, max(9, int(self.face.width() / 7.6))), bold=True)
        text = self._wording.say("table_tag.worn", role=self._wording.role(role))
        if width_of(text, font) + 12 > self.width() * 0.8:
            text = self._wording.say("table_tag.worn_short", role=self._wording.role(role))
        box = QRectF(0, 0, min(self.width() - 2, width_of(text, font) + 12), font.pixelSize() + 6)
        box.moveBottom(self.face.bottom() + 1)
        box.moveLeft(max(1, self.face.left() + self.face.width() * 0.3 - box.width()))
        colour = theme.DARK.muted if self._death else theme.DARK.gold
        painter.setPen(QPen(colour, 1))
        _draw_tag(painter, box, text, font, theme.DARK.desk, colour)

    def _draw_star(self, painter: QPainter) -> None:
        radius, face = max(9, self.face.width() / 6), self.face
        centre = QPointF(face.right() - radius / 2, face.top() + face.height() * 0.62)
        rays = (QLineF.fromPolar(radius * (0.45 if n % 2 else 1), 90 + 36 * n) for n in range(10))
        painter.setPen(QPen(theme.INK, 1.2))
        painter.setBrush(theme.DARK.gold)
        painter.drawPolygon([centre + ray.p2() for ray in rays])
        painter.setPen(Qt.PenStyle.NoPen)

    def _draw_mark(self, painter: QPainter, mark: Mark) -> None:
        side, face = min(26, max(16, round(self.face.width() / 3.6))), self.face
        box = QRectF(face.left() + face.width() * 0.15 - side * 0.8, 0, side, side)
        box.moveTop(max(1.5, face.top() + face.height() * 0.22 - side - 1))
        plate(painter, box.adjusted(-1.5, -1.5, 1.5, 1.5), theme.INK, side / 4 + 1.5)
        draw_mark(painter, box, mark)

    def _draw_own_mark(self, painter: QPainter) -> None:
        text, font = self._wording.say("seat.you"), theme.font(10, bold=True)
        box = QRectF(0, self.face.top() + self.face.height() * 0.25, width_of(text, font) + 12, 16)
        box.moveLeft(max(0, self.face.left() + self.face.width() * 0.12 - box.width()))
        _draw_tag(painter, box, text, font, theme.PAPER, theme.INK)

    def _draw_dots(self, painter: QPainter) -> None:
        box = QRectF(self.face.left() - 16, self.face.top() + self.face.height() * 0.2, 32, 17)
        plate(painter, box, theme.PAPER, 8.5)
        for dot in range(3):
            lit = self._frames // 2 % 3 == dot
            painter.setBrush(theme.faded(theme.INK, 0.9 if lit else 0.35))
            painter.drawEllipse(box.center() + QPointF(8 * (dot - 1), -1 if lit else 0), 2.3, 2.3)


def _draw_tag(painter: QPainter, box: QRectF, text: str, font: QFont, fill: QColor, ink: QColor) -> None:
    plate(painter, box, fill, box.height() / 2)
    write(painter, box, text, font, ink, CENTRE)
