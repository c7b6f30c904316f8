from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer

from tests.pictures import RED, portrait
from wolfdesk.game.view import Character
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import painting
from wolfdesk.ui.portraits import PORTRAITS, Pose, draw_face


def picture(draw):
    image = QImage(100, 100, QImage.Format.Format_RGB32)
    image.fill(0)
    with painting(image) as painter:
        draw(painter)
    return image


def face(stem, pose):
    return picture(lambda painter: draw_face(painter, QRectF(0, 0, 100, 100), Character("", stem), pose))


def test_every_character_looks_different_in_every_pose(qapp):
    assert set(PORTRAITS) == {character.portrait for character in cast(MOST_SEATS, "en")}
    faces = [face(stem, pose) for stem in PORTRAITS for pose in Pose]
    assert len({bytes(image.constBits()) for image in faces}) == MOST_SEATS * len(Pose)


def test_a_portrait_file_as_it_stands_is_the_calm_face(qapp):
    features = (30, 30, 40, 40)
    for stem, path in PORTRAITS.items():
        renderer = QSvgRenderer(str(path))
        renderer.setViewBox(QRectF(8, 8, 184, 184))
        assert picture(renderer.render).copy(*features) == face(stem, Pose.CALM).copy(*features)


def own_face(pose):
    character = Character("", "alice", picture=portrait(RED))
    return picture(lambda painter: draw_face(painter, QRectF(0, 0, 100, 100), character, pose))


def test_a_users_picture_is_drawn_round_in_place_of_the_portrait(qapp):
    calm = own_face(Pose.CALM)
    assert (calm.pixelColor(50, 50).getRgb()[:3], calm.pixelColor(1, 1).getRgb()[:3]) == (RED, (0, 0, 0))


def test_a_users_picture_greys_when_dead_and_has_a_rim_when_speaking(qapp):
    assert own_face(Pose.DEAD).pixelColor(50, 50).saturationF() < 0.3
    speaking = own_face(Pose.SPEAKING)
    assert (speaking.pixelColor(50, 2), speaking.pixelColor(50, 50).getRgb()[:3]) == (theme.DARK.gold, RED)
