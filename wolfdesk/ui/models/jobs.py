"""Downloads, conversions and tests. They run on the game thread, whichever screen is in front."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from wolfdesk.inference.checks.trial import Trial, try_out
from wolfdesk.inference.models import conversion
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.conversion import Conversion
from wolfdesk.keep_awake import awake
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.session.game_thread import BackgroundTask, Work

Stage = Literal["checking", "downloading", "converting", "testing", "stopping"]
Tell = Callable[[object], None]
_REPORT_SECONDS = 0.1
_SETTLING_SECONDS = 2
"""A speed taken over less is too rough to show."""


@dataclass(frozen=True)
class JobProgress:
    stage: Stage
    done: int = 0
    total: int = 0
    speed: float = 0
    """Bytes a second. 0 until it is known."""

    @property
    def share(self) -> float:
        return self.done / self.total if self.total else 0


class _Meter:
    """Passes on a stage's progress, ten times a second at most."""

    def __init__(self, stage: Stage, tell: Tell) -> None:
        self._stage, self._tell = stage, tell
        self._start: tuple[float, int] | None = None
        self._due = 0.0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        began, before = self._start = self._start or (now, done)
        if now >= self._due or done == total:
            self._due = now + _REPORT_SECONDS
            speed = max(0, done - before) / (now - began) if now - began >= _SETTLING_SECONDS else 0
            self._tell(JobProgress(self._stage, done, total, speed))


class Jobs(QObject):
    """One at a time for each name."""

    changed = Signal(str)
    converted = Signal(str)
    """The new model's name."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._app = app
        self._tasks: dict[str, BackgroundTask] = {}
        self.progress: dict[str, JobProgress] = {}
        self.trials: dict[Entry, Trial] = {}

    def download(self, entry: Entry) -> None:
        async def work(lobby: Lobby, tell: Tell) -> None:
            with awake():
                if missing := await lobby.pool.missing(entry):
                    await lobby.pool.download(missing, _Meter("downloading", tell))

        def done(_: object) -> None:
            self._app.announced.emit(self._app.say("models_news.downloaded", name=entry.name))

        self._start(entry.name, "checking", work, done)

    def convert(self, planned: Conversion) -> None:
        async def work(lobby: Lobby, tell: Tell) -> Entry:
            with awake():
                if planned.download:
                    await lobby.pool.download(planned.download, _Meter("downloading", tell))
                tell(JobProgress("converting"))
                return await conversion.convert(planned, _Meter("converting", tell))

        def done(_: object) -> None:
            self._app.announced.emit(self._app.say("models_news.converted", name=planned.name))
            self.converted.emit(planned.name)

        self._start(planned.source.name, "checking", work, done)

    def test(self, entry: Entry) -> None:
        async def work(lobby: Lobby, _: Tell) -> Trial:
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
        self._advance(name, JobProgress(stage))

    def _advance(self, name: str, progress: JobProgress) -> None:
        self.progress[name] = progress
        self.changed.emit(name)
