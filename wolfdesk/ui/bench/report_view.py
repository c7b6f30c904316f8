"""Shows a `Report`. A newer report of the same run replaces it in place, keeping the scroll and focus."""

import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from wolfdesk.bench.report import Block, Curves, Intervals, Note, Report, ReportTable, Section
from wolfdesk.library.safe_text import one_line
from wolfdesk.ui import theme
from wolfdesk.ui.bench import captions
from wolfdesk.ui.bench.charts import Chart, CurveChart, IntervalChart
from wolfdesk.ui.bench.grid import Grid
from wolfdesk.ui.controls import Button, Label, column, discard, row
from wolfdesk.ui.wording import Wording

Piece: TypeAlias = Section | Block
_BODIES: dict[type, type[Grid | Chart]] = {ReportTable: Grid, Intervals: IntervalChart, Curves: CurveChart}
_SLICE_SECONDS = 0.02
"""How long to build widgets before letting Qt handle events."""


class _ReportBlock(QWidget):
    """A section's title, or a block under its title."""

    def __init__(self, view: "ReportView", piece: Piece) -> None:
        super().__init__()
        self.piece, self._say = piece, view.say
        section = isinstance(piece, Section)
        lead = isinstance(piece, Note) and piece.lead
        self.label = Label("", 17 if section or lead else 13, bold=lead or not isinstance(piece, Note))
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body = body = _BODIES[type(piece)]() if type(piece) in _BODIES else None
        folded = isinstance(piece, Section) and piece.detail
        head, margins = row(self.label), (0, 6 if body or folded else 16 * section, 0, 4 if body else 0)
        layout = column(self, head, margins=margins, spacing=2)
        self.fold = None
        if isinstance(piece, Section) and piece.detail:
            self.fold = Button("", lambda: view.toggle(piece.title), "fold")
            self.fold.setCheckable(True)
            head.insertWidget(0, self.fold, 1)
        if body:
            layout.addWidget(body)
            body.evidence_wanted.connect(view.evidence_wanted)
        if isinstance(body, Grid):
            body.moved.connect(lambda cell: view.bring(body.viewport(), cell))
        elif body:
            save = Button(view.say("bench_do.picture"), lambda: view.picture_wanted.emit(body), "chip")
            head.addWidget(save)

    def take(self, piece: Piece, unfolded: Collection[str]) -> None:
        self.piece = piece
        if isinstance(piece, Note):
            text = captions.without_commands(self._say, one_line(piece.text))
            self.label.setText("⚠ " * piece.warning + text)
            self.label.set_colour(
                theme.AMBER if piece.warning else theme.TEXT if piece.lead else theme.SILVER
            )
            return
        self.label.setText(one_line(piece.title))
        self.label.setVisible(bool(piece.title) and not self.fold)
        if self.fold:
            self.fold.setChecked(is_open := piece.title in unfolded)
            self.fold.setText(f"{'▾' if is_open else '▸'} {one_line(piece.title)}")
            self.fold.setAccessibleName(one_line(piece.title))
        match piece, self.body:
            case ReportTable() as table, Grid() as grid:
                grid.take(table)
            case Intervals() as intervals, IntervalChart() as chart:
                chart.take(intervals)
            case Curves() as curves, CurveChart() as chart:
                chart.take(curves)


class ReportView(QScrollArea):
    evidence_wanted = Signal(object)
    picture_wanted = Signal(object)
    """Carries the `Chart` to save as an image."""

    def __init__(self, say: Wording) -> None:
        super().__init__(widgetResizable=True)
        self.say = say
        self._parts: list[_ReportBlock] = []
        self._sections: tuple[Section, ...] = ()
        self._unfolded: set[str] = set()
        """The titles of the detail sections that the user has opened."""
        self._steps: Iterator[None] = iter(())
        self._builder = QTimer(self, interval=0)
        self._builder.timeout.connect(self._build)
        self.setAccessibleName(say("bench.report"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(page := QWidget())
        page.setObjectName("bench_page")
        self._column = column(page, None, margins=(0, 0, 10, 12), spacing=6)

    @property
    def is_built(self) -> bool:
        return not self._builder.isActive()

    def clear(self) -> None:
        self._builder.stop()
        self._truncate(0)

    def take(self, report: Report) -> None:
        self._sections = report.sections
        self._rebuild()

    def toggle(self, title: str) -> None:
        self._unfolded ^= {title}
        self._rebuild()

    def go_to(self, section: int) -> None:
        """Opens a section, and scrolls to it once its blocks are laid out."""

        def scroll() -> None:
            for part in [part for part in self._parts if isinstance(part.piece, Section)][section:][:1]:
                self.verticalScrollBar().setValue(part.y())

        self._unfolded |= {each.title for each in self._sections[section:][:1]}
        self._rebuild(lambda: QTimer.singleShot(30, self, scroll))

    def _rebuild(self, then: Callable[[], None] = lambda: None) -> None:
        pieces: list[Piece] = []
        for each in self._sections:
            pieces += [each] if each.detail and each.title not in self._unfolded else [each, *each.blocks]
        self._steps = self._place(pieces, then)
        self._builder.start()

    def bring(self, widget: QWidget, box: QRect) -> None:
        centre = widget.mapTo(self._column.parentWidget() or self, box.center())
        self.ensureVisible(centre.x(), centre.y(), 0, box.height())

    def _build(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for _ in self._steps:
            if time.monotonic() > deadline:
                return
        self._builder.stop()

    def _place(self, pieces: list[Piece], then: Callable[[], None]) -> Iterator[None]:
        for place, piece in enumerate(pieces):
            # New blocks can appear between existing ones. Existing widgets are reused, to keep the focus.
            old = next((part for part in self._parts[place:] if _key(part.piece) == _key(piece)), None)
            part = old or _ReportBlock(self, piece)
            if old:
                self._parts.remove(old)
            self._parts.insert(place, part)
            if self._column.indexOf(part) != place:
                self._column.insertWidget(place, part)
            part.take(piece, self._unfolded)
            yield
        self._truncate(len(pieces))
        then()

    def _truncate(self, count: int) -> None:
        while len(self._parts) > count:
            discard(self._parts.pop())


def _key(piece: Piece) -> tuple[object, ...]:
    """What a piece must share with an earlier one to take over its widget."""
    if isinstance(piece, Note):
        return Note, piece.lead
    return type(piece), piece.title, isinstance(piece, Section) and piece.detail
