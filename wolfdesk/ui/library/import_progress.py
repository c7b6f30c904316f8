"""Shows an import's progress, and lists each file that failed with the reason."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit

from wolfdesk.errors import worded
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, Panel, ProgressBar, column, row
from wolfdesk.ui.library.queries import on_worker_thread

if TYPE_CHECKING:
    from wolfdesk.library.importing import ImportProgress


async def _import(
    paths: Sequence[Path], stop: threading.Event, lobby: Lobby, progress: Callable[[object], None]
) -> None:
    def run(library: Library) -> None:
        # A late import, since loading the reader of every format would delay opening the screen.
        from wolfdesk.library.importing import import_paths

        for step in import_paths(library, paths):
            progress(step)
            if stop.is_set():
                break

    try:
        await on_worker_thread(run, lobby)
    finally:
        stop.set()


class ImportPanel(Panel):
    ended = Signal(object)
    """The ids of the games in the files, whether new or already in the library."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, say = app, app.say
        self._stop: threading.Event | None = None
        self._waiting: list[Path] = []
        self._games: list[GameId] = []
        self._new = self._failed = self._left = 0
        self.status, self.bar = Label(bold=True), ProgressBar(say("library_import.progress"))
        self.button = Button("", self._pressed)
        self.failures = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.failures.setObjectName("library_text")
        self.failures.setAccessibleName(say("library_import.failures"))
        self.failures.setFixedHeight(110)
        column(self, row(self.status, self.button), self.bar, self.failures, margins=(16, 10, 12, 12))
        self.hide()

    def take(self, paths: Sequence[Path]) -> None:
        """Imports files. Files added during an import are queued, and counted in the same summary."""
        self._waiting += paths
        if self._waiting and not self._stop:
            self._games, self._new, self._failed, self._left = [], 0, 0, 0
            self.failures.clear()
            self.failures.hide()
            self._start()

    def _start(self) -> None:
        self.status.setText(self._app.say("library_import.looking"))
        self.button.setText(self._app.say("library_import.stop"))
        self.bar.reset()
        self.bar.show()
        self.show()
        paths, self._waiting, self._stop = self._waiting, [], threading.Event()
        task = self._app.run_task(partial(_import, paths, self._stop))
        task.progressed.connect(self._advance)
        task.ended.connect(self._end)

    def _advance(self, step: "ImportProgress") -> None:
        from wolfdesk.library.importing import Imported, ImportFailed

        self.status.setText(self._app.say("library_import.count", done=step.done, total=step.total))
        self.bar.setMaximum(step.total)
        self.bar.setValue(step.done)
        self._left = step.total - step.done
        if isinstance(step.outcome, ImportFailed):
            self._failed += 1
            self.failures.appendPlainText(worded(step.outcome.reason, self._app.say.language))
            self.failures.show()
        else:
            self._games.append(step.outcome.game)
            self._new += isinstance(step.outcome, Imported)

    def _end(self) -> None:
        if self._waiting:
            self._start()
            return
        self._stop, say = None, self._app.say
        old = len(self._games) - self._new
        counts = {"new": self._new, "old": old, "failed": self._failed, "left": self._left}
        parts = (say(f"library_import.{key}", count=n) for key, n in counts.items() if n or key == "new")
        summary = " · ".join(parts)
        self.status.setText(summary)
        self.button.setText(say("library_import.close"))
        self.bar.hide()
        self.setVisible(bool(self._failed or self._left))
        self._app.announced.emit(summary)
        self.ended.emit(self._games)

    def _pressed(self) -> None:
        if self._stop:
            self._waiting.clear()
            self._stop.set()
        else:
            self.hide()
