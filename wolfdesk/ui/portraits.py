"""Draws the portraits as round pictures, in each pose.

A file in `assets/portraits/` is a 200 × 200 SVG that shows the calm face. Its other eyes and mouths are
hidden top-level groups, with the ids that `Pose` names. A user's picture cannot move, so it gets a gold rim
as it speaks.
"""

from enum import Enum
from functools import lru_cache
from xml.etree import ElementTree

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QIcon, QImage, QPainter, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer

from wolfdesk.game.view import Character
from wolfdesk.paths import ASSETS
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import painting

PORTRAITS = {path.stem: path for path in sorted((ASSETS / "portraits").glob("*.svg"))}
_BUST = QRectF(8, 8, 184, 184)
_HEAD = QRectF(32, 26, 136, 136)
_HEAD_ONLY_WIDTH = 44
"""Below this width in pixels, only the head is drawn."""


class Pose(Enum):
    """The ids of the SVG groups to show for the eyes and the mouth. A dead face is also drawn in grey."""

    CALM = ("eyes-open", "mouth-calm")
    BLINKING = ("eyes-shut", "mouth-calm")
    THINKING = ("eyes-aside", "mouth-flat")
    SPEAKING = ("eyes-open", "mouth-open")
    DEAD = ("eyes-shut", "mouth-flat")


def draw_face(painter: QPainter, box: QRectF, character: Character, pose: Pose = Pose.CALM) -> None:
    pixels = max(1, round(box.width() * painter.deviceTransform().m11()))
    face = _face(character.picture or character.portrait, pose, pixels, box.width() < _HEAD_ONLY_WIDTH)
    painter.drawPixmap(box.toRect(), face)


def icon(character: Character) -> QIcon:
    head = QIcon(face := _face(character.picture or character.portrait, Pose.CALM, 48, True))
    # Qt would tint a selected face until it looked dead.
    head.addPixmap(face, QIcon.Mode.Selected)
    return head


@lru_cache(maxsize=256)
def _face(look: str | bytes, pose: Pose, pixels: int, head_only: bool) -> QPixmap:
    square = _scaled(look, pixels) if isinstance(look, bytes) else _rendered(look, pose, pixels, head_only)
    if pose is Pose.DEAD:
        square = square.convertToFormat(QImage.Format.Format_Grayscale8)
    disc = QPixmap(pixels, pixels)
    disc.fill(Qt.GlobalColor.transparent)
    with painting(disc) as painter:
        painter.setBrush(QBrush(square))
        painter.drawEllipse(disc.rect())
        if pose is Pose.DEAD:
            painter.setBrush(theme.faded(theme.DARK.panel, 0.5))
            painter.drawEllipse(disc.rect())
        elif pose is Pose.SPEAKING and isinstance(look, bytes):
            rim = max(1.5, pixels / 22)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(theme.DARK.gold, rim))
            painter.drawEllipse(QRectF(rim / 2, rim / 2, pixels - rim, pixels - rim))
    return disc


def _scaled(picture: bytes, pixels: int) -> QImage:
    smoothly = Qt.TransformationMode.SmoothTransformation
    return QImage.fromData(picture).scaled(pixels, pixels, mode=smoothly)


def _rendered(stem: str, pose: Pose, pixels: int, head_only: bool) -> QImage:
    # An imported game may name a portrait that is not shipped.
    drawing = ElementTree.parse(PORTRAITS.get(stem, PORTRAITS["noah"])).getroot()
    for layer in drawing:
        if (name := layer.get("id", "")).startswith(("eyes-", "mouth-")):
            layer.set("display", "inline" if name in pose.value else "none")
    for element in drawing.iter():
        element.tag = element.tag.rpartition("}")[2]
    renderer = QSvgRenderer(ElementTree.tostring(drawing))
    renderer.setViewBox(_HEAD if head_only else _BUST)
    square = QImage(pixels, pixels, QImage.Format.Format_RGB32)
    with painting(square) as painter:
        renderer.render(painter)
    return square
