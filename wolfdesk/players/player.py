"""What the table expects of whoever sits in a seat."""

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
    """The answer's statements stand as they are. Otherwise the table reads them from its text."""


class Player(Protocol):
    """A player keeps no state that its view cannot rebuild, so any game can resume."""

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        """`say` shows a speech before it is saved. Whatever it is given is seen, and cannot be taken back."""

    def leave(self) -> None:
        """The seat is dead or the game has stopped: free what is held for it."""


@runtime_checkable
class Bidder(Protocol):
    """For any other player, the table bids by `players/bidding.py`."""

    async def bid(self, view: View, request: Bid) -> int: ...


@runtime_checkable
class Suspecter(Protocol):
    async def suspect(self, view: View, request: Request) -> Suspicion:
        """What it believes as it is asked this. Asking changes nothing that it later says or does."""


@runtime_checkable
class Preparer(Protocol):
    """A player that is quicker for knowing what is coming. Neither call changes what it says or does.

    It may also be asked for a speech while the last one is still being read.
    """

    def expect(self, turns: int) -> None:
        """It will probably next be asked something in so many turns."""

    async def prepare(self, view: View, request: Request | None) -> None:
        """Use idle time, until cancelled. `request` is given if the seat is about to be asked it."""
