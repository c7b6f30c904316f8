"""The protocols that a player implements for the table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from wolfdesk.game.notes import Note, Suspicion
from wolfdesk.game.requests import Answer, Bid, Request
from wolfdesk.game.view import View


@dataclass(frozen=True)
class Reply:
    answer: Answer
    notes: tuple[Note, ...] = ()
    declared: bool = False
    """Whether the answer's statements are final. If not, the table reads them from its text."""


class Player(Protocol):
    """A player keeps no state that its view cannot rebuild, so any game can resume."""

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        """Answers a request. `say` shows a speech before it is saved, and cannot be taken back."""

    def leave(self) -> None:
        """Frees the seat's resources, when it dies or the game stops."""


@runtime_checkable
class Bidder(Protocol):
    """A player that makes its own bids to speak. The table bids for any other, by `players/bidding.py`."""

    async def bid(self, view: View, request: Bid) -> int: ...


@runtime_checkable
class Interjector(Protocol):
    """A person, who may speak out of turn on an open floor."""

    def wants_floor(self, request: Request) -> bool:
        """Whether to be asked for a speech before this request is put to another seat. It never waits."""


@runtime_checkable
class Suspecter(Protocol):
    async def suspect(self, view: View, request: Request) -> Suspicion:
        """The player's suspicions at this request. Asking changes nothing that it later says or does."""


@runtime_checkable
class Preparer(Protocol):
    """A player that can prepare for its next request to answer sooner. Preparing never changes its answers.

    Such a player may also be asked for a speech while the user is still reading the previous one.
    """

    def expect(self, turns: int) -> None:
        """Tells the player that its next request is probably this many turns away."""

    async def prepare(self, view: View, request: Request | None) -> None:
        """Works in idle time, until cancelled. `request` is given if the seat is about to be asked it."""
