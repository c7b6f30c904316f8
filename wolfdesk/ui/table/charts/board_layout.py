"""Places the board's rows in a rectangle, with as much detail as fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from wolfdesk.ui.table.charts.board_chip import NOTE_PIXELS, Chip, Detail, shortened, text_width
from wolfdesk.ui.table.charts.board_rows import Entry, Row

_GAP, _ROW_GAP, _DAYS_HEIGHT, _WIDEST_DAY = 2, 12, 14, 132  # In pixels.
_GRIDS = (
    (Detail.BOTH, Detail.BOTH),
    (Detail.BOTH, Detail.NAME),
    (Detail.BOTH, Detail.SHORT_NAME),
    (Detail.FACE | Detail.SHORT_NAME, Detail.SHORT_NAME),
    (Detail.BOTH, Detail.FACE),
    (Detail.FACE | Detail.SHORT_NAME, Detail.FACE),
    (Detail.FACE, Detail.FACE),
)
"""The detail of a claimant and of an entry in a day's column, from the widest to the narrowest."""


@dataclass(frozen=True)
class PlacedRow:
    row: Row
    box: QRectF
    label: QRectF
    chips: tuple[Chip, ...]
    """The claimant's, if the row has one, and then the entries'."""


@dataclass(frozen=True)
class BoardLayout:
    days: dict[int, QRectF]
    """Each day's heading. Empty if no row goes by day, or if the days are too many for columns."""
    rows: tuple[PlacedRow, ...]

    @property
    def bottom(self) -> float:
        return self.rows[-1].box.bottom() if self.rows else 0


def arrange(rows: Sequence[Row], body: QRectF) -> BoardLayout:
    """The first layout that fits `body`, or else the most compact, which is taller than `body`."""
    for layout in _layouts(rows, body):
        if layout.bottom <= body.bottom():
            break
    return layout


def _layouts(rows: Sequence[Row], body: QRectF) -> Iterator[BoardLayout]:
    needed = [row for row in rows if not row.dispensable]
    for line in (24, 21, 19):
        whole = _Placer(rows, body, line)
        # The dispensable rows are not worth the results' names.
        if whole.legibility >= _Placer(needed, body, 19).legibility:
            yield whole.layout(Detail.BOTH, packed=False)
    yield _Placer(needed, body, 19).layout(Detail.BOTH, packed=False)
    for detail in (Detail.BOTH, Detail.NAME, Detail.FACE):
        for line in (19, 17) if detail is Detail.BOTH else (19, 17, 16):
            yield _Placer(needed, body, line).layout(detail, packed=True)


class _Placer:
    """Lays rows out at one line height, in pixels."""

    def __init__(self, rows: Sequence[Row], body: QRectF, line: int) -> None:
        self._rows, self._body, self._line = rows, body, line
        self._label = max(map(_label_width, rows), default=0)
        self._dated = [(entry.day, entry) for row in rows for entry in row.entries if entry.day is not None]
        self._columns: dict[int, QRectF] = {}
        names = {entry.name for row in rows for entry in (row.claimant, *row.entries) if entry and entry.seat}
        may_shorten = len(set(map(shortened, names))) == len(names)
        for self._head, self._cell in _GRIDS:
            if (may_shorten or Detail.SHORT_NAME not in self._head | self._cell) and self._fit_columns():
                return
        self._head = Detail.BOTH

    @property
    def legibility(self) -> int:
        """2 if the days' columns have names, 1 if only faces, and 0 if they do not fit."""
        return 0 if self._dated and not self._columns else 1 + (self._cell is not Detail.FACE)

    def _chip(self, entry: Entry, detail: Detail, left: float = 0, top: float = 0) -> Chip:
        return Chip(entry, detail, self._line - 2, round(left), top + 1)

    def _indent(self) -> float:
        """Where the entries begin in a claimant's row."""
        heads = (self._chip(row.claimant, self._head).box.width() for row in self._rows if row.claimant)
        return self._body.left() + self._label + max(heads, default=0) + _GAP

    def _fit_columns(self) -> bool:
        left = self._indent()
        widths: dict[int, float] = {}
        for day, entry in self._dated:
            widths[day] = max(widths.get(day, 0), self._chip(entry, self._cell).box.width() + _GAP)
        spare = self._body.right() - left - sum(widths.values())
        if spare < 0:
            return False
        for day, least in sorted(widths.items()):
            width = max(least, min(_WIDEST_DAY, least + spare / len(widths)))
            self._columns[day] = QRectF(round(left), self._body.top(), width, _DAYS_HEIGHT)
            left += width
        return True

    def layout(self, least: Detail, *, packed: bool) -> BoardLayout:
        """`least` is the least detail outside the columns. If `packed`, short rows share a line."""
        top = self._body.top() + _DAYS_HEIGHT * bool(self._columns)
        placed: list[PlacedRow] = []
        for row in self._rows:
            if packed and placed and (shared := self._beside(placed[-1], row, least)):
                placed[-1:] = shared
                continue
            label = QRectF(self._body.left(), top, self._label, self._line)
            chips = [self._chip(row.claimant, self._head, label.right(), top)] if row.claimant else []
            if self._columns and any(entry.day is not None for entry in row.entries):
                chips += self._in_columns(row, top)
            else:
                left = self._indent() if row.claimant else label.right()
                choices = (least,) if packed and not row.claimant else (Detail.BOTH, least)
                ways = [list(self._in_lines(row, detail, left, top)) for detail in choices]
                chips += min(ways, key=lambda way: way[-1].top if way else 0)
            bottom = max(chip.top for chip in chips) - 1 + self._line
            box = QRectF(label.left(), top, self._body.width(), bottom - top)
            placed.append(PlacedRow(row, box, label, tuple(chips)))
            top = box.bottom()
        return BoardLayout(self._columns, tuple(placed))

    def _beside(self, before: PlacedRow, row: Row, detail: Detail) -> list[PlacedRow]:
        """Both rows on one line, or nothing if either has a claimant or they do not fit."""
        if row.claimant or before.row.claimant or before.box.height() > self._line:
            return []
        left, top = before.chips[-1].box.right() + _ROW_GAP, before.box.top()
        label = QRectF(left, top, _label_width(row), self._line)
        chips = tuple(self._in_lines(row, detail, label.right(), top))
        if chips[-1].top > chips[0].top or chips[-1].box.right() > self._body.right():
            return []
        cut = before.box.adjusted(0, 0, left - _ROW_GAP / 2 - before.box.right(), 0)
        box = QRectF(label.topLeft(), before.box.bottomRight())
        return [replace(before, box=cut), PlacedRow(row, box, label, chips)]

    def _in_columns(self, row: Row, top: float) -> Iterator[Chip]:
        for day, column in self._columns.items():
            for place, entry in enumerate(entry for entry in row.entries if entry.day == day):
                yield self._chip(entry, self._cell, column.left(), top + place * self._line)

    def _in_lines(self, row: Row, detail: Detail, start: float, top: float) -> Iterator[Chip]:
        left = start
        for entry in row.entries:
            width = self._chip(entry, detail).box.width()
            if left > start and left + width > self._body.right():
                left, top = start, top + self._line
            yield self._chip(entry, detail, left, top)
            left += width + _GAP + 1


def _label_width(row: Row) -> float:
    return text_width(row.label, NOTE_PIXELS, bold=True) + 5
