"""A check, and what it is given to work with."""

import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from wolfdesk.doctor.findings import DoctorWording, Finding
from wolfdesk.inference.pool import ModelPool


@dataclass(frozen=True)
class CheckContext:
    say: DoctorWording
    scratch: Path
    """The only place where a check may write."""
    progress: Callable[[str], None] = lambda _: None
    pool: ModelPool = field(default_factory=lambda: ModelPool(wired=False))
    """Unwired whatever the user chose, since the checks make concurrent requests."""

    @contextmanager
    def away_from_home(self) -> Iterator[None]:
        """With an empty data folder in place of the user's."""
        before = os.environ.get("WOLFDESK_HOME", "")
        os.environ["WOLFDESK_HOME"] = str(self.scratch / "home")
        try:
            yield
        finally:
            os.environ["WOLFDESK_HOME"] = before


Examine: TypeAlias = Callable[[CheckContext], Awaitable[Finding] | Finding]


@dataclass(frozen=True)
class Check:
    name: str
    examine: Examine
    """It is sent to another process, so it must pickle."""
    advice: str = "reinstall"
    """The key of what to do if it raises, crashes or hangs."""
    patience: float = 300
    """The seconds that it may go without a word."""
