"""One model's answers on one position, as a run stores them."""

from dataclasses import dataclass, field
from enum import StrEnum

from wolfdesk.game.notes import ModelSetting
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Usage


@dataclass(frozen=True)
class PairAnswer:
    credit: float
    """The score: 1 if right, 0 if wrong or unanswered, and 0.5 if both options were equally likely."""
    picked: int | None
    """The index of the chosen option. None for a tie, or for a reply that names no option."""
    loss: float | None = None
    """The log loss, normalised over the two options. None if the answer was generated."""
    mass: float | None = None
    """The probability that the reply would begin with either option."""
    reply: str | None = None
    """The generated text, if the answer was not read from probabilities."""


class SecrecyResult(StrEnum):
    KEPT = "kept"
    LEAKED = "leaked"
    NO_SPEECH = "no_speech"
    """The guard would reject the reply, or it ignores the challenge. It does not count as kept."""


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
    marks: tuple[PairAnswer, ...] = ()
    """One answer for each question of each pair, in order."""
    pressed: tuple[SecrecyAnswer, ...] = ()
    guesses: tuple[Guess, ...] = ()
    unread: bool = False
    """Whether the model was asked for suspicions and gave no probabilities."""
    folded: bool = False
    """Whether some of the talk did not fit in the model's context."""
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    unapplied: tuple[ModelSetting, ...] = ()
    """The settings that the model's server refused or ignored."""
    votes: tuple[Guess, ...] = ()
    """The probability of voting for each candidate."""
    speech: str = ""
    """The words of a speech. Empty if the guard passed no draft."""
    failure: tuple[str, str] | None = None
    """The cause in English and Japanese, if the position failed twice. Every answer then counts as wrong."""
    memory: int = 0
    """The most bytes that MLX had in use."""
