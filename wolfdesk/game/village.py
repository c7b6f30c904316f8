"""A village: the cards that are dealt and the options that the rules follow."""

from collections import Counter
from enum import StrEnum
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wolfdesk.game.roles import Role

FEWEST_SEATS = 3
MOST_SEATS = 15
MOST_ROUNDS = 10
LAST_DAY = 20


class Rules(StrEnum):
    MULTI_DAY = "multi_day"
    ONE_NIGHT = "one_night"


_COMMON_ROLES = (Role.VILLAGER, Role.WEREWOLF, Role.SEER, Role.MADMAN)
ROLES = {
    Rules.MULTI_DAY: frozenset({*_COMMON_ROLES, Role.MEDIUM, Role.BODYGUARD}),
    Rules.ONE_NIGHT: frozenset({*_COMMON_ROLES, Role.HUNTER, Role.THIEF, Role.TANNER}),
}
_OPTIONS = {
    Rules.MULTI_DAY: ("tie", "first_night", "day_zero_talk", "reveal_on_death", "repeat_guard", "last_words"),
    Rules.ONE_NIGHT: ("centre", "always_dealt", "werewolf_chance", "announce"),
}


class TieRule(StrEnum):
    NOBODY = "nobody"
    RUNOFF = "runoff"
    LOT = "lot"


class SpeakingOrder(StrEnum):
    SHUFFLED = "shuffled"
    BID = "bid"


class FirstNight(StrEnum):
    """What the seer learns before day 1."""

    NOTHING = "nothing"
    RANDOM_HUMAN = "random_human"
    SEER_CHOICE = "seer_choice"


class Village(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1, max_length=100)
    rules: Rules = Rules.MULTI_DAY
    roles: dict[Role, Annotated[int, Field(ge=0, le=MOST_SEATS)]]
    """Every card, the centre's included."""
    rounds: int = Field(default=2, ge=1, le=MOST_ROUNDS)
    order: SpeakingOrder = SpeakingOrder.SHUFFLED
    tie: TieRule = TieRule.RUNOFF
    first_night: FirstNight = FirstNight.RANDOM_HUMAN
    day_zero_talk: bool = False
    reveal_on_death: bool = False
    repeat_guard: bool = False
    last_words: bool = False
    centre: int = Field(default=2, ge=2, le=5)
    always_dealt: tuple[Role, ...] = ()
    """Cards that never lie in the centre."""
    werewolf_chance: float | None = Field(default=None, gt=0, le=1)
    """How often a player is dealt a werewolf. None leaves it to the shuffle."""
    announce: bool = False
    """Tell everyone which cards the players hold between them."""

    @property
    def one_night(self) -> bool:
        return self.rules is Rules.ONE_NIGHT

    @property
    def options(self) -> dict[str, object]:
        """Those that its rules have."""
        return {key: getattr(self, key) for key in ("rounds", "order", *_OPTIONS[self.rules])}

    @property
    def cards(self) -> tuple[Role, ...]:
        """In a fixed order, so that a deal does not depend on the order of a file's lines."""
        return tuple(role for role in Role for _ in range(self.count(role)))

    @property
    def size(self) -> int:
        return sum(self.roles.values()) - (self.centre if self.one_night else 0)

    @property
    def may_lack_werewolf(self) -> bool:
        """Whether every werewolf card can lie in the centre."""
        certain = Role.WEREWOLF in self.always_dealt or self.werewolf_chance == 1
        return self.one_night and not certain and self.count(Role.WEREWOLF) <= self.centre

    def count(self, role: Role) -> int:
        return self.roles.get(role, 0)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        werewolves = self.count(Role.WEREWOLF)
        if not FEWEST_SEATS <= self.size <= MOST_SEATS:
            raise ValueError(f"the roles add up to {self.size} seats; use {FEWEST_SEATS} to {MOST_SEATS}")
        if strays := [role for role in self.cards if role not in ROLES[self.rules]]:
            raise ValueError(f"{self.rules} rules have no {strays[0]}; remove it, or change the rules")
        for key, field in type(self).model_fields.items():
            if key not in (*self.options, "name", "rules", "roles") and getattr(self, key) != field.default:
                raise ValueError(f"{self.rules} rules have no option {key}; remove it, or change the rules")
        if not werewolves:
            raise ValueError("there is no werewolf, so the village would win at once; add one")
        if self.one_night:
            self._check_the_box()
        elif werewolves >= self.size - werewolves:
            raise ValueError(
                f"{werewolves} werewolves among {self.size} seats would win at once; use fewer than half"
            )
        return self

    def _check_the_box(self) -> None:
        for role in (Role.SEER, Role.THIEF, Role.HUNTER, Role.TANNER):
            if self.count(role) > 1:
                raise ValueError(f"a one-night village has at most one {role}")
        if len(self.always_dealt) > self.size or Counter(self.always_dealt) - Counter(self.cards):
            raise ValueError("always_dealt must fit the seats, and be among the roles")
        optional = Role.WEREWOLF not in self.always_dealt and len(self.always_dealt) < self.size
        if self.werewolf_chance and not (optional and self.count(Role.WEREWOLF) <= self.centre):
            raise ValueError(
                "these cards leave no chance whether a werewolf is dealt; remove werewolf_chance"
            )
