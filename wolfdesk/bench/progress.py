"""How far a run has got, and how long the rest should take."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class RunProgress:
    done: int
    total: int | None
    """The steps in all. None while a run that is sized by hours has no estimate."""
    remaining: float | None
    """The seconds left. None until a step has been timed."""
    doing: str = ""
    """The names of the models at work."""
    failed: int = 0
    """The steps among `done` that failed."""


OnProgress: TypeAlias = Callable[[RunProgress], None]


class ProgressMeter:
    """Counts steps and tells a listener. It times only this session, so a resumed run does not look fast."""

    def __init__(
        self,
        listener: OnProgress | None,
        total: int | None,
        done: int = 0,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self.total, self.failed, self._doing = total, 0, ""
        self._listener, self._clock = listener, clock or time.monotonic
        self.start(done)

    def start(self, done: int, earlier: float = 0.0) -> None:
        """Starts timing from `done` steps, which took `earlier` seconds in other sessions."""
        self.done = self._before = done
        self._began, self._earlier = self._clock(), earlier

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    @property
    def spent(self) -> float:
        """The seconds of this session and of the earlier ones."""
        return self._earlier + self.elapsed

    def fitting(self, done: int, hours: float) -> int:
        """How many items fit in `hours` in all, if the time spent so far has done `done` of them."""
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
