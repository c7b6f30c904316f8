"""The standard controls, as this window dresses them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QPushButton, QSizePolicy, QToolTip

from wolfdesk.ui import theme
from wolfdesk.ui.wording import tooltip


class Panel(QFrame):
    """A rounded card."""

    def tips(self) -> list[tuple[QRectF, str]]:
        """Parts of it that have a tooltip, each with its plain text."""
        return []

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = (tooltip(text) for part, text in self.tips() if part.contains(event.pos()))
            QToolTip.showText(event.globalPos(), next(under, ""), self)
            return True
        return super().event(event)


class Label(QLabel):
    """Always plain text, and never the reason for a window to grow wider."""

    def __init__(
        self, text: str = "", pixels: int = 13, colour: QColor = theme.TEXT, *, bold: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(theme.font(pixels, bold=bold))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWordWrap(True)
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, colour)
        self.setPalette(palette)


class Button(QPushButton):
    def __init__(self, text: str, pressed: Callable[[], object], kind: str = "") -> None:
        """`kind` is a name in the style sheet."""
        super().__init__(text)
        self.setObjectName(kind)
        self.setFont(theme.font(13, bold=kind == "primary"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)
        self.clicked.connect(lambda: pressed())


class Choice(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setIconSize(self.iconSize() * 0)
        self.setMinimumContentsLength(2)
        self.setMaxVisibleItems(24)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        # A style sheet takes the arrow away, and can give it back only as an image file.
        super().paintEvent(event)
        tip = QPointF(self.width() - 15, self.height() / 2 + 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.MUTED, 1.6))
            painter.drawPolyline([tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)])
