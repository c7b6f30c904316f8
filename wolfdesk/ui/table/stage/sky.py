"""The stage's background: a village under a sky that changes with the phase and the winner."""

import math
import random
from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QRadialGradient,
)
from PySide6.QtWidgets import QWidget

from wolfdesk.game.board import Board
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Winner
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import Transition, painting, plate


@dataclass(frozen=True)
class _Light:
    sky: tuple[str, str, str]
    """Colours from the zenith to the horizon."""
    land: tuple[str, str, str]
    """Colours from far to near."""
    orb: str
    dark: float
    """From 0 to 1: how bright the stars and windows are. At 1 the orb is the moon, otherwise the sun."""


class Hour(Enum):
    DAY = _Light(("#2f67ad", "#6aa6d6", "#d9e6d8"), ("#7fa9b4", "#44786c", "#35604a"), "#fff0b8", 0)
    DUSK = _Light(("#272a58", "#7a4670", "#f0985e"), ("#7d4a68", "#3c2a4c", "#2a2038"), "#ffd07a", 0.55)
    NIGHT = _Light(("#070a1e", "#131c44", "#2c3c70"), ("#1e2a55", "#101733", "#0c1126"), "#eef0dc", 1)
    DAWN = _Light(("#4468b0", "#d79fa0", "#ffdf9a"), ("#c09a98", "#65705e", "#465a40"), "#fff6d0", 0)
    BLOOD_MOON = _Light(("#12060f", "#3d0e22", "#8e2430"), ("#4c1426", "#220a18", "#170712"), "#f2705c", 1)
    AFTERGLOW = _Light(("#1c1040", "#53308a", "#d58ac0"), ("#5e3f86", "#2c1c50", "#1d1338"), "#e6d2ff", 1)
    MIST = _Light(("#3d4450", "#6f7884", "#b4b8b8"), ("#868e94", "#4c555c", "#363d44"), "#d4d6d2", 0.2)


_HOURS: dict[Phase | None, Hour] = {Phase.TALK: Hour.DAY, Phase.ELECTION: Hour.DAY, Phase.NIGHT: Hour.NIGHT}
_ENDINGS = {
    Winner.VILLAGE: Hour.DAWN,
    Winner.WEREWOLVES: Hour.BLOOD_MOON,
    Winner.FOX: Hour.AFTERGLOW,
    Winner.TANNER: Hour.AFTERGLOW,
    Winner.NOBODY: Hour.MIST,
    Winner.DRAW: Hour.DUSK,
}


def hour_of(board: Board) -> Hour:
    if board.winner:
        return _ENDINGS[board.winner]
    return _HOURS.get(board.phase, Hour.DUSK)


