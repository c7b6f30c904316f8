"""How a seat's game went, and how near the deadline its replies came."""

from dataclasses import dataclass
from enum import StrEnum

from wolfdesk.game.notes import Cost
from wolfdesk.game.view import View


class ReplySource(StrEnum):
    PLAYER = "player"
    LATE = "late"
    """The fallback was sent, because the player had not finished in time."""
    FAILED = "failed"
    """The fallback was sent, because the player raised an error or gave an illegal answer."""
    MISSED = "missed"
    """Nothing was sent, because the server had stopped waiting."""


@dataclass(frozen=True)
class ReplyTiming:
    seconds: float
    limit: float
    source: ReplySource


@dataclass(frozen=True)
class ContestResult:
    connection: str
    game: int | None
    """The game's number in the library, or None if it could not be saved."""
    server_game: str
    record: View
    finished: bool
    """Whether the server ended the game, with a winner or without."""
    timings: tuple[ReplyTiming, ...]
    costs: tuple[Cost, ...]
