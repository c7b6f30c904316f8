"""One table of a report. Each number is drawn above its interval, and is underlined if it is a link."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from wolfdesk.bench.report import Cell, Figure, ReportTable
from wolfdesk.library.safe_text import one_line
from wolfdesk.ui import theme
from wolfdesk.ui.controls import ENTER
from wolfdesk.ui.drawing import LEFT, RIGHT, plate, width_of, wrap, write

_PAD = 8  # Pixels on each side of a cell's text.
_LINE = 18  # The height of a line of text, in pixels.
_SCROLL_BAR_HEIGHT = 12
_TEXT_WIDTHS = (440, 300, 200, 150, 120)
"""Limits on the width of a text column. The first that lets the table fit is used."""
_HEADING_WIDTHS = (84, 150)  # The least and greatest width of a heading that wraps.


class Grid(QTableWidget):
    evidence_wanted = Signal(object)
    moved = Signal(object)
    """Carries the `QRect`, in the viewport, of the cell that the keyboard focus has moved to."""

    def __init__(self) -> None:
        super().__init__()
        self.table = ReportTable("", "", (), ())
        self._widths: list[float] = []
        self._numeric: list[bool] = []
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setFont(theme.font(12, bold=True))
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(self._open)

    def take(self, table: ReportTable) -> None:
        self.table, columns = table, range(len(table.columns))
        self.setAccessibleName(table.title)
        self.setRowCount(len(table.rows))
        self.setColumnCount(len(columns))
        for place, cells in enumerate(table.rows):
            for column, cell in enumerate(cells):
                # For screen readers.
                text = one_line(cell) if isinstance(cell, str) else f"{cell.text} {cell.interval}".strip()
                self.setItem(place, column, QTableWidgetItem(text))
        self._numeric = [any(isinstance(cells[n], Figure) for cells in table.rows) for n in columns]
        self._widths = [max((_width(cells[n]) for cells in table.rows), default=0) for n in columns]
        self._fit()

    def cell(self, index: QModelIndex | QPersistentModelIndex) -> Cell:
        return self.table.rows[index.row()][index.column()] if index.isValid() else ""

    def _fit(self) -> None:
        font, headings = theme.font(12, bold=True), list(map(one_line, self.table.columns))
        least = [_heading_width(heading, font) for heading in headings]
        widths: list[float] = []
        for most in _TEXT_WIDTHS:
            widths = [max(min(a, most), b) + 2 * _PAD + 2 for a, b in zip(self._widths, least, strict=True)]
            if sum(widths) <= self.width():
                break
        spare = min(60, (self.width() - sum(widths)) / max(1, len(widths)))
        sizes = [int(width + max(0, spare)) for width in widths]
        lines = [wrap(heading, font, size - 2 * _PAD) for heading, size in zip(headings, sizes, strict=True)]
        for column, size in enumerate(sizes):
            item = QTableWidgetItem("\n".join(lines[column]))
            item.setTextAlignment((RIGHT if self._numeric[column] else LEFT) | Qt.AlignmentFlag.AlignBottom)
            self.setHorizontalHeaderItem(column, item)
            self.setColumnWidth(column, size)
        height = max(map(len, lines), default=1) * _LINE + 12
        self.horizontalHeader().setFixedHeight(height)
        for place, cells in enumerate(self.table.rows):
            tallest = max(len(_lines(cell, size - 2 * _PAD)) for cell, size in zip(cells, sizes, strict=True))
            self.setRowHeight(place, max(1, tallest) * _LINE + 10)
            height += self.rowHeight(place)
        self.setFixedHeight(height + 2 + _SCROLL_BAR_HEIGHT * (spare < 0))

    def _open(self, index: QModelIndex) -> None:
        if isinstance(cell := self.cell(index), Figure) and has_evidence(cell):
            self.evidence_wanted.emit(cell.evidence)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        linked = has_evidence(self.cell(self.indexAt(event.position().toPoint())))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if linked else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)
            if event.isAccepted():
                self.moved.emit(self.visualRect(self.currentIndex()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.moved.emit(self.visualRect(self.currentIndex()))


class _Cells(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        cell, box = self._grid.cell(index), QRectF(option.rect)
        painter.save()
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme.RAISED)
        if self._grid.hasFocus() and index == self._grid.currentIndex():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.GOLD)
            plate(painter, box.adjusted(0.5, 1.5, -0.5, -1.5), theme.RAISED, 6)
        lines = _lines(cell, box.width() - 2 * _PAD)
        line = QRectF(
            box.left() + _PAD, box.center().y() - len(lines) * _LINE / 2, box.width() - 2 * _PAD, _LINE
        )
        if isinstance(cell, str):
            for number, text in enumerate(lines):
                write(painter, line.translated(0, number * _LINE), text, theme.font(13), theme.TEXT)
        else:
            font = QFont(theme.font(13, bold=True))
            font.setUnderline(has_evidence(cell))
            write(painter, line, cell.text, font, theme.GOLD if has_evidence(cell) else theme.TEXT, RIGHT)
            write(painter, line.translated(0, _LINE), cell.interval, theme.font(11), theme.MUTED, RIGHT)
        painter.restore()


def has_evidence(cell: Cell) -> bool:
    return isinstance(cell, Figure) and cell.evidence is not None and len(cell.evidence.items) > 0


def _lines(cell: Cell, width: float) -> list[str]:
    if isinstance(cell, str):
        return wrap(one_line(cell), theme.font(13), width)
    return [cell.text, cell.interval] if cell.interval else [cell.text]


def _width(cell: Cell) -> float:
    if isinstance(cell, str):
        return width_of(one_line(cell), theme.font(13)) + 2
    return max(width_of(cell.text, theme.font(13, bold=True)), width_of(cell.interval, theme.font(11)))


def _heading_width(heading: str, font: QFont) -> float:
    """The width that a heading needs. A long one wraps to about three lines."""
    whole = width_of(heading, font) + 2
    least, most = _HEADING_WIDTHS
    return min(whole, most, max(least, whole / 2.4))
