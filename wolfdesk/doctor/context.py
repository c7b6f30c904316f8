"""A check, and the context that it runs in."""

import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wolfdesk.doctor.findings import DoctorWording, Finding
from wolfdesk.inference.pool import ModelPool


@dataclass(frozen=True)
class CheckContext:
    say: DoctorWording
    scratch: Path
    """The only place where a check may write."""
    progress: Callable[[str], None] = lambda _: None
    pool: ModelPool = field(default_factory=lambda: ModelPool(wired=False))
    """A pool that never wires memory, whatever the user chose, since checks make concurrent requests."""

    @contextmanager
    def empty_data_folder(self) -> Iterator[None]:
        """Use an empty data folder in place of the user's."""
        before = os.environ.get("WOLFDESK_HOME", "")
        os.environ["WOLFDESK_HOME"] = str(self.scratch / "home")
        try:
            yield
        finally:
            os.environ["WOLFDESK_HOME"] = before


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[CheckContext], Awaitable[Finding] | Finding]
    """The check's function. It is sent to another process, so it must pickle."""
    advice: str = "reinstall"
    """The key of the advice to show if the check raises, crashes or hangs."""
    timeout: float = 300
    """The seconds that the check may run without reporting progress."""
