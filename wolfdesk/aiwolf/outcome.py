"""How a seat's game went, and how near the deadline its replies came."""

from dataclasses import dataclass
from enum import StrEnum

from wolfdesk.game.notes import Cost
from wolfdesk.game.view import View


class Source(StrEnum):
    PLAYER = "player"
    LATE = "late"
    """The fallback went out, since the player had not finished."""
    FAILED = "failed"
    """The fallback went out, since the player raised an error."""
    MISSED = "missed"
    """Nothing went out, since the server had stopped waiting."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    limit: float
    source: Source


@dataclass(frozen=True)
class Outcome:
    connection: str
    game: int | None
    """Its id in the library, or None if that could not be written."""
    server_game: str
    record: View
    finished: bool
    """The server ended the game, with a winner or without."""
    timings: tuple[Timing, ...]
    costs: tuple[Cost, ...]
