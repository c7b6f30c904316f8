"""A face that stays sharp when its widget is rendered into a picture finer than the screen."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from wolfdesk.ui import faces
from wolfdesk.ui.drawing import painting


def draw_face(painter: QPainter, box: QRectF, stem: str, pose: faces.Pose = faces.Pose.CALM) -> None:
    scale = painter.deviceTransform().m11()
    if scale <= painter.device().devicePixelRatioF():
        faces.draw_face(painter, box, stem, pose)
        return
    face = QImage((box.size() * scale).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    face.setDevicePixelRatio(scale)
    face.fill(Qt.GlobalColor.transparent)
    with painting(face) as finer:
        faces.draw_face(finer, box.translated(-box.topLeft()), stem, pose)
    painter.drawImage(box.toRect(), face)
