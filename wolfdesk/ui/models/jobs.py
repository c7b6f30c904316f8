"""Downloads, conversions and tests. They run on the game thread, whichever screen is in front."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from wolfdesk.inference.checks.trial import Trial, try_out
from wolfdesk.inference.models import conversion
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.conversion import Conversion
from wolfdesk.keep_awake import awake
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.session.downloads import ByteMeter, ModelProgress, Stage, download, download_if_missing
from wolfdesk.ui.session.game_thread import BackgroundTask, SendProgress, Work


class Jobs(QObject):
    """Runs at most one job for each model, by name."""

    changed = Signal(str)
    downloaded = Signal(str)
    converted = Signal(str)
    """The new model's name."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._app = app
        self._tasks: dict[str, BackgroundTask] = {}
        self.progress: dict[str, ModelProgress] = {}
        self.trials: dict[Entry, Trial] = {}

    def download(self, entry: Entry) -> None:
        async def work(lobby: Lobby, report: SendProgress) -> None:
            await download_if_missing(lobby.pool, entry, report)

        self._start(entry.name, "checking", work, lambda _: self.downloaded.emit(entry.name))

    def convert(self, planned: Conversion) -> None:
        name = planned.source.name

        async def work(lobby: Lobby, report: SendProgress) -> Entry:
            with awake():
                if planned.download:
                    await download(lobby.pool, [planned.download], report)
                report(ModelProgress(name, "converting"))
                return await conversion.convert(planned, ByteMeter(name, "converting", report))

        self._start(name, "checking", work, lambda _: self.converted.emit(planned.name))

    def test(self, entry: Entry) -> None:
        async def work(lobby: Lobby, _: SendProgress) -> Trial:
            return await try_out(lobby.pool, entry, self._app.say.language)

        self.trials.pop(entry, None)
        done = partial(self.trials.__setitem__, entry)
        self._start(entry.name, "testing", work, done, models=not entry.on_server)

    def cancel(self, name: str) -> None:
        if name in self._tasks:
            self._tasks[name].cancel()
            self._advance(name, replace(self.progress[name], stage="stopping"))

    def _start(
        self, name: str, stage: Stage, work: Work, done: Callable[..., None], *, models: bool = False
    ) -> None:
        if name in self._tasks:
            return

        def end() -> None:
            del self._tasks[name], self.progress[name]
            self.changed.emit(name)
            if stage != "testing":
                self._app.catalogue_changed.emit()

        self._tasks[name] = task = self._app.run_task(work, models=models)
        task.progressed.connect(partial(self._advance, name))
        task.done.connect(done)
        task.ended.connect(end)
        self._advance(name, ModelProgress(name, stage))

    def _advance(self, name: str, progress: ModelProgress) -> None:
        self.progress[name] = progress
        self.changed.emit(name)
