"""Qt's controls in the window's style, and functions that lay them out."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from wolfdesk.ui import theme
from wolfdesk.ui.wording import tooltip

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PROGRESS_STEPS = 1000
Margins = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class Panel(QFrame):
    """A rounded card."""

    def tips(self) -> list[tuple[QRectF, str]]:
        """The areas that have a tooltip, each with its plain text."""
        return []

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = (tooltip(text) for part, text in self.tips() if part.contains(event.pos()))
            QToolTip.showText(event.globalPos(), next(under, ""), self)
            return True
        return super().event(event)


class Label(QLabel):
    """A label that shows only plain text and never widens its window."""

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
        # A theme switch changes `_colour` in place, which leaves the palette stale.
        if (palette := self.palette()).color(QPalette.ColorRole.WindowText) != self._colour:
            palette.setColor(QPalette.ColorRole.WindowText, self._colour)
            self.setPalette(palette)
        super().paintEvent(event)


class FooterLabel(Label):
    """One line of small text for the window's footer."""

    def __init__(self, colour: QColor = theme.MUTED, *, right: bool = False) -> None:
        super().__init__("", 12, colour)
        self.setWordWrap(False)
        self.setIndent(8)
        if right:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class Button(QPushButton):
    def __init__(self, text: str, pressed: Callable[[], object], kind: str = "") -> None:
        """`kind` is the object name that the style sheet matches. A "tab" button is checkable."""
        super().__init__(text)
        self.setObjectName(kind)
        self.setFont(theme.font(13, bold=kind == "primary"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)
        self.setCheckable(kind == "tab")
        self.clicked.connect(lambda: pressed())


class Choice(QComboBox):
    """A drop-down list of texts, each with a value."""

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
        """Replaces the items, unless they are None, and emits no signal.

        Selects `value`, or else the previous value if it is still listed, or else the first item.
        """
        value = self.currentData() if value is None else value
        with QSignalBlocker(self):
            if items is not None:
                self.clear()
                for text, data in items:
                    self.addItem(text, data)
            self.setCurrentIndex(max(0, self.findData(value)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a form must not change the value of a list that passes under the pointer.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        # A style sheet removes Qt's own arrow and accepts only an image file instead, so draw it here.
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
    """A short list that scrolls once it has more than `most` lines."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(most * theme.LIST_LINE + 2)

    def fit(self) -> None:
        self.setFixedHeight(min(self._most, self.count()) * theme.LIST_LINE + 2)
        self.setVisible(self.count() > 0)


class Pickable(QWidget):
    """A portrait or a card on the stage, which can be clicked while it is a legal target."""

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
    """Lays out widgets from left to right. Labels expand to fill the row, and None adds a stretch."""
    layout = QHBoxLayout()
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, int(isinstance(widget, Label)))
    return layout


def column(
    page: QWidget, *parts: QWidget | QLayout | None, margins: Margins = (0, 0, 0, 0), spacing: int = -1
) -> QVBoxLayout:
    """Lays out `parts` from top to bottom. None adds a stretch. A spacing of -1 is the style's default."""
    layout = QVBoxLayout(page)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def set_row(bar: QWidget, *widgets: QWidget | None) -> QHBoxLayout:
    """Fills a toolbar or a footer with a `row` that has no margins."""
    bar.setLayout(layout := row(*widgets))
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def scrolling(page: QWidget) -> QScrollArea:
    """Wraps `page` in a vertical scroll area. The Tab key skips the area and goes to the page's fields."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(page)
    return area


def click_on_delete(view: QWidget, button: QPushButton) -> None:
    """Makes the delete keys click `button` while `view` has the focus."""
    for keys in (QKeySequence.StandardKey.Delete, "Ctrl+Backspace"):
        QShortcut(QKeySequence(keys), view, button.click).setContext(Qt.ShortcutContext.WidgetShortcut)


def fields(page: QWidget, *rows: list[QWidget] | QWidget) -> QVBoxLayout:
    """Lays out a form. The fields in a list share a row, each labelled with its accessible name."""
    layout = column(page, spacing=4)
    for each in rows:
        if isinstance(each, QWidget):
            layout.addWidget(each)
            continue
        layout.addLayout(grid := QGridLayout())
        grid.setContentsMargins(0, 5, 0, 0)
        grid.setHorizontalSpacing(8)
        for place, field in enumerate(each):
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(Label(field.accessibleName(), 12, theme.MUTED, bold=True), 0, place)
            grid.addWidget(field, 1, place)
            grid.setColumnStretch(place, 1)
    return layout


def discard(widget: QWidget | None) -> None:
    """Takes a widget off the screen at once, and deletes it later."""
    if widget:
        # Hide first, or a `show()` queued by the layout would open the widget as a separate window.
        widget.hide()
        widget.setParent(None)
        widget.deleteLater()
