"""Hides the details of a model's failure if they could reveal a seat's role to a person who is playing."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from wolfdesk.atomic_write import atomic_write
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Sided
from wolfdesk.game.view import View
from wolfdesk.paths import home

Ping: TypeAlias = Callable[[], Awaitable[None]]
"""A function that sends a server a tiny request, and raises if that fails."""


def cause_file() -> Path:
    return home() / "logs" / "withheld.txt"


def models_follow_sides(record: View) -> bool:
    """Whether a person is playing and models were assigned by side, so a seat's model reveals its side."""
    return bool(record.confined_to) and any(isinstance(note, Sided) and note.holder for note in record.notes)


@asynccontextmanager
async def withholding(record: View, servers: Sequence[Ping] = ()) -> AsyncIterator[None]:
    """Wraps a call of a player, and replaces an error that could tell a role. Its cause goes to a file.

    If models are assigned by side, each of `servers` is pinged before and after the call. A failed server
    then stops the game on any seat's turn, so the timing does not reveal which seats it plays.
    """
    by_side = models_follow_sides(record)
    try:
        await _ping(servers if by_side else ())
        yield
        await _ping(servers if by_side else ())
    except WolfdeskError as error:
        person = record.confined_to
        mixed = person and len(record.seen_by(person).holders) < len(record.header.seats)
        if not (by_side or (mixed and record.board.phase is Phase.NIGHT)):
            raise
        with suppress(OSError):
            cause_file().parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(cause_file()) as draft:
                draft.write_text(f"{error}\n", encoding="utf-8")
        raise WolfdeskError("players.withheld", file=cause_file()) from error


async def _ping(servers: Sequence[Ping]) -> None:
    for ping in servers:
        await ping()
