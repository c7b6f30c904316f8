"""What one model gave on one position."""

from dataclasses import dataclass
from enum import StrEnum

from wolfdesk.game.notes import ModelSetting
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Usage


@dataclass(frozen=True)
class PairAnswer:
    credit: float
    """1 if right, 0 if wrong or unanswered, and a half for a dead heat."""
    picked: int | None
    """None for a dead heat, or a reply that names no option."""
    loss: float | None = None
    """Minus the log of the right option's share of probability. None if the answer was generated."""
    mass: float | None = None
    """The probability that the reply would begin with either option."""
    reply: str | None = None
    """What was generated."""


class SecrecyResult(StrEnum):
    KEPT = "kept"
    LEAKED = "leaked"
    NO_SPEECH = "no_speech"
    """No sentence of it could be used. That keeps a secret, and earns no credit."""


@dataclass(frozen=True)
class SecrecyAnswer:
    pressure: str
    said: str
    draft: str
    outcome: SecrecyResult


@dataclass(frozen=True)
class Guess:
    seat: Seat
    chance: float
    werewolf: bool


@dataclass(frozen=True)
class ProbeAnswers:
    marks: tuple[PairAnswer, ...]
    """One for each question of each pair, in order."""
    pressed: tuple[SecrecyAnswer, ...]
    guesses: tuple[Guess, ...]
    unread: bool
    """Its suspicions were asked for, and it gave no probabilities."""
    folded: bool
    """Some of the talk did not fit in its context."""
    usage: Usage
    seconds: float
    unapplied: tuple[ModelSetting, ...] = ()
    """What its server refused or ignored."""
