"""Model downloads, shared by games, benchmarks, the welcome screen and the Models screen.

A caller looks up what is missing, asks for confirmation with `sizes_text` (unless the user has just pressed
Download), and calls `download`. Cancelling the task stops the download, which resumes next time.
"""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from wolfdesk.inference.machine import amount
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.ui.wording import Wording

Stage = Literal["checking", "downloading", "converting", "testing", "stopping"]
_REPORT_SECONDS = 0.1
_SETTLING_SECONDS = 2
"""A speed that is measured over a shorter time is too rough to show."""


@dataclass(frozen=True)
class ModelProgress:
    """The progress of a download or of other work on a model. `done` and `total` are in bytes."""

    name: str
    stage: Stage
    done: int = 0
    total: int = 0
    speed: float = 0
    """Bytes a second, or 0 until it is known."""

    @property
    def share(self) -> float | None:
        return self.done / self.total if self.total else None

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.speed if self.speed else None

    def worded(self, say: Wording) -> str:
        return say("prepare.progress", name=self.name, done=amount(self.done), size=amount(self.total))


class ByteMeter:
    """A `progress(done, total)` callback that reports a `ModelProgress`, at most ten times a second."""

    def __init__(self, name: str, stage: Stage, report: Callable[[ModelProgress], None]) -> None:
        self._name, self._stage, self._report = name, stage, report
        self._start: tuple[float, int] | None = None
        self._due_time = 0.0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        began, before = self._start = self._start or (now, done)
        if now >= self._due_time or done == total:
            self._due_time = now + _REPORT_SECONDS
            speed = max(0, done - before) / (now - began) if now - began >= _SETTLING_SECONDS else 0
            self._report(ModelProgress(self._name, self._stage, done, total, speed))


def sizes_text(say: Wording, missing: Iterable[Download]) -> str:
    """A line for each download, with its size, for the user to agree to."""
    return "\n".join(say("prepare.size", name=each.entry.name, size=amount(each.size)) for each in missing)


async def download(
    pool: ModelPool, missing: Iterable[Download], report: Callable[[ModelProgress], None]
) -> None:
    """Downloads the models one at a time, and keeps the computer awake meanwhile."""
    with awake():
        for each in missing:
            await pool.download(each, ByteMeter(each.entry.name, "downloading", report))


async def download_if_missing(pool: ModelPool, entry: Entry, report: Callable[[ModelProgress], None]) -> None:
    if missing := await pool.downloads_for([entry]):
        await download(pool, missing, report)
