"""How far a run has got, and how long the rest should take."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class RunProgress:
    done: int
    total: int | None
    """None while a run that is sized by hours cannot yet tell."""
    remaining: float | None
    """Seconds. None until something has been timed."""
    doing: str = ""
    """The names of the models at work."""
    failed: int = 0
    """Those of `done` that failed."""


OnProgress: TypeAlias = Callable[[RunProgress], None]


class ProgressMeter:
    """Times only this sitting's work, so that a resumed run does not look fast."""

    def __init__(
        self,
        listener: OnProgress | None,
        total: int | None,
        done: int = 0,
        clock: Callable[[], float] | None = None,
        earlier: float = 0.0,
    ) -> None:
        self.total, self.done, self.failed = total, done, 0
        self._listener, self._clock = listener, clock or time.monotonic
        self._began, self._before, self._earlier = self._clock(), done, earlier
        self._doing = ""

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    @property
    def spent(self) -> float:
        """With the `earlier` seconds of the run's other sittings."""
        return self._earlier + self.elapsed

    def fitting(self, done: int, hours: float) -> int:
        """How many the whole run holds at its pace so far, of something that it has done so many of."""
        return int(done * hours * 3600 / self.spent)

    @property
    def now(self) -> RunProgress:
        timed = self.done - self._before
        left = None if self.total is None else max(0, self.total - self.done)
        remaining = self.elapsed / timed * left if timed and left is not None else None
        return RunProgress(self.done, self.total, remaining, self._doing, self.failed)

    def begin(self, doing: str) -> None:
        self._doing = doing
        self.advance(0)

    def advance(self, steps: int = 1, *, failed: bool = False) -> None:
        self.done += steps
        self.failed += steps * failed
        if self._listener:
            self._listener(self.now)
