"""A seat's private decisions, made before it speaks."""

from dataclasses import dataclass

from wolfdesk.game.roles import Target
from wolfdesk.game.statements import Sentence


@dataclass(frozen=True)
class Plan:
    thought: str
    statements: tuple[Sentence, ...]
    """The acts that the seat declares with its speech, each flat and in the speaker's own voice."""
    lines: tuple[str, ...]
    """The whole speech in canned sentences, from which the reader gets exactly `statements` back."""
    reads: tuple[str, ...] = ()
    """A model's notes on each seat, as in the `Reads` note. Empty if it has none."""


@dataclass(frozen=True)
class PlannedChoice:
    thought: str
    target: Target