class Sky(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.hour = self._before = Hour.DUSK
        self._change = Transition(self, 1200)
        self._pictures: dict[Hour, QPixmap] = {}

    def turn_to(self, hour: Hour, *, animate: bool) -> None:
        if hour is not self.hour:
            self._before, self.hour = self.hour, hour
            if animate:
                self._change.start()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            # Use the painter's pixel ratio, since an exported image has a higher one than the widget.
            ratio = painter.deviceTransform().m11()
            if self._change.progress < 1:
                painter.drawPixmap(0, 0, self._picture(self._before, ratio))
                painter.setOpacity(self._change.progress)
            painter.drawPixmap(0, 0, self._picture(self.hour, ratio))

    def _picture(self, hour: Hour, ratio: float) -> QPixmap:
        picture = self._pictures.get(hour)
        if picture is None or picture.size() != self.size() * ratio:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with painting(picture) as painter:
                _draw_scene(painter, QRectF(self.rect()), hour.value)
            self._pictures = {h: p for h, p in self._pictures.items() if h in (self.hour, self._before)}
            self._pictures[hour] = picture
        return picture


def _draw_scene(painter: QPainter, frame: QRectF, light: _Light) -> None:
    plate(painter, frame, theme.DARK.desk, theme.RADIUS)
    # Paint only over the rounded background. Unlike a clip path, this keeps the corners smooth.
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
    # The scene is 100 units high, and its width follows the frame's aspect ratio.
    painter.scale(frame.height() / 100, frame.height() / 100)
    width = frame.width() / frame.height() * 100
    _draw_sky(painter, width, light)
    far, middle, near = map(QColor, light.land)
    _draw_ridge(painter, width, far, 60, 5, 0.045)
    _draw_ridge(painter, width, _between(far, middle), 67, 2.6, 0.07)
    _draw_village(painter, width, middle, light.dark)
    ground = QLinearGradient(0, 76, 0, 100)
    ground.setStops([(0, middle), (1, near)])
    painter.fillRect(QRectF(0, 76, width, 24), ground)
    painter.translate(width / 2, 90)
    painter.scale(1, 0.22)
    _draw_glow(painter, QPointF(), width * 0.45, theme.faded(theme.DARK.gold, 0.26))


def _draw_sky(painter: QPainter, width: float, light: _Light) -> None:
    sky = QLinearGradient(0, 0, 0, 68)
    sky.setStops([(stop, QColor(colour)) for stop, colour in zip((0, 0.6, 1), light.sky, strict=True)])
    painter.fillRect(QRectF(0, 0, width, 100), sky)
    rng = random.Random(7)
    for _ in range(130):
        x, y, size = rng.uniform(0, width), rng.uniform(0, 55), rng.uniform(0.08, 0.26)
        painter.setBrush(theme.faded(theme.DARK.text, light.dark**2 * (1 - y / 60) * rng.uniform(0.4, 1)))
        painter.drawEllipse(QPointF(x, y), size, size)
    orb, colour = QPointF(width - 11, 10.5), QColor(light.orb)
    _draw_glow(painter, orb, 24, theme.faded(colour, 0.36))
    painter.setBrush(colour)
    painter.drawEllipse(orb, 5, 5)
    if light.dark == 1:
        painter.setBrush(colour.darker(114))
        for x, y, size in ((-1.6, -1.5, 1.2), (1.9, 0.8, 0.9), (-0.7, 2.4, 0.7)):
            painter.drawEllipse(orb + QPointF(x, y), size, size)
    painter.setBrush(theme.faded(theme.DARK.text, 0.24 - 0.21 * light.dark))
    for x, y, size in ((0.1, 27, 1.0), (0.37, 31, 0.7), (0.63, 22, 1.15), (0.93, 33, 0.8)):
        cloud = QPainterPath()
        cloud.setFillRule(Qt.FillRule.WindingFill)
        cloud.addRoundedRect(QRectF(x * width - 11 * size, y, 22 * size, 4 * size), 2 * size, 2 * size)
        cloud.addEllipse(QPointF(x * width - 3 * size, y), 4.4 * size, 3.9 * size)
        cloud.addEllipse(QPointF(x * width + 3.4 * size, y + 0.6 * size), 3.4 * size, 3 * size)
        painter.drawPath(cloud)


def _draw_ridge(
    painter: QPainter, width: float, colour: QColor, level: float, amplitude: float, freq: float
) -> None:
    crest = [
        QPointF(x, level + amplitude * (math.sin(x * freq + level) + 0.4 * math.sin(x * freq * 2.3)))
        for x in range(math.ceil(width) + 1)
    ]
    painter.setBrush(colour)
    painter.drawPolygon([*crest, QPointF(width + 1, 100), QPointF(0, 100)])


def _draw_village(painter: QPainter, width: float, colour: QColor, dark: float) -> None:
    def peak(x: float, base: float, reach: float, height: float) -> None:
        painter.setBrush(colour)
        painter.drawPolygon([QPointF(x - reach, base), QPointF(x, base - height), QPointF(x + reach, base)])

    rng = random.Random(3)
    for x in range(0, math.ceil(width) + 3, 3):
        height = rng.uniform(4, 8) + 22 * (x / width - 0.5) ** 2
        for tier in range(3):
            peak(x, 76.5 - tier * height / 4, height * (0.3 - tier * 0.06), height / 2)
    lamp = _between(QColor("#ffd27a"), colour, (1 - dark) * 0.7)
    houses = ((0.06, 11, 8, 5), (0.2, 8, 6, 4), (0.36, 10, 6, 4.5), (0.6, 4.4, 13, 8), (0.64, 10, 6, 4))
    for place, breadth, wall, roof in (*houses, (0.8, 8, 7, 4), (0.94, 12, 8, 5)):
        middle, eaves = place * width, 76.5 - wall
        painter.fillRect(QRectF(middle - breadth / 2, eaves - 0.2, breadth, wall), colour)
        peak(middle, eaves, breadth / 2 + 1, roof)
        if breadth > wall:
            painter.fillRect(QRectF(middle + breadth / 5, eaves - roof, 1.3, roof), colour)
        for offset in (-breadth / 5, breadth / 5) if breadth > wall else (0,):
            pane = QRectF(middle + offset - 0.7, eaves + 1.4, 1.4, 2)
            _draw_glow(painter, pane.center(), 4, theme.faded(lamp, 0.3 * dark))
            plate(painter, pane, lamp, 0.3)


def _draw_glow(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    glow = QRadialGradient(centre, radius)
    glow.setStops([(0, colour), (0.5, theme.faded(colour, colour.alphaF() / 3)), (1, theme.faded(colour, 0))])
    painter.setBrush(glow)
    painter.drawEllipse(centre, radius, radius)


def _between(start: QColor, end: QColor, share: float = 0.5) -> QColor:
    return QColor.fromRgbF(
        start.redF() + (end.redF() - start.redF()) * share,
        start.greenF() + (end.greenF() - start.greenF()) * share,
        start.blueF() + (end.blueF() - start.blueF()) * share,
    )
