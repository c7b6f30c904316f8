"""Notes: thoughts, drafts, prompts, costs and holders, each anchored to an event. The rules ignore them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.game.events import Audience
from wolfdesk.game.holder import Holder
from wolfdesk.game.roles import Seat


class Fault(StrEnum):
    """A fault in a model's draft. `INVENTION` is found only in saved games."""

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
    """How a model's reply was corrected."""

    REPAIRED = "repaired"
    """Junk before or after the model's speech was removed, or a later draft was used.

    For a plan or a choice, the answer was recovered from a reply that was not in the requested form.
    """
    PHRASEBOOK = "phrasebook"
    """The speech came from the phrasebook, or a model at the `script` level copied part of its script."""


class ModelSetting(StrEnum):
    """A setting that a server may refuse or ignore. Each but `SEED` is a field of `ModelUsed`."""

    TEMPERATURE = "temperature"
    TOP_P = "top_p"
    REPETITION_PENALTY = "repetition_penalty"
    SEED = "seed"
    THINKING = "thinking"


@dataclass(frozen=True)
class _Note:
    seat: Seat
    anchor: int = field(default=0, kw_only=True)
    """The index of the event that the note belongs to. The table fills it in for a player's notes."""

    @property
    def audience(self) -> Audience:
        """Empty, so only the all-seeing view has the note: even a token count shows who acted at night."""
        return ()


@dataclass(frozen=True)
class _OwnNote(_Note):
    """A note that is also visible to its own seat."""

    @property
    def audience(self) -> Audience:
        return (self.seat,)


@dataclass(frozen=True)
class Seated(_Note):
    holder: Holder


@dataclass(frozen=True)
class Sided(_Note):
    """The seat's holder was chosen by the side it was dealt, so limited views must not list all holders."""

    holder: Holder | None = None
    """The holder that the seat would have had on the other side. None once its holder is replaced."""


@dataclass(frozen=True)
class Thought(_OwnNote):
    text: str


@dataclass(frozen=True)
class Reads(_OwnNote):
    """A seat's short private notes on the other players, as they stood when it spoke."""

    texts: tuple[str, ...]
    """One text per seat, in order. Empty for the seat itself, the dead, and players with no note."""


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
    """Part of the prompt for this action was left out to make it fit the model's context."""

    lines: int
    """The number of oldest lines of talk left out. 0 if no more than the memory setting leaves out."""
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
    """The cost of one action's model calls. `prompt`, `evaluated` and `generated` are token counts."""

    prompt: int
    evaluated: int
    generated: int
    seconds: float
    writing: float = 0.0
    """The part of `seconds` that came after the prompt was evaluated. 0 where it is not known."""


@dataclass(frozen=True)
class Suspicion(_OwnNote):
    """A player's suspicions just before the event. They are never passed to any player."""

    chances: tuple[float | None, ...]
    """For each seat in order, the chance that it is a werewolf. None for the player's own and the dead.

    Empty if the model gives no probabilities.
    """


@dataclass(frozen=True)
class Prompted(_Note):
    """One call of a model. `game/prompt_log.py` gives its whole prompt."""

    text: str
    """The prompt, without the prefix that it shares with the seat's previous prompt."""
    reply: str
    kept: int = 0
    """The length in characters of that shared prefix."""


@dataclass(frozen=True)
class Numbered(_Note):
    """The numbers that an AIWolf server gave a spoken line. They cannot be worked out from the events."""

    number: int
    turn: int
    time: int | None = None
    """Unix seconds, in a speak-anytime game."""


@dataclass(frozen=True)
class Unnamed(_Note):
    """The AIWolf log has no name for the seat (no log before 2025 does), so it is called `Agent[NN]`."""


@dataclass(frozen=True)
class Logged(_Note):
    """A line of an AIWolf log that has no event, such as a night with no attack.

    The line follows the event that it is anchored to. A line about nobody is kept under seat 1.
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
