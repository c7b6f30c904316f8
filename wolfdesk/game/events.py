"""Everything that can happen in a game, and who sees it.

A night belongs to the day before it: night 0 comes before day 1, and night 1 follows day 1's vote.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final, Literal, TypeAlias

from wolfdesk.game.roles import Action, Role, Seat, Species, Winner
from wolfdesk.game.statements import Statement

ALL: Final = "all"
PUBLIC: Final = "public"
MOST_URGE: Final = 3
Viewer: TypeAlias = Seat | Literal["all", "public"]
Audience: TypeAlias = tuple[Seat, ...] | Literal["public"]


def sees(viewer: Viewer, audience: Audience) -> bool:
    """Whether the viewer may see an event, note or request that has this audience."""
    return viewer == ALL or audience == PUBLIC or viewer in audience


class Phase(StrEnum):
    TALK = "talk"
    VOTE = "vote"
    DEFENCE = "defence"
    RUNOFF = "runoff"
    LAST_WORDS = "last_words"
    NIGHT = "night"
    ELECTION = "election"
    SHOT = "shot"
    SUCCESSION = "succession"
    """A dead sheriff names an heir. Like a shot, it follows an execution or a night."""


@dataclass(frozen=True)
class _Public:
    day: int

    @property
    def audience(self) -> Audience:
        return PUBLIC


@dataclass(frozen=True)
class _Private:
    day: int
    seat: Seat

    @property
    def audience(self) -> Audience:
        return (self.seat,)


@dataclass(frozen=True)
class _AmongWerewolves:
    day: int
    pack: tuple[Seat, ...]
    """The werewolves alive at the time."""

    @property
    def audience(self) -> Audience:
        return self.pack


@dataclass(frozen=True)
class GameBegan(_Public):
    pass


@dataclass(frozen=True)
class RoleDealt(_Private):
    role: Role


@dataclass(frozen=True)
class PackMet(_AmongWerewolves):
    pass


@dataclass(frozen=True)
class PackSeen(_Private):
    """The seat is shown the werewolves, who are not told."""

    pack: tuple[Seat, ...]


@dataclass(frozen=True)
class AlliesMet:
    """The holders of a role such as the mason are shown to each other."""

    day: int
    seats: tuple[Seat, ...]
    role: Role

    @property
    def audience(self) -> Audience:
        return self.seats


@dataclass(frozen=True)
class PhaseBegan(_Public):
    phase: Phase
    round: int = 1
    """Above 1 only in the later rounds of talk."""


@dataclass(frozen=True)
class BidMade(_Private):
    urge: int
    """How much the seat wants to speak next, from 0 to `MOST_URGE`."""


@dataclass(frozen=True)
class Passed(_Private):
    """The seat was offered an open floor, and said nothing."""

    ready: bool
    """False if it wants to be asked again."""


@dataclass(frozen=True)
class Speech(_Public):
    speaker: Seat
    text: str
    """Empty for a pass."""
    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Vote(_Public):
    voter: Seat
    target: Seat


@dataclass(frozen=True)
class Tied(_Public):
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Executed(_Public):
    seat: Seat
    by_lot: bool = False


@dataclass(frozen=True)
class NobodyExecuted(_Public):
    pass


@dataclass(frozen=True)
class RoleRevealed(_Public):
    seat: Seat
    role: Role


@dataclass(frozen=True)
class MediumReading(_Private):
    target: Seat
    species: Species


@dataclass(frozen=True)
class Divination(_Private):
    target: Seat
    species: Species
    granted: bool = False
    """The target was drawn for the seer (お告げ), not chosen."""


@dataclass(frozen=True)
class Guarding(_Private):
    target: Seat


@dataclass(frozen=True)
class Whisper(_AmongWerewolves):
    speaker: Seat
    text: str
    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class AttackVote(_AmongWerewolves):
    voter: Seat
    target: Seat


@dataclass(frozen=True)
class Attack(_AmongWerewolves):
    target: Seat


@dataclass(frozen=True)
class VictimSeen(_Private):
    target: Seat


@dataclass(frozen=True)
class Curing(_Private):
    target: Seat


@dataclass(frozen=True)
class Poisoning(_Private):
    target: Seat


@dataclass(frozen=True)
class PotionKept(_Private):
    potion: Literal[Action.CURE, Action.POISON]


@dataclass(frozen=True)
class Killed(_Public):
    """A death in the night, whatever its cause."""

    seat: Seat


@dataclass(frozen=True)
class NobodyDied(_Public):
    pass


@dataclass(frozen=True)
class DroppedOut(_Public):
    """An AIWolf server lost the player. A living one counts as alive to the end, but cannot be a target."""

    seat: Seat


@dataclass(frozen=True)
class CentreLaid:
    day: int
    cards: tuple[Role, ...]

    @property
    def audience(self) -> Audience:
        return ()


@dataclass(frozen=True)
class CombinationAnnounced(_Public):
    cards: tuple[Role, ...]
    """The cards dealt to the players, sorted by role so that the order does not reveal who holds which."""


@dataclass(frozen=True)
class CardSeen(_Private):
    """The card that a one-night seer saw, before any swap."""

    target: Seat
    role: Role


@dataclass(frozen=True)
class CentreSeen(_Private):
    cards: tuple[Role, ...]


@dataclass(frozen=True)
class Swapped(_Private):
    target: Seat
    role: Role
    """The card that the thief now holds."""


@dataclass(frozen=True)
class CardKept(_Private):
    pass


@dataclass(frozen=True)
class PeaceVote(_Public):
    voter: Seat


@dataclass(frozen=True)
class Shot(_Public):
    seat: Seat
    hunter: Seat
    aimed: bool = False
    """The hunter chose the target on dying. In a one-night game, the hunter's vote decides."""


