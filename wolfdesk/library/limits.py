"""What every imported game must keep within, so that it can be exported and imported again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import MEGABYTE, fold
from wolfdesk.game.holder import Holder
from wolfdesk.game.view import Header
from wolfdesk.library.codec import MalformedError, quoted
from wolfdesk.library.safe_text import one_line

LARGEST_FILE = 50 * MEGABYTE
MOST_DAYS = 100
LONGEST_NAME = 100
LONGEST_MODEL_NAME = 1000
_LONGEST_MESSAGE = 600


@contextmanager
def blaming(path: Path, place: str) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        cause = one_line(str(error))
        cause = cause if len(cause) <= _LONGEST_MESSAGE else f"{cause[:_LONGEST_MESSAGE]}…"
        raise WolfdeskError(f"{path}, {place}: {cause} Nothing was imported from this file.") from error


def check_header(header: Header) -> None:
    if len(header.seats) != header.village.size:
        raise MalformedError(f"there are {len(header.seats)} seats in a village of {header.village.size}.")
    taken = set()
    for name in header.names:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise MalformedError(f"the name {quoted(name)} must have 1 to {LONGEST_NAME} characters.")
        if fold(name) in taken:
            raise MalformedError(f"two players are called {quoted(name)}.")
        taken.add(fold(name))


def check_holder(holder: Holder) -> None:
    if len(holder.name) > LONGEST_MODEL_NAME:
        raise MalformedError(f"a model's name is longer than {LONGEST_MODEL_NAME} characters.")


def check_day(day: int, previous: int) -> None:
    if not 0 <= day <= MOST_DAYS:
        raise MalformedError(f"the day is {quoted(day)}, and must be from 0 to {MOST_DAYS}.")
    if day < previous:
        raise MalformedError(f"day {day} comes after day {previous}.")
