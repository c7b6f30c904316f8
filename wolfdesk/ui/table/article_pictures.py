"""Draws the pictures of a game's article."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from wolfdesk.review.article import Scene
from wolfdesk.ui.table.charts.nearness_chart import NearnessChart
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.png_export import board_picture, standalone, votes_picture
from wolfdesk.ui.table.stage.stage import Stage

_STAGE, _LARGE_STAGE, _CURVE = QSize(900, 520), QSize(1080, 640), QSize(700, 280)
_MOST_ON_A_SMALL_STAGE = 9
_BOARD_WIDTH = 700


def draw(scene: Scene) -> QImage:
    view = scene.review.game.after(scene.count)
    match scene.subject:
        case "table":
            is_small = len(view.header.seats) <= _MOST_ON_A_SMALL_STAGE
            return standalone(Stage(ClaimTags(view)), _STAGE if is_small else _LARGE_STAGE)
        case "board":
            return board_picture(ClaimTags(view), _BOARD_WIDTH)
        case "votes":
            return votes_picture(view, len(view.board.ballots) - 1)
        case "curve":
            return standalone(NearnessChart(scene.review), _CURVE)
