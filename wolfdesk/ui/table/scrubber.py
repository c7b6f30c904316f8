"""A replay's controls: a slider that marks the days and turning points, and buttons to step and to branch."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSlider, QStyle, QToolTip

from wolfdesk.ui import theme
from wolfdesk.ui.controls import Label, Panel
from wolfdesk.ui.drawing import CENTRE, painting, plate, width_of, write
from wolfdesk.ui.session.replay import ReplayPosition
from wolfdesk.ui.table.top_bar import TopBar, button_for
from wolfdesk.ui.wording import Wording, tooltip

_HANDLE = 14  # The width of the slider's handle, in pixels.
_MARK = 14  # The diameter of a turning point's mark, in pixels.


class TimelineMark(NamedTuple):
    beat: int
    text: str
    colour: QColor


class Timeline(QSlider):
    def __init__(self, say: Wording) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._say = say
        self.dawns: tuple[tuple[int, int], ...] = ()
        self.marks: Sequence[TimelineMark] = ()
        self.setAccessibleName(say("table_replay.slider"))
        self.setFixedHeight(42)

    def show_marks(self, marks: Sequence[TimelineMark]) -> None:
        self.marks = marks
        self.update()

    def box_of(self, mark: TimelineMark) -> QRectF:
        """Under its beat, or as far to the left as the later marks need."""
        later = self.marks[self.marks.index(mark) :]
        x = min(self._x(each.beat) - place * _MARK for place, each in enumerate(later))
        return QRectF(x - _MARK / 2, self.height() - _MARK, _MARK, _MARK)

    def _x(self, beat: int) -> float:
        span = self.width() - _HANDLE
        return _HANDLE / 2 + QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), beat, span)

    def _mark_at(self, place: QPointF) -> TimelineMark | None:
        return next((mark for mark in reversed(self.marks) if self.box_of(mark).contains(place)), None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (mark := self._mark_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(mark.text), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if mark := self._mark_at(event.position()):
            self.setValue(mark.beat)
            return
        # Qt would move by a page, and not to the place that was clicked.
        if event.button() is Qt.MouseButton.LeftButton:
            x, span = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        limit, font = float(self.width()), theme.font(10)
        with painting(self) as painter:
            for day, beat in reversed(self.dawns):
                x = self._x(beat)
                painter.fillRect(QRectF(x, 3, 1, 15), theme.MUTED)
                labels = (self._say("dated.day", day=day), str(day))
                label = next((text for text in labels if width_of(text, font) <= limit - x - 4), "")
                write(painter, QRectF(x + 4, 0, limit - x, 14), label, font, theme.MUTED)
                limit = x
            for number, mark in enumerate(self.marks, 1):
                plate(painter, box := self.box_of(mark), mark.colour, _MARK / 2)
                write(painter, box, str(number), theme.font(10, bold=True), theme.PANEL, CENTRE)
        super().paintEvent(event)


class Scrubber(Panel):
    moved = Signal(int)
    """The beat that the slider was moved to."""

    def __init__(self, say: Wording, commands: TopBar) -> None:
        super().__init__()
        self.position = ReplayPosition(0, 0, (), 0)
        self.timeline = Timeline(say)
        self.count = Label("", 12, theme.MUTED)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.setFixedWidth(74)
        self.count.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._back = button_for(commands.back, "small", "‹")
        self._forth = button_for(commands.step, "small", "›")
        self._branch = button_for(commands.branch, "chip")
        self._grid = QGridLayout(self)
        self._grid.setHorizontalSpacing(5)
        self._grid.setVerticalSpacing(0)
        self._grid.setColumnStretch(2, 1)
        self.arrange(narrow=False)
        self.timeline.valueChanged.connect(self.moved)

    def arrange(self, *, narrow: bool) -> None:
        """Lays out the controls in one row, or if `narrow`, with the slider in a row of its own."""
        self._grid.setContentsMargins(12, 4, 12, 10 if narrow else 0)
        self._grid.addWidget(self.timeline, *((0, 0, 1, 5) if narrow else (1, 2, 1, 1)))
        for column, widget in ((0, self._back), (1, self._forth), (3, self.count), (4, self._branch)):
            self._grid.addWidget(widget, 1, column)

    def show_position(self, position: ReplayPosition, *, one_night: bool) -> None:
        self.position = position
        self.count.setText(f"{position.beat} / {position.beats}")
        self.timeline.dawns = () if one_night else position.dawns
        with QSignalBlocker(self.timeline):
            self.timeline.setRange(min(1, position.beats), position.beats)
            if not self.timeline.isSliderDown():
                self.timeline.setValue(position.beat)
        self.timeline.update()
