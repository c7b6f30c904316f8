"""Errors as values, which can be passed between threads and shown in the window's language."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from wolfdesk.errors import Message, WolfdeskError, worded
from wolfdesk.ui.wording import Wording

_LOG = logging.getLogger(__name__)


class BusyError(Exception):
    """The models are in use by another game or task."""


@dataclass(frozen=True)
class Failure:
    kind: Literal["expected", "unexpected", "busy"]
    message: Message | str = ""
    """The error's message, or the class name of an unexpected exception. A string is shown as it is."""

    def worded(self, say: Wording) -> str:
        return say(f"error.{self.kind}", message=worded(self.message, say.language))


@contextmanager
def caught(report: Callable[[Failure], None]) -> Iterator[None]:
    """Logs any exception in the block, and passes it to `report` instead of raising it."""
    try:
        yield
    except BusyError:
        report(Failure("busy"))
    except WolfdeskError as error:
        _LOG.warning("%s", error)
        report(Failure("expected", error.message))
    except Exception as error:
        _LOG.exception("Unexpected fault")
        report(Failure("unexpected", type(error).__name__))
