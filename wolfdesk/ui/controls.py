"""The standard controls, as this window dresses them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from wolfdesk.ui import theme
from wolfdesk.ui.wording import tooltip

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PROGRESS_STEPS = 1000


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
        self.set_colour(colour)

    def set_colour(self, colour: QColor) -> None:
        self._colour = colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # The theme may have changed the colour since.
        if (palette := self.palette()).color(QPalette.ColorRole.WindowText) != self._colour:
            palette.setColor(QPalette.ColorRole.WindowText, self._colour)
            self.setPalette(palette)
        super().paintEvent(event)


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

    def refill(self, items: Sequence[tuple[str, object]] | None, value: object = None) -> None:
        """Emits nothing. It settles on `value`, or what was chosen if that is still offered, or the first."""
        value = self.currentData() if value is None else value
        with QSignalBlocker(self):
            if items is not None:
                self.clear()
                for text, data in items:
                    self.addItem(text, data)
            self.setCurrentIndex(max(0, self.findData(value)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the form must not change what passes under the pointer.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        # A style sheet takes the arrow away, and can give it back only as an image file.
        super().paintEvent(event)
        tip = QPointF(self.width() - 15, self.height() / 2 + 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.MUTED, 1.6))
            painter.drawPolyline([tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)])


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)

    def show_share(self, share: float | None) -> None:
        """Takes 0 to 1, or None for work of unknown length."""
        self.setMaximum(0 if share is None else _PROGRESS_STEPS)
        self.setValue(round((share or 0) * _PROGRESS_STEPS))


class Lines(QListWidget):
    """A short list that scrolls past so many lines."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(most * theme.LIST_LINE + 2)

    def fit(self) -> None:
        self.setFixedHeight(min(self._most, self.count()) * theme.LIST_LINE + 2)
        self.setVisible(self.count() > 0)


class Pickable(QWidget):
    """Something on the stage that a person can click, while it is offered."""

    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.offered = self.picked = self.barred = False

    def offer(self, *, offered: bool, picked: bool, barred: bool) -> None:
        self.offered, self.picked, self.barred = offered, picked, barred
        self.setCursor(Qt.CursorShape.PointingHandCursor if offered else Qt.CursorShape.ArrowCursor)
        self.update()

    @property
    def ring(self) -> QColor | None:
        return theme.LAMP if self.picked else theme.faded(theme.PAPER, 0.4) if self.offered else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.offered and event.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit()


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """Spare room goes to the labels, and to each None."""
    layout = QHBoxLayout()
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, int(isinstance(widget, Label)))
    return layout


def fields(page: QWidget, *rows: list[QWidget] | QWidget) -> QVBoxLayout:
    """Lays out a form. The fields of a list stand side by side, each under its accessible name."""
    column = QVBoxLayout(page)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(4)
    for each in rows:
        if isinstance(each, QWidget):
            column.addWidget(each)
            continue
        column.addLayout(grid := QGridLayout())
        grid.setContentsMargins(0, 5, 0, 0)
        grid.setHorizontalSpacing(8)
        for place, field in enumerate(each):
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(Label(field.accessibleName(), 12, theme.MUTED, bold=True), 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 1)
    return column


def discard(widget: QWidget | None) -> None:
    if widget:
        # Or a show that its layout has queued would open it as a window of its own.
        widget.hide()
        widget.setParent(None)
        widget.deleteLater()
