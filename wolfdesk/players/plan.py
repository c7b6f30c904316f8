"""A seat's private decisions, made before it speaks."""

from dataclasses import dataclass

from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Target
from wolfdesk.game.statements import Control, Sentence
from wolfdesk.game.view import View


@dataclass(frozen=True)
class Plan:
    thought: str
    statements: tuple[Sentence, ...]
    """The acts that the seat declares with its speech, each flat and in the speaker's own voice."""
    lines: tuple[str, ...]
    """The whole speech in canned sentences, from which the reader gets exactly `statements` back."""
    reads: tuple[str, ...] = ()
    """A model's notes on each seat, as in the `Reads` note. Empty if it has none."""
    ready: bool = True
    """Whether the seat needs no further turn on an open floor."""


@dataclass(frozen=True)
class PlannedChoice:
    thought: str
    target: Target


def is_on_open_floor(view: View, request: Request) -> bool:
    return view.header.village.has_open_floor and request.phase in (Phase.TALK, Phase.NIGHT)


def readiness(view: View, request: Request, ready: bool) -> tuple[Control, ...]:
    """What a speech adds to its statements, to say that its speaker needs no further turn."""
    return (Control.OVER,) if ready and is_on_open_floor(view, request) else ()
