"""A hand-drawn panel whose rows can be reached by a screen reader and by the arrow keys."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Panel, discard
from wolfdesk.ui.drawing import painting
from wolfdesk.ui.wording import tooltip

_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class ChartRow(QLabel):
    """It has no text of its own: the panel draws beneath it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() is Qt.FocusReason.ShortcutFocusReason:
            QToolTip.showText(
                self.mapToGlobal(self.rect().bottomLeft()), tooltip(self.accessibleName()), self
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with painting(self) as painter:
                painter.setPen(QPen(theme.GOLD, 1))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)


class ChartPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ChartRow] = []

    def described(self) -> list[tuple[QRectF, str]]:
        """Each row's place, and all that it shows in words."""
        raise NotImplementedError

    def tips(self) -> list[tuple[QRectF, str]]:
        return self.described()

    def renew(self) -> None:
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
        self.renew()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.focusWidget()
        if event.key() in _STEPS and isinstance(row, ChartRow) and row in self.rows:
            place = (self.rows.index(row) + _STEPS[event.key()]) % len(self.rows)
            self.rows[place].setFocus(Qt.FocusReason.ShortcutFocusReason)
        else:
            super().keyPressEvent(event)
