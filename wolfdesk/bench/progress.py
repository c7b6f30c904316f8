"""How far a run has got, and how long the rest should take."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.errors import Message


@dataclass(frozen=True)
class RunProgress:
    done: int
    total: int | None
    """The total number of steps. None until a run that is limited by hours has an estimate."""
    remaining: float | None
    """The seconds left. None until a step has been timed."""
    doing: str = ""
    """The names of the models at work."""
    failed: int = 0
    """The steps among `done` that failed."""
    notice: Message | None = None
    """The last thing that the run has announced."""


OnProgress: TypeAlias = Callable[[RunProgress], None]


class ProgressMeter:
    """Counts steps and notifies a listener. The time left is estimated from this session's steps only."""

    def __init__(self, listener: OnProgress | None, clock: Callable[[], float] | None = None) -> None:
        self.total: int | None = None
        self._notice: Message | None = None
        self.failed, self._doing = 0, ""
        self._listener, self._clock = listener, clock or time.monotonic
        self.start(0)

    def start(self, done: int, earlier: float = 0.0) -> None:
        """Starts timing from `done` steps, which took `earlier` seconds in other sessions."""
        self.done = self._done_at_start = done
        self._began, self._earlier_seconds = self._clock(), earlier

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    @property
    def spent(self) -> float:
        """The seconds of this session and of the earlier ones."""
        return self._earlier_seconds + self.elapsed

    def fitting(self, done: int, hours: float) -> int:
        """How many items can be done in `hours` in total, given that `done` took the time spent so far."""
        return int(done * hours * 3600 / self.spent)

    @property
    def now(self) -> RunProgress:
        timed = self.done - self._done_at_start
        left = None if self.total is None else max(0, self.total - self.done)
        remaining = self.elapsed / timed * left if timed and left is not None else None
        return RunProgress(self.done, self.total, remaining, self._doing, self.failed, self._notice)

    def begin(self, doing: str) -> None:
        self._doing = doing
        self.advance(0)

    def announce(self, notice: Message) -> None:
        self._notice = notice
        self.advance(0)

    def advance(self, steps: int = 1, *, failed: bool = False) -> None:
        self.done += steps
        self.failed += steps * failed
        if self._listener:
            self._listener(self.now)
