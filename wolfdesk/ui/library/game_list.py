"""The list of games. It knows every id, and fetches a page of rows when one of them comes into sight."""

from collections.abc import Sequence
from typing import TypeAlias

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from wolfdesk.library.store import GameId
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import ENTER
from wolfdesk.ui.drawing import CENTRE, RIGHT, plate, width_of, write
from wolfdesk.ui.library import captions, queries
from wolfdesk.ui.library.queries import GameRow, LatestQuery

Index: TypeAlias = QModelIndex | QPersistentModelIndex
PAGE = 30
_ROW = 60
_TOP = QModelIndex()


class GameListModel(QAbstractListModel):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.say = app.say
        self.ids: Sequence[GameId] = ()
        self._text = ""
        self._rows: dict[GameId, GameRow | None] = {}
        self._clerk = LatestQuery(app, self)
        self._fetching = False

    def take(self, ids: Sequence[GameId], text: str, first_rows: dict[GameId, GameRow]) -> None:
        self._clerk.forget()
        self.beginResetModel()
        self.ids, self._text, self._rows, self._fetching = ids, text, dict(first_rows), False
        self.endResetModel()

    def row(self, number: int) -> GameRow | None:
        """One page is fetched at a time, so a drag of the scroll bar queues no work for rows long past."""
        if self.ids[number] not in self._rows and not self._fetching:
            self._fetching = True
            page, text = self.ids[number - number % PAGE :][:PAGE], self._text
            self._clerk.ask(
                lambda library: dict.fromkeys(page) | queries.rows(library, page, text), self._fill
            )
        return self._rows.get(self.ids[number])

    def _fill(self, rows: dict[GameId, GameRow | None]) -> None:
        self._rows |= rows
        self._fetching = False
        self.dataChanged.emit(self.index(0), self.index(len(self.ids) - 1))

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole or not (row := self.row(index.row())):
            return None
        say, summary = self.say, row.summary
        parts = (
            say("library.game", game=summary.game),
            say.village(summary.village),
            captions.outcome(say, summary),
        )
        detail = row.hit.snippet if row.hit else captions.holders(say, summary)
        return ", ".join((*parts, captions.facts(say, summary), detail, captions.added(summary)))


def draw_choice(painter: QPainter, option: QStyleOptionViewItem) -> QRectF:
    """The ground of an item in either list. Gives the room that is left for its words."""
    box = QRectF(option.rect).adjusted(1, 2, -1, -2)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(
        QPen(theme.GOLD, 1) if option.state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen
    )
    chosen, under = (
        bool(option.state & flag)
        for flag in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_MouseOver)
    )
    plate(painter, box, theme.faded(theme.RAISED, 1 if chosen else 0.4 * under), 8)
    painter.setPen(Qt.PenStyle.NoPen)
    return box.adjusted(10, 6, -10, -5)


class _Card(QStyledItemDelegate):
    def __init__(self, games: GameListModel) -> None:
        super().__init__(games)
        self._games = games

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        box = draw_choice(painter, option)
        number = f"#{self._games.ids[index.row()]}"
        write(painter, QRectF(box.left(), box.top(), 56, 22), number, theme.font(12), theme.MUTED)
        if row := self._games.row(index.row()):
            self._draw(painter, box.adjusted(56, 0, 0, 0), row)
        painter.restore()

    def _draw(self, painter: QPainter, box: QRectF, row: GameRow) -> None:
        say, summary = self._games.say, row.summary
        small, bold, large = theme.font(12), theme.font(12, bold=True), theme.font(14, bold=True)
        outcome, colour = captions.outcome(say, summary), captions.outcome_colour(summary)
        width = width_of(outcome, bold) + 20
        badge = QRectF(box.right() - width, box.top() + 1, width, 21)
        plate(painter, badge, theme.faded(colour, 0.14), 10.5)
        write(painter, badge, outcome, bold, colour, CENTRE)
        top = QRectF(box.left(), box.top(), box.width() - width - 12, 22)
        village = say.village(summary.village)
        taken = min(width_of(village, large), top.width() / 2)
        write(painter, QRectF(top.left(), top.top(), taken, 22), village, large, theme.TEXT)
        write(painter, top.adjusted(taken + 10, 0, 0, 0), captions.facts(say, summary), small, theme.MUTED)
        foot = QRectF(box.left(), box.top() + 25, box.width(), captions.SNIPPET_LINE)
        write(painter, foot, added := captions.added(summary), small, theme.MUTED, RIGHT)
        foot.adjust(0, 0, -width_of(added, small) - 12, 0)
        if row.hit:
            captions.draw_snippet(painter, foot, row.hit)
        else:
            write(painter, foot, captions.holders(say, summary), small, theme.SILVER)


class GameList(QTableView):
    """A table of one column: a list view would lay out all of 10,000 rows."""

    chose = Signal()
    opened = Signal()
    struck = Signal()
    """The Delete key."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.games = GameListModel(app)
        self.setModel(self.games)
        self.setItemDelegate(_Card(self.games))
        self.setAccessibleName(app.say("library.list"))
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(_ROW)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.selectionModel().selectionChanged.connect(self.chose)
        self.doubleClicked.connect(self.opened)

    @property
    def chosen(self) -> list[GameId]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        return [game for part in parts for game in self.games.ids[part.top() : part.bottom() + 1]]

    def choose(self, games: Sequence[GameId], otherwise: int) -> None:
        """Those of the games that are listed, or else the row nearest to that one."""
        ids, wanted = self.games.ids, set(games)
        numbers = {number for number, game in enumerate(ids) if game in wanted}
        numbers = numbers or {max(0, min(otherwise, len(ids) - 1))}
        selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
        firsts, lasts = (sorted(n for n in numbers if n + step not in numbers) for step in (-1, 1))
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self.games.index(first), self.games.index(last))
        self.selectionModel().setCurrentIndex(self.games.index(firsts[0]), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.struck.emit()
        else:
            super().keyPressEvent(event)
