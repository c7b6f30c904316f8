"""What the rules ask of a seat, and what a seat answers."""

from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game.events import Audience, Phase
from wolfdesk.game.roles import Action, Instead, Seat, Target
from wolfdesk.game.statements import Statement


@dataclass(frozen=True)
class _Asked:
    seat: Seat
    day: int
    phase: Phase
    round: int
    audience: Audience
    """Who may know that this seat is being asked."""


@dataclass(frozen=True)
class Speak(_Asked):
    """At night, this is a whisper among the werewolves."""

    @property
    def purpose(self) -> tuple[str | int, ...]:
        """Sets this request's draws apart from those of every other."""
        return ("speak", self.day, self.phase, self.round, self.seat)


@dataclass(frozen=True)
class Choose(_Asked):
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
class Bid(_Asked):
    """How much does the seat want to speak next? The table asks it, apart from a player's other replies."""


@dataclass(frozen=True)
class Words:
    text: str
    statements: tuple[Statement, ...] = ()


Request: TypeAlias = Speak | Choose
Answer: TypeAlias = Words | Target
