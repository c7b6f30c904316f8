"""A list of models. Each row has a name with its source beneath it, followed by a few columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, plate, width_of, write
from wolfdesk.ui.wording import tooltip

_ROW_HEIGHT = 52
_MARGIN = 10
_COLUMNS_SHARE = 0.52  # The least share of the list's width for the columns after the first.


@dataclass(frozen=True)
class ModelRow:
    key: str
    name: str
    source: str
    cells: tuple[tuple[str, QColor], ...]
    tag: str = ""
    share: float | None = None
    """Progress from 0 to 1, drawn as a bar in the last column."""


class _Height(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, _ROW_HEIGHT)


class ModelList(QTreeWidget):
    def __init__(self, name: str, headings: Sequence[str], widths: Sequence[int]) -> None:
        """`widths` are the minimum widths of all columns but the first, which takes the remaining space."""
        super().__init__()
        self.rows: list[ModelRow] = []
        self._widths = widths
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setItemDelegate(_Height(self))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.header()
        header.setFont(theme.font(12, bold=True))
        header.setSectionsMovable(False)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        scale = max(1, _COLUMNS_SHARE * self.width() / sum(self._widths))
        for column, width in enumerate(self._widths, 1):
            self.header().resizeSection(column, round(width * scale))

    @property
    def chosen(self) -> str | None:
        place = self.currentIndex().row()
        return self.rows[place].key if place >= 0 else None

    def fill(self, rows: Sequence[ModelRow], chosen: str | None = None) -> None:
        """Sets the rows and emits no signal. Selects `chosen`, else the previous row, else the first."""
        keys, before = [each.key for each in rows], self.chosen
        with QSignalBlocker(self):
            if keys != [each.key for each in self.rows]:
                self.clear()
                self.addTopLevelItems([QTreeWidgetItem() for _ in rows])
            self.rows = list(rows)
            for place, each in enumerate(rows):
                self._describe(place, each)
            place = next((keys.index(key) for key in (chosen, before) if key in keys), 0)
            if rows and place != self.currentIndex().row():
                self.setCurrentIndex(self.model().index(place, 0))
        self.viewport().update()

    def _describe(self, place: int, row: ModelRow) -> None:
        """Sets a row's text for screen readers, tooltips and type-ahead. `drawRow` paints it."""
        item = self.topLevelItem(place)
        assert item
        texts = [row.name, *(text for text, _ in row.cells)]
        for column, text in enumerate(texts):
            item.setText(column, text)
        item.setToolTip(0, tooltip(f"{row.name}\n{row.source}"))
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, ", ".join(filter(None, (*texts, row.tag))))

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        row, band = self.rows[index.row()], QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == self.currentIndex().row():
            painter.setPen(theme.GOLD if self.hasFocus() else theme.RAISED)
            plate(painter, band.adjusted(0.5, 2.5, -0.5, -1.5), theme.RAISED, 9)
        boxes = [
            QRectF(self.columnViewportPosition(n) + 6, band.top(), self.columnWidth(n) - 12, band.height())
            for n in range(self.columnCount())
        ]
        self._draw_title(painter, boxes[0].adjusted(_MARGIN - 6, 0, 0, 0), row)
        if row.share is not None:
            bar = QRectF(boxes[-1].left(), band.bottom() - 17, boxes[-1].width() - _MARGIN, 5)
            plate(painter, bar, theme.LINE, 2.5)
            plate(painter, bar.adjusted(0, 0, (row.share - 1) * bar.width(), 0), theme.GOLD, 2.5)
            boxes[-1].adjust(0, 0, 0, -12)
        for box, (text, colour) in zip(boxes[1:], row.cells, strict=True):
            write(painter, box, text, theme.font(12), colour)
        painter.restore()

    def _draw_title(self, painter: QPainter, box: QRectF, row: ModelRow) -> None:
        bold, small = theme.font(14, bold=True), theme.font(11, bold=True)
        tag = width_of(row.tag, small) + 14 if row.tag else 0
        line = QRectF(box.left(), box.top() + 7, min(width_of(row.name, bold), box.width() - tag - 8), 21)
        write(painter, line, row.name, bold, theme.TEXT)
        if row.tag:
            pill = QRectF(line.right() + 8, line.top() + 2, tag, 18)
            plate(painter, pill, theme.LAMP, 9)
            write(painter, pill, row.tag, small, theme.INK, CENTRE)
        font = theme.font(11)
        # Elide the middle, since paths and ids usually differ at the end.
        source = QFontMetricsF(font).elidedText(row.source, Qt.TextElideMode.ElideMiddle, box.width() - 2)
        write(painter, QRectF(box.left(), line.bottom(), box.width(), 17), source, font, theme.MUTED)
