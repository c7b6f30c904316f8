"""The welcome screen's picture: the characters under the evening sky."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent

from wolfdesk.language.characters import cast
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, painting, plate, width_of, write
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.table.stage.sky import Sky
from wolfdesk.ui.wording import Wording

_SEATS = 9
_LINES = {2: "claim", 6: "counter"}
"""The phrase key of each speech bubble, by the speaker's index in the row."""


class WelcomePicture(Sky):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._cast = cast(_SEATS, say.language)
        self.setAccessibleName(say("welcome.title"))
        self.setAccessibleDescription(say("welcome.lead"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        width, height, colour = self.width(), self.height(), theme.DARK.text
        unit = min(height / 100, width / 250)
        title, lead, speech = (theme.font(round(unit * size), bold=size > 5) for size in (10, 4.2, 3.8))
        with painting(self) as painter:
            above = QRectF(0, height * 0.08, width, 14 * unit)
            write(painter, above, self._say("welcome.title"), title, colour, CENTRE)
            below = QRectF(0, height * 0.08 + 15 * unit, width, 7 * unit)
            write(painter, below, self._say("welcome.lead"), lead, colour, CENTRE)
            for place, character in enumerate(self._cast):
                along = place / (_SEATS - 1) * 2 - 1
                middle = QPointF(width / 2 + along * 106 * unit, height - (31 - 8 * along**2) * unit)
                box = QRectF(middle.x() - 11 * unit, middle.y() - 11 * unit, 22 * unit, 22 * unit)
                line = _LINES.get(place)
                painter.setBrush(theme.LAMP if line else theme.faded(theme.PAPER, 0.35))
                painter.drawEllipse(middle, 11.7 * unit, 11.7 * unit)
                pose = Pose.SPEAKING if line else Pose.THINKING if place % 4 == 0 else Pose.CALM
                draw_face(painter, box, character, pose)
                name = QRectF(box.left() - 3 * unit, box.bottom() + 1.5 * unit, 28 * unit, 6 * unit)
                write(painter, name, character.name, theme.font(round(unit * 3.3), bold=True), colour, CENTRE)
                if line:
                    words = self._say(f"welcome.{line}")
                    half = width_of(words, speech) / 2 + 4 * unit
                    bubble = QRectF(middle.x() - half, box.top() - 14.5 * unit, 2 * half, 10 * unit)
                    plate(painter, bubble, theme.PAPER, 3 * unit)
                    tail = QPointF(middle.x(), bubble.bottom() - 1)
                    painter.drawPolygon([tail + QPointF(x, y) * unit for x, y in ((-2, 0), (2, 0), (0, 3))])
                    write(painter, bubble, words, speech, theme.INK, CENTRE)
