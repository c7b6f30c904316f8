"""The limits on an imported game, and errors that name the place in its file."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import MEGABYTE, fold
from wolfdesk.game.holder import Holder
from wolfdesk.game.view import Header
from wolfdesk.library.codec import MalformedError, quoted
from wolfdesk.library.safe_text import OneLine

LARGEST_FILE = 50 * MEGABYTE
MOST_DAYS = 100
LONGEST_NAME = 100
LONGEST_MODEL_NAME = 1000
_MAX_MESSAGE_CHARS = 600


@contextmanager
def at_place(path: Path, place: Message | str) -> Iterator[None]:
    """Turns a `MalformedError` into an error that names the file and the place in it."""
    try:
        yield
    except MalformedError as error:
        cause = OneLine(error.message, _MAX_MESSAGE_CHARS)
        raise WolfdeskError("library.not_imported", path=path, place=place, cause=cause) from error


def at_line(path: Path, number: int) -> AbstractContextManager[None]:
    return at_place(path, Message("library.line", number=number))


def check_header(header: Header) -> None:
    if len(header.seats) != header.village.size:
        raise MalformedError("library.seat_count", seats=len(header.seats), size=header.village.size)
    taken = set()
    for name in header.names:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise MalformedError("library.bad_name", name=quoted(name), most=LONGEST_NAME)
        if fold(name) in taken:
            raise MalformedError("library.name_twice", name=quoted(name))
        taken.add(fold(name))


def check_holder(holder: Holder) -> None:
    if len(holder.name) > LONGEST_MODEL_NAME:
        raise MalformedError("library.long_model_name", most=LONGEST_MODEL_NAME)


def check_day(day: int, previous: int) -> None:
    if not 0 <= day <= MOST_DAYS:
        raise MalformedError("library.bad_day", day=quoted(day), most=MOST_DAYS)
    if day < previous:
        raise MalformedError("library.days_out_of_order", day=day, previous=previous)
