"""A custom-painted panel whose rows can be reached by a screen reader and by the arrow keys."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QLabel, QToolTip

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Panel, discard
from wolfdesk.ui.drawing import RIGHT, painting, width_of, write
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.wording import GameWording, tooltip

_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class ChartRow(QLabel):
    """An empty label over a row that the panel draws. It holds the row's focus and accessible name."""

    focused = Signal(object)

    def __init__(self, parent: "ChartPanel") -> None:
        super().__init__(parent)
        self.focused.connect(parent.row_focused)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit(self)
        if event.reason() is Qt.FocusReason.ShortcutFocusReason:
            corner = self.mapToGlobal(self.rect().bottomLeft())
            QToolTip.showText(corner, tooltip(self.accessibleName()), self)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with painting(self) as painter:
                painter.setPen(QPen(theme.GOLD, 1))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)


class ChartPanel(Panel):
    """A subclass implements `described` and `_draw`, and calls `update_rows` when its data changes."""

    row_focused = Signal(object)

    def __init__(self, view: View, name_key: str) -> None:
        super().__init__()
        self._view = view
        self._wording = GameWording(view.header)
        self._say = self._wording.say
        self.rows: list[ChartRow] = []
        self.tabs_width = 0
        """The pixels that tabs take in place of the title, if any."""
        self.setAccessibleName(self._say(name_key))

    def described(self) -> list[tuple[QRectF, str]]:
        """Each row's rectangle, and a text of everything that the row shows."""
        raise NotImplementedError

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        raise NotImplementedError

    def _draw_title(self, painter: QPainter, box: QRectF, title: str, *notes: str) -> None:
        """Draws the title, and at the right the first of `notes` that fits."""
        bold, plain = theme.font(13, bold=True), theme.font(12)
        if not self.tabs_width:
            write(painter, box, title, bold, theme.MUTED)
        taken = self.tabs_width or width_of(title, bold) + 8
        if note := next((note for note in notes if taken + width_of(note, plain) <= box.width()), ""):
            write(painter, box, note, plain, theme.MUTED, RIGHT)

    def _draw_face(self, painter: QPainter, box: QRectF, seat: Seat, *, dead: bool = False) -> None:
        character = self._view.header.characters[seat - 1]
        draw_face(painter, box, character, Pose.DEAD if dead else Pose.CALM)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with painting(self) as painter:
            self._draw(painter, title=QRectF(16, 8, self.width() - 32, 24))

    def tips(self) -> list[tuple[QRectF, str]]:
        return self.described()

    def update_rows(self) -> None:
        described = self.described()
        while len(self.rows) > len(described):
            discard(self.rows.pop())
        self.rows += [ChartRow(self) for _ in described[len(self.rows) :]]
        for row, (box, text) in zip(self.rows, described, strict=True):
            row.setGeometry(box.adjusted(-3, 0, 3, 0).toRect())
            row.setAccessibleName(text)
            row.setFocusPolicy(Qt.FocusPolicy.TabFocus if row is self.rows[0] else Qt.FocusPolicy.NoFocus)
            row.show()
        self.setAccessibleDescription("\n".join(text for _, text in described))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.update_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.focusWidget()
        if event.key() in _STEPS and isinstance(row, ChartRow) and row in self.rows:
            place = (self.rows.index(row) + _STEPS[event.key()]) % len(self.rows)
            self.rows[place].setFocus(Qt.FocusReason.ShortcutFocusReason)
        else:
            super().keyPressEvent(event)
