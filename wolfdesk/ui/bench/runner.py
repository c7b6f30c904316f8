"""The queue of benchmark runs. They run one at a time, whichever screen is in front."""

import asyncio
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Signal

from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.progress import RunProgress
from wolfdesk.bench.report import Report, save
from wolfdesk.bench.runs import Run
from wolfdesk.game.view import Language
from wolfdesk.inference.pool import Download
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.session.downloads import ModelProgress, download
from wolfdesk.ui.session.game_thread import BackgroundTask, SendProgress

Step = Literal["checking", "asking", "waiting", "downloading", "running", "stopping"]
_REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class QueuedRun:
    run: Run
    step: Step
    downloads: tuple[Download, ...] = ()
    progress: RunProgress | None = None
    """Counted in bytes while the run is downloading."""

    @property
    def share(self) -> float | None:
        now = self.progress
        return min(1, now.done / now.total) if now and now.total else None


class Runner(QObject):
    changed = Signal()
    ended = Signal(int)

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._app = app
        self.jobs: dict[int, QueuedRun] = {}
        self._tasks: dict[int, BackgroundTask] = {}
        self._running_id: int | None = None

    def start(self, run: Run) -> None:
        """Queues a run. If anything has to be downloaded, the run waits for `agree`."""

        async def check(lobby: Lobby, _: SendProgress) -> list[Download]:
            return await kind_of(run).downloads(run, lobby.pool)

        def checked(downloads: list[Download]) -> None:
            self._put(QueuedRun(run, "asking" if downloads else "waiting", tuple(downloads)))

        if run.id not in self.jobs:
            self._put(QueuedRun(run, "checking"))
            self._watch(run, self._app.run_task(check)).done.connect(checked)

    def agree(self, run: Run) -> None:
        if (job := self.jobs.get(run.id)) and job.step == "asking":
            self._put(replace(job, step="waiting"))
            self._take_next()

    def stop(self, run: Run) -> None:
        if run.id in self._tasks:
            self._tasks[run.id].cancel()
            self._put(replace(self.jobs[run.id], step="stopping"))
        elif run.id in self.jobs:
            self._drop(run)

    def _take_next(self) -> None:
        ready = (job for job in self.jobs.values() if job.step == "waiting" and job.run.id not in self._tasks)
        if self._running_id is None and (job := next(ready, None)):
            self._running_id = job.run.id
            self._put(replace(job, step="downloading" if job.downloads else "running"))
            work = partial(_execute, job, self._app.say.language)
            task = self._watch(job.run, self._app.run_task(work, models=True))
            task.progressed.connect(self._put)
            task.done.connect(partial(self._announce, job.run))
            if job.downloads:
                task.ended.connect(self._app.catalogue_changed)

    def _watch(self, run: Run, task: BackgroundTask) -> BackgroundTask:
        def end() -> None:
            del self._tasks[run.id]
            if self._running_id == run.id:
                self._running_id = None
            if self.jobs[run.id].step not in ("asking", "waiting"):
                self._drop(run)
            self._take_next()

        self._tasks[run.id] = task
        task.ended.connect(end)
        return task

    def _announce(self, run: Run, report: Report) -> None:
        key = "bench_news.incomplete" if report.has_failures else "bench_news.finished"
        self._app.announced.emit(self._app.say(key, run=run.id))

    def _put(self, job: QueuedRun) -> None:
        self.jobs[job.run.id] = job
        self.changed.emit()

    def _drop(self, run: Run) -> None:
        del self.jobs[run.id]
        self.ended.emit(run.id)


async def _execute(job: QueuedRun, language: Language, lobby: Lobby, send: SendProgress) -> Report:
    """Downloads what the run needs, finishes the run, and saves its report."""
    due_time, doing = 0.0, ""

    def downloading(now: ModelProgress) -> None:
        progress = RunProgress(now.done, now.total, now.seconds_left, now.name)
        send(replace(job, step="downloading", progress=progress))

    def running(now: RunProgress) -> None:
        # Throttled, since bots finish games very quickly. A change of activity is always reported.
        nonlocal due_time, doing
        if time.monotonic() >= due_time or now.doing != doing:
            due_time, doing = time.monotonic() + _REPORT_SECONDS, now.doing
            send(replace(job, step="running", progress=now))

    await download(lobby.pool, job.downloads, downloading)
    send(replace(job, step="running"))
    await kind_of(job.run).resume(job.run, lobby.pool, running)
    report = await asyncio.to_thread(kind_of(job.run).report, job.run, language)
    await asyncio.to_thread(save, report, job.run.report_file)
    return report
