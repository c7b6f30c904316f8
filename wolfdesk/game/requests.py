"""The requests that the rules make of a seat, and a seat's answers."""

from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game.events import Audience, Phase
from wolfdesk.game.roles import Action, Instead, Seat, Target
from wolfdesk.game.statements import Statement


@dataclass(frozen=True)
class _Request:
    seat: Seat
    day: int
    phase: Phase
    round: int
    audience: Audience
    """The viewers who may know that this seat is being asked."""


@dataclass(frozen=True)
class Speak(_Request):
    """A request for a speech or, at night, for a whisper among the werewolves.

    On an open floor, `round` counts the seat's own turns.
    """

    open_to: tuple[Seat, ...] = ()
    """The other seats that may answer with an `Interjection`."""

    @property
    def purpose(self) -> tuple[str | int, ...]:
        """A key for `draw` that no other request in the game has."""
        return ("speak", self.day, self.phase, self.round, self.seat)


@dataclass(frozen=True)
class Choose(_Request):
    """A request for a vote or a night action."""

    action: Action
    options: tuple[Seat, ...]
    instead: Instead | None = None

    @property
    def targets(self) -> tuple[Target, ...]:
        """Every legal answer."""
        return (*self.options, self.instead) if self.instead else self.options

    @property
    def purpose(self) -> tuple[str | int, ...]:
        return (self.action, self.day, self.phase, self.round, self.seat)


@dataclass(frozen=True)
class Bid(_Request):
    """A request for the seat's urge to speak next. It goes to `Bidder.bid`, not to `Player.reply`."""


@dataclass(frozen=True)
class Words:
    text: str
    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Interjection:
    """Another seat's words, spoken ahead of the seat that was asked."""

    seat: Seat
    words: Words


Request: TypeAlias = Speak | Choose
Answer: TypeAlias = Words | Target
