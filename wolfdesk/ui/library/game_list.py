"""The list of games. It holds every id, but fetches a page of rows only when one becomes visible."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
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
PAGE = 30  # Rows per fetch.
_ROW_HEIGHT = 60
_ROOT = QModelIndex()


class GameListModel(QAbstractListModel):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.say = app.say
        self.ids: Sequence[GameId] = ()
        self._text = ""
        self._rows: dict[GameId, GameRow | None] = {}
        self._query = LatestQuery(app, self)
        self._fetching = False

    def take(self, ids: Sequence[GameId], text: str, first_rows: dict[GameId, GameRow]) -> None:
        self._query.cancel()
        self.beginResetModel()
        self.ids, self._text, self._rows, self._fetching = ids, text, dict(first_rows), False
        self.endResetModel()

    def row(self, number: int) -> GameRow | None:
        """The row, or None until it is fetched. Only one fetch runs at a time, so scrolling queues none."""
        if self.ids[number] not in self._rows and not self._fetching:
            self._fetching = True
            page, text = self.ids[number - number % PAGE :][:PAGE], self._text
            self._query.ask(
                lambda library: dict.fromkeys(page) | queries.rows(library, page, text), self._fill
            )
        return self._rows.get(self.ids[number])

    def _fill(self, rows: dict[GameId, GameRow | None]) -> None:
        self._rows |= rows
        self._fetching = False
        self.dataChanged.emit(self.index(0), self.index(len(self.ids) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole or not (row := self.row(index.row())):
            return None
        say, summary = self.say, row.summary
        title = (say("library.game", game=summary.game), say.village(summary.village))
        facts = (captions.outcome(say, summary), captions.facts(say, summary))
        detail = row.hit.snippet if row.hit else captions.holders(say, summary)
        return ", ".join((*title, *facts, detail, captions.added(summary)))


class RowDelegate(QStyledItemDelegate):
    """Draws a row's background, and then calls `draw` with the row's inner rectangle and its index."""

    def __init__(self, parent: QObject, draw: Callable[[QPainter, QRectF, int], None]) -> None:
        super().__init__(parent)
        self._draw = draw

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, state, flag = QRectF(option.rect).adjusted(1, 2, -1, -2), option.state, QStyle.StateFlag
        strength = 1 if state & flag.State_Selected else 0.4 if state & flag.State_MouseOver else 0
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.GOLD, 1) if state & flag.State_HasFocus else Qt.PenStyle.NoPen)
        plate(painter, box, theme.faded(theme.RAISED, strength), 8)
        painter.setPen(Qt.PenStyle.NoPen)
        self._draw(painter, box.adjusted(10, 6, -10, -5), index.row())
        painter.restore()


def _draw_game(games: GameListModel, painter: QPainter, box: QRectF, number: int) -> None:
    small, bold, large = theme.font(12), theme.font(12, bold=True), theme.font(14, bold=True)
    write(painter, QRectF(box.left(), box.top(), 56, 22), f"#{games.ids[number]}", small, theme.MUTED)
    if not (row := games.row(number)):
        return
    say, summary, box = games.say, row.summary, box.adjusted(56, 0, 0, 0)
    outcome, colour = captions.outcome(say, summary), captions.outcome_colour(summary)
    width = width_of(outcome, bold) + 20
    badge = QRectF(box.right() - width, box.top() + 1, width, 21)
    plate(painter, badge, theme.faded(colour, 0.14), 10.5)
    write(painter, badge, outcome, bold, colour, CENTRE)
    top = QRectF(box.left(), box.top(), box.width() - width - 12, 22)
    village = say.village(summary.village)
    name_width = min(width_of(village, large), top.width() / 2)
    write(painter, QRectF(top.left(), top.top(), name_width, 22), village, large, theme.TEXT)
    write(painter, top.adjusted(name_width + 10, 0, 0, 0), captions.facts(say, summary), small, theme.MUTED)
    foot = QRectF(box.left(), box.top() + 25, box.width(), captions.SNIPPET_LINE)
    write(painter, foot, added := captions.added(summary), small, theme.MUTED, RIGHT)
    foot.adjust(0, 0, -width_of(added, small) - 12, 0)
    if row.hit:
        captions.draw_snippet(painter, foot, row.hit)
    else:
        write(painter, foot, captions.holders(say, summary), small, theme.SILVER)


class GameList(QTableView):
    """The games as a one-column table, since a `QListView` would lay out every row of a large library."""

    selection_changed = Signal()
    opened = Signal()
    delete_pressed = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.games = GameListModel(app)
        self.setModel(self.games)
        self.setItemDelegate(RowDelegate(self, partial(_draw_game, self.games)))
        self.setAccessibleName(app.say("library.list"))
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.doubleClicked.connect(self.opened)

    @property
    def chosen(self) -> list[GameId]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        return [game for part in parts for game in self.games.ids[part.top() : part.bottom() + 1]]

    def choose(self, games: Sequence[GameId], otherwise: int) -> None:
        """Selects those of `games` that are listed, or else the row nearest to row `otherwise`."""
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
        """Does nothing, since Qt's search would fetch every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)
