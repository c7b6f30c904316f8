"""The Library tab: the list of games, its search and filters, and the commands on the chosen games."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from wolfdesk.errors import Message, worded
from wolfdesk.library.search import LONGEST_QUERY
from wolfdesk.library.store import KEPT, GameId, Library, Query
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.controls import Button, FooterLabel, Label, Panel, column, row, set_row
from wolfdesk.ui.error_dialog import tell
from wolfdesk.ui.library import queries
from wolfdesk.ui.library.filters import Filters
from wolfdesk.ui.library.game_list import PAGE, GameList
from wolfdesk.ui.library.game_panel import GamePanel
from wolfdesk.ui.library.import_progress import ImportPanel
from wolfdesk.ui.library.queries import GameDetails, GameRow, LatestQuery, run_query

_SEARCH_DELAY_MILLISECONDS = 200


class LibraryScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._say = say = app.say
        self.shown: Query | None = None
        """The query whose results are in the list. None before the first results, and after a failure."""
        self._deletions: list[list[GameId]] = []
        self._wanted: Sequence[GameId] = ()
        """The games to select when the list is next filled."""
        self._lister, self._reader, self._facet_reader = (LatestQuery(app, self) for _ in range(3))
        self._command_reader = LatestQuery(app, self)
        """Separate from `_reader`, so that refreshing the list does not cancel a command."""
        self._search_delay = QTimer(self, singleShot=True, interval=_SEARCH_DELAY_MILLISECONDS)
        self.words = QLineEdit(
            placeholderText=say("library.search"), maxLength=LONGEST_QUERY, clearButtonEnabled=True
        )
        self.words.setAccessibleName(say("library.search"))
        self.filters, self.list, self.import_panel = Filters(say), GameList(app), ImportPanel(app)
        self.commands = self._commands()
        self.details = GamePanel(say, self.commands)
        self.count = FooterLabel()
        self.undo_button = Button(say("library_do.undo"), self.undo, "chip")
        self.empty_title, self.empty_advice = Label("", 17, bold=True), Label("", 13, theme.MUTED)
        self.empty_button = Button("", self._leave_empty_page, "primary")
        self._lay_out()
        self._connect()
        self._offer_commands()

    def enter(self) -> None:
        self.list.setFocus()
        self._refresh()

    def search(self) -> None:
        self.words.setFocus()
        self.words.selectAll()

    def undo(self) -> None:
        if self._deletions:
            self._restore(self._deletions.pop())

    def import_files(self, paths: Sequence[Path]) -> None:
        self.import_panel.take(paths)

    def choose_files(self, *, folder: bool = False) -> None:
        from wolfdesk.library.importing import SUFFIXES

        self.app.screen_wanted.emit("library")
        kinds = f"{self._say('library_import.kinds')} ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        dialog = QFileDialog(self, self._say("library_import.title"), "", "" if folder else kinds)
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFiles)
        dialog.filesSelected.connect(lambda names: self.import_files([Path(name) for name in names]))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _commands(self) -> dict[str, QAction]:
        app = self.app

        def with_game(do: Callable[[GameDetails], object]) -> Callable[[], object]:
            return partial(self._read, do)

        handlers = {
            "replay": with_game(lambda game: app.replay_wanted.emit(game.moment())),
            "resume": with_game(lambda game: app.play_wanted.emit(game.summary.game)),
            "review": with_game(lambda game: app.replay_wanted.emit(game.reviewed())),
            "article": with_game(lambda game: app.article_wanted.emit(game.moment())),
            "branch": with_game(lambda game: app.branch_wanted.emit(game.moment(0))),
            "export": with_game(lambda game: app.export_wanted.emit(game.moment())),
            "copy": with_game(partial(self._copy, "md")),
            "zenn": with_game(partial(self._copy, "zenn")),
            "restore": lambda: self._restore(self.list.chosen),
            "erase": self._ask_to_erase,
            "delete": self._delete,
        }
        commands = {name: QAction(self._say(f"library_do.{name}"), self) for name in handlers}
        for name, action in commands.items():
            action.triggered.connect(lambda *_, handler=handlers[name]: handler())
            self.list.addAction(action)
        commands["export"].setShortcut("Ctrl+E")
        commands["branch"].setShortcut("Ctrl+B")
        return commands

    def _lay_out(self) -> None:
        say = self._say
        self.words.setFixedWidth(270)
        self.import_button = Button(say("library_do.import"), self.choose_files)
        folder = Button(say("library_do.folder"), partial(self.choose_files, folder=True))
        set_row(self.toolbar, None, self.words, self.import_button, folder)
        set_row(self.footer, self.count)
        self._empty = QWidget()
        middle = QVBoxLayout(self._empty)
        middle.setSpacing(10)
        middle.addStretch(2)
        for label in (self.empty_title, self.empty_advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            middle.addWidget(label)
        middle.addLayout(row(None, self.empty_button, None))
        middle.addStretch(3)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.list)
        self._pages.addWidget(self._empty)
        self.undone, self._undo_bar = Label("", 12, theme.MUTED), QWidget()
        self._undo_bar.setLayout(row(self.undone, self.undo_button))
        self._undo_bar.hide()
        listing = column(panel := Panel(), self.filters, self._pages, self._undo_bar, margins=(12, 6, 12, 8))
        listing.setStretchFactor(self._pages, 1)
        left = QVBoxLayout()
        left.addWidget(self.import_panel)
        left.addWidget(panel, 1)
        self.details.setMinimumWidth(380)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(theme.GAP)
        whole.addLayout(left, 66)
        whole.addWidget(self.details, 34)

    def _connect(self) -> None:
        self.words.textChanged.connect(lambda: self._search_delay.start())
        self.words.returnPressed.connect(self.list.setFocus)
        self._search_delay.timeout.connect(self._refresh)
        self.filters.changed.connect(self._refresh)
        self.app.library_changed.connect(self._refresh)
        self.list.selection_changed.connect(self._read)
        self.list.opened.connect(self._open)
        self.list.delete_pressed.connect(self.commands["delete"].trigger)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.details.hits.picked.connect(self._open)
        self.import_panel.ended.connect(self._reveal)

    def _refresh(self) -> None:
        if not self.isVisibleTo(self.app.window):
            return
        query = self.filters.query(self.words.text())

        def listed(library: Library) -> tuple[list[GameId], dict[GameId, GameRow]]:
            games = library.matching(query)
            return games, queries.rows(library, games[:PAGE], query.text)

        if query != self.shown:
            self.count.setText(self._say("library.looking"))
        task = self._lister.ask(listed, lambda found: self._show(query, *found))
        task.failed.connect(lambda failure: self._show_failure(failure.worded(self._say)))

    def _show(self, query: Query, games: list[GameId], rows: dict[GameId, GameRow]) -> None:
        same, self.shown = query == self.shown, query
        chosen, number = (self.list.chosen, self.list.currentIndex().row()) if same else ([], 0)
        bar = self.list.verticalScrollBar()
        scrolled = bar.value() * same
        with QSignalBlocker(self.list):
            self.list.games.take(games, query.text, rows)
            self.list.doItemsLayout()
            bar.setValue(scrolled)
            self.list.setAutoScroll(bool(self._wanted))
            if games:
                self.list.choose(self._wanted or chosen, number)
            self.list.setAutoScroll(True)
        self._wanted = ()
        self.count.setText(self._say("library.one" if len(games) == 1 else "library.count", count=len(games)))
        why = "none" if query == Query() else "bin" if query == Query(deleted=True) else "match"
        self.empty_title.setText(self._say(f"library_empty.{why}"))
        self.empty_advice.setText(self._say(f"library_empty.{why}_advice", days=KEPT.days))
        self.empty_button.setText(self._say("library_do.play" if why == "none" else "library_do.clear"))
        self._pages.setCurrentWidget(self.list if games else self._empty)
        self.details.setVisible(bool(games))
        self._read()
        self._facet_reader.ask(Library.facets, self.filters.offer)

    def _show_failure(self, message: str) -> None:
        self.shown = None
        self.count.clear()
        self.empty_title.setText(self._say("library_empty.trouble"))
        self.empty_advice.setText(message)
        self.empty_button.setText(self._say("library_do.retry"))
        self._pages.setCurrentWidget(self._empty)
        self.details.hide()

    def _leave_empty_page(self) -> None:
        if self.shown == Query():
            self.app.screen_wanted.emit("table")
        else:
            self._clear()
            self._refresh()

    def _clear(self) -> None:
        self.filters.clear()
        self.words.clear()
        self._search_delay.stop()

    def _reveal(self, games: Sequence[GameId]) -> None:
        if games:
            self._clear()
            self._wanted = [max(games)]
        self.app.library_changed.emit()

    def _read(self, then: Callable[[GameDetails], object] | None = None) -> None:
        """Reloads the selected game, since the panel may be stale, and passes it to `then`."""
        chosen, text = self.list.chosen, self.shown.text if self.shown else ""

        def show(found: GameDetails | Message) -> None:
            # A command's answer can arrive after another game has been chosen.
            if chosen == self.list.chosen:
                if isinstance(found, GameDetails):
                    self.details.show_game(found)
                else:
                    title = self._say("library.game", game=chosen[0])
                    self.details.show_message(title, worded(found, self._say.language))
                self._offer_commands()
            if then and isinstance(found, GameDetails):
                then(found)

        if len(chosen) == 1:
            reader = self._command_reader if then else self._reader
            reader.ask(lambda library: queries.details(library, chosen[0], text), show)
        else:
            self._reader.cancel()
            title = self._say("library.chosen", count=len(chosen))
            self.details.show_message(title, self._say("library.choose"))
            self._offer_commands()

    def _offer_commands(self) -> None:
        game, chosen = self.details.game, bool(self.list.chosen)
        deleted = bool(self.shown and self.shown.deleted)
        usable = dict.fromkeys(self.commands, game is not None) | {
            "resume": bool(game and game.resumable),
            "review": bool(game and game.reviewable),
            "article": bool(game and game.reviewable),
            "branch": bool(game and game.branchable),
            "delete": chosen and not deleted,
            "restore": chosen and deleted,
            "erase": chosen and deleted,
        }
        for name, action in self.commands.items():
            action.setEnabled(usable[name])
        self.details.update_buttons()

    def _open(self, hit: int = 0) -> None:
        def replay(game: GameDetails) -> None:
            self.app.replay_wanted.emit(game.moment(game.hits[hit].at if game.hits[hit:] else None))

        self._read(replay)

    def _copy(self, format: str, game: GameDetails) -> None:
        def copied(data: bytes) -> None:
            QApplication.clipboard().setText(data.decode())
            viewer = game.view.viewer
            view = self._say(f"library_view.{'own' if isinstance(viewer, int) else viewer}")
            self.app.announced.emit(self._say("library.copied", game=game.summary.game, view=view))

        def write(_: Library) -> bytes:
            # A late import, since loading jinja2 would delay opening the screen.
            from wolfdesk.library.exports import export

            return export(game.view, format, thoughts=thoughts)

        thoughts = self.app.exports_thoughts

        run_query(self.app, write, copied)

    def _delete(self) -> None:
        games = self.list.chosen

        def deleted(_: None) -> None:
            if games not in self._deletions[-1:]:
                self._deletions.append(games)
            self._changed()

        run_query(self.app, lambda library: library.delete(games), deleted)

    def _restore(self, games: Sequence[GameId]) -> None:
        self._wanted = games
        run_query(self.app, lambda library: library.restore(games), lambda _: self._forget(games))

    def _ask_to_erase(self) -> None:
        games = self.list.chosen
        box = tell(self.app, self._say("library.erase", count=len(games)), QMessageBox.Icon.Warning)
        keep = box.escapeButton()
        keep.setText(self._say("library_do.cancel"))
        erase = box.addButton(self._say("library_do.erase_now"), QMessageBox.ButtonRole.DestructiveRole)
        erase.clicked.connect(
            lambda: run_query(self.app, lambda library: library.erase(games), lambda _: self._forget(games))
        )
        box.open()

    def _forget(self, games: Sequence[GameId]) -> None:
        """Removes restored or erased games from the deletions that can be undone."""
        gone = set(games)
        left = ([game for game in deletion if game not in gone] for deletion in self._deletions)
        self._deletions = [deletion for deletion in left if deletion]
        self._changed()

    def _changed(self) -> None:
        self._undo_bar.setVisible(bool(self._deletions))
        for last in self._deletions[-1:]:
            key = "library.deleted" if len(last) == 1 else "library.deleted_many"
            self.undone.setText(self._say(key, game=last[0], count=len(last)))
        self.app.library_changed.emit()
