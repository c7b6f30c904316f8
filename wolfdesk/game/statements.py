"""A speech's statements: the AIWolf protocol's, plus retractions, potions, plans and one-night reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, Literal, TypeAlias

from wolfdesk.game.roles import Action, Role, Seat, Species

ANY: Final = "ANY"
Agent: TypeAlias = Seat | Literal["ANY"]
PastAction: TypeAlias = Literal[Action.VOTE, Action.GUARD, Action.ATTACK, Action.CURE, Action.POISON]


@dataclass(frozen=True)
class _Sentence:
    subject: Agent | None = field(default=None, kw_only=True)
    """None when left unsaid. The subject is then the speaker at the top level, the target inside an `Ask`
    or an `Inquire`, and otherwise the enclosing sentence's subject.
    """


@dataclass(frozen=True)
class Estimate(_Sentence):
    target: Agent
    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class ComingOut(_Sentence):
    target: Agent
    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class Retract(_Sentence):
    """Takes back the subject's claim to this role, and the results given under it (CO撤回)."""

    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class Saw(_Sentence):
    """A one-night seer's result, which is a card. `Divined` says only whether it was a werewolf."""

    target: Agent
    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class SawInCentre(_Sentence):
    """One of the two centre cards that a one-night seer looked at."""

    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class Stole(_Sentence):
    """A thief's swap, and the card that it got."""

    target: Agent
    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class Peace(_Sentence):
    """An intention to vote for peace."""


@dataclass(frozen=True)
class Roller(_Sentence):
    """A plan to execute every claimant of a role (ローラー), `target` first. With no role, `target`'s."""

    target: Agent
    role: Role | Literal["ANY"]


@dataclass(frozen=True)
class FreeVote(_Sentence):
    """A plan that everyone votes as they like among the greys (グレラン)."""


@dataclass(frozen=True)
class Lead(_Sentence):
    """An intention to lead the village's procedure (進行)."""


@dataclass(frozen=True)
class VoteNow(_Sentence):
    """A call to end the talk and vote."""


@dataclass(frozen=True)
class Other(_Sentence):
    """The content of a question that no other sentence can express."""


@dataclass(frozen=True)
class Will(_Sentence):
    """An intention: the protocol's VOTE, DIVINATION, GUARD or ATTACK."""

    action: Action
    target: Agent


@dataclass(frozen=True)
class Did(_Sentence):
    """A past action: VOTED, GUARDED and so on. A past divination has a result, and so is `Divined`."""

    action: PastAction
    target: Agent


@dataclass(frozen=True)
class Divined(_Sentence):
    target: Agent
    species: Species | Literal["ANY"]


@dataclass(frozen=True)
class Identified(_Sentence):
    """A medium's result."""

    target: Agent
    species: Species | Literal["ANY"]


@dataclass(frozen=True)
class Stance(_Sentence):
    """AGREE or DISAGREE with a line, counted from 0 within its day."""

    agrees: bool
    day: int
    line: int
    whisper: bool = False


@dataclass(frozen=True)
class Ask(_Sentence):
    """The protocol's REQUEST."""

    target: Agent
    content: Sentence


@dataclass(frozen=True)
class Inquire(_Sentence):
    target: Agent
    content: Sentence


@dataclass(frozen=True)
class Why(_Sentence):
    """Inside an `Inquire`, asks for the reason of the content. A bare "why?" is `Why(Other())`."""

    content: Sentence


@dataclass(frozen=True)
class Because(_Sentence):
    reason: Sentence
    conclusion: Sentence


@dataclass(frozen=True)
class OnDay(_Sentence):
    day: int
    content: Sentence


@dataclass(frozen=True)
class Not(_Sentence):
    content: Sentence


class Connective(StrEnum):
    AND = "AND"
    OR = "OR"
    XOR = "XOR"


@dataclass(frozen=True)
class Joined(_Sentence):
    connective: Connective
    parts: tuple[Sentence, ...]


class Control(StrEnum):
    """Statements that assert nothing, and are never nested."""

    OVER = "Over"
    """On an open floor, the speaker is ready to vote."""
    SKIP = "Skip"


Sentence: TypeAlias = (
    Estimate
    | ComingOut
    | Retract
    | Saw
    | SawInCentre
    | Stole
    | Peace
    | Roller
    | FreeVote
    | Lead
    | VoteNow
    | Other
    | Will
    | Did
    | Divined
    | Identified
    | Stance
    | Ask
    | Inquire
    | Why
    | Because
    | OnDay
    | Not
    | Joined
)
Statement: TypeAlias = Sentence | Control

KEPT: Final = Not(Stole(ANY, ANY))
"""A thief's report that it swapped with nobody."""
