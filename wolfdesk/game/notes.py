"""What is kept beside the events. The rules ignore it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.game.events import Audience
from wolfdesk.game.holder import Holder
from wolfdesk.game.roles import Seat


class Fault(StrEnum):
    """What can be wrong with a model's draft. `INVENTION` is found only in saved games."""

    ECHO = "echo"
    COMMENTARY = "commentary"
    REASONING = "reasoning"
    MARKUP = "markup"
    OTHER_VOICE = "other_voice"
    SCRIPT = "script"
    REPETITION = "repetition"
    UNFINISHED = "unfinished"
    EMPTY = "empty"
    IDENTITY = "identity"
    INVENTION = "invention"
    CONFESSION = "confession"
    BETRAYAL = "betrayal"
    OFF_PLAN = "off_plan"
    CALLS_THE_DEAD = "calls_the_dead"
    STRAYED = "strayed"
    OMISSION = "omission"
    FORM = "form"
    NO_CHOICE = "no_choice"


class Mend(StrEnum):
    REPAIRED = "repaired"
    """The words are the model's, less junk before or after them, or from a later draft.

    Or its plan or choice is the model's, read from a reply that was not in the form asked for.
    """
    PHRASEBOOK = "phrasebook"
    """The words are canned, or a scripted model copied some of them."""


class ModelSetting(StrEnum):
    """What a server may refuse or ignore. Each but `SEED` is a field of `ModelUsed`."""

    TEMPERATURE = "temperature"
    TOP_P = "top_p"
    REPETITION_PENALTY = "repetition_penalty"
    SEED = "seed"
    THINKING = "thinking"


@dataclass(frozen=True)
class _Note:
    seat: Seat
    anchor: int = field(default=0, kw_only=True)
    """The index of the event that this belongs to. The table sets it on a player's notes."""

    @property
    def audience(self) -> Audience:
        """Only the all-seeing view: even a token count tells who was busy at night."""
        return ()


@dataclass(frozen=True)
class _OwnNote(_Note):
    """A note that its own seat's view holds too."""

    @property
    def audience(self) -> Audience:
        return (self.seat,)


@dataclass(frozen=True)
class Seated(_Note):
    holder: Holder


@dataclass(frozen=True)
class Sided(_Note):
    """The seat's holder depended on the side that it was dealt. So even that all are alike is a secret."""

    holder: Holder | None = None
    """Who would have held it on the other side. None once the seat has changed hands."""


@dataclass(frozen=True)
class Thought(_OwnNote):
    text: str


@dataclass(frozen=True)
class Reads(_OwnNote):
    """A seat's short private notes on the other players, as they stood when it spoke."""

    texts: tuple[str, ...]
    """For each seat in order. Empty for its own, the dead, and any on whom it has no read."""


@dataclass(frozen=True)
class Checked(_Note):
    """A yes-or-no question that the guard put to the model about a draft."""

    question: str
    answer: bool | None
    """None if the reply was neither."""


@dataclass(frozen=True)
class Draft(_Note):
    """A model's raw reply, kept when it had faults."""

    text: str
    faults: tuple[Fault, ...]
    attempt: int = 1


@dataclass(frozen=True)
class Mended(_Note):
    how: Mend


@dataclass(frozen=True)
class Folded(_Note):
    """The action's prompt held less than the seat's memory setting asks for, to fit the context."""

    lines: int
    """The oldest lines of talk that were left out. 0 if none was beyond the memory setting's own."""
    without_board: bool = False
    """Whether the board and the advice were left out too."""


@dataclass(frozen=True)
class Unapplied(_Note):
    """A server refused or ignored some of a model's settings for this action, and used its own."""

    model: str
    """The `name` of the seat's speaker or planner."""
    settings: tuple[ModelSetting, ...]


@dataclass(frozen=True)
class Cost(_Note):
    prompt: int
    evaluated: int
    generated: int
    seconds: float
    writing: float = 0.0
    """Those of the seconds that came after the prompt was evaluated. 0 where it is not known."""


@dataclass(frozen=True)
class Suspicion(_OwnNote):
    """What a player believed just before the event. No player is ever shown it, its own included."""

    chances: tuple[float | None, ...]
    """For each seat in order, that it is a werewolf: None for its own and the dead.

    Empty if the model gives no probabilities.
    """


@dataclass(frozen=True)
class Prompted(_Note):
    """One call of a model. `game/prompt_log.py` gives its whole prompt."""

    text: str
    """The prompt, from where it parts from the seat's last one."""
    reply: str
    kept: int = 0
    """How many characters of the seat's last prompt come before `text`."""


@dataclass(frozen=True)
class Numbered(_Note):
    """How an AIWolf server counted a spoken line, which no rule of ours would restore."""

    number: int
    turn: int
    time: int | None = None
    """Unix seconds, in a speak-anytime game."""


@dataclass(frozen=True)
class Unnamed(_Note):
    """The seat's AIWolf log gave it no name, as none did before 2025, so it goes by `Agent[NN]`."""


@dataclass(frozen=True)
class Logged(_Note):
    """A line of an AIWolf log that no event tells, such as a night with no attack. It follows its event.

    One that is about nobody is kept under seat 1.
    """

    text: str


Note: TypeAlias = (
    Seated
    | Sided
    | Thought
    | Reads
    | Checked
    | Draft
    | Mended
    | Folded
    | Unapplied
    | Cost
    | Suspicion
    | Prompted
    | Numbered
    | Unnamed
    | Logged
)