@dataclass(frozen=True)
class TookAim(_Public):
    """A player who has just died reveals its card, and may shoot."""

    seat: Seat
    role: Role


@dataclass(frozen=True)
class HeldFire(_Public):
    seat: Seat


@dataclass(frozen=True)
class TakenAlong(_Public):
    seat: Seat
    executed: Seat


@dataclass(frozen=True)
class SheriffVote(_Public):
    voter: Seat
    target: Seat


@dataclass(frozen=True)
class SheriffElected(_Public):
    seat: Seat
    by_lot: bool = False


@dataclass(frozen=True)
class HeirNamed(_Public):
    seat: Seat
    target: Seat


@dataclass(frozen=True)
class GameEnded(_Public):
    winner: Winner


Event: TypeAlias = (
    GameBegan
    | RoleDealt
    | PackMet
    | PackSeen
    | AlliesMet
    | PhaseBegan
    | BidMade
    | Passed
    | Speech
    | Vote
    | Tied
    | Executed
    | NobodyExecuted
    | RoleRevealed
    | MediumReading
    | Divination
    | Guarding
    | Whisper
    | AttackVote
    | Attack
    | VictimSeen
    | Curing
    | Poisoning
    | PotionKept
    | Killed
    | NobodyDied
    | DroppedOut
    | CentreLaid
    | CombinationAnnounced
    | CardSeen
    | CentreSeen
    | Swapped
    | CardKept
    | PeaceVote
    | Shot
    | TookAim
    | HeldFire
    | TakenAlong
    | SheriffVote
    | SheriffElected
    | HeirNamed
    | GameEnded
)
Death: TypeAlias = Executed | Killed | Shot | TakenAlong
NightAction: TypeAlias = (
    Divination | Guarding | AttackVote | Attack | VictimSeen | Curing | Poisoning | PotionKept
)
"""What happens in a multi-day night between the whispers and the dawn."""
TurnTaking: TypeAlias = BidMade | Passed
"""The events that only settle who speaks. They are not narrated."""
