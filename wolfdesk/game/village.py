"""A village: the cards that are dealt and the options that the rules follow."""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wolfdesk.errors import InvalidValueError, Message
from wolfdesk.game.roles import ROLES, Power, Revenge, Role, Rules, Winner

FEWEST_SEATS = 3
MOST_SEATS = 15
MOST_ROUNDS = 10
LAST_DAY = 20
AUTOMATIC_OPTIONS = ("rounds", "order")
"""Unless a village sets these, they depend on who plays: a slow model, or a person."""


_ONE_CARD_ROLES = (Role.SEER, Role.THIEF, Role.HUNTER, Role.TANNER)
_OPTIONS = {
    Rules.MULTI_DAY: (
        "tie",
        "first_night",
        "first_attack",
        "day_zero_talk",
        "reveal_on_death",
        "repeat_guard",
        "last_words",
        "sheriff",
    ),
    Rules.ONE_NIGHT: ("centre", "always_dealt", "werewolf_chance", "announce"),
}


class TieRule(StrEnum):
    NOBODY = "nobody"
    RUNOFF = "runoff"
    LOT = "lot"


class SpeakingOrder(StrEnum):
    SHUFFLED = "shuffled"
    BID = "bid"
    OPEN = "open"


class FirstNight(StrEnum):
    """What the seer learns before day 1."""

    NOTHING = "nothing"
    RANDOM_HUMAN = "random_human"
    SEER_CHOICE = "seer_choice"


class Village(BaseModel):
    """The cards and options of a game. One that cannot be played fails validation: see `problems`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1, max_length=100)
    rules: Rules = Rules.MULTI_DAY
    roles: dict[Role, Annotated[int, Field(ge=0, le=MOST_SEATS)]]
    """Every card, the centre's included."""
    rounds: int = Field(default=2, ge=1, le=MOST_ROUNDS)
    order: SpeakingOrder = SpeakingOrder.SHUFFLED
    tie: TieRule = TieRule.RUNOFF
    first_night: FirstNight = FirstNight.RANDOM_HUMAN
    first_attack: bool = False
    """The werewolves attack on night 0 too, so that the bodyguard and the witch act before day 1."""
    day_zero_talk: bool = False
    reveal_on_death: bool = False
    repeat_guard: bool = False
    last_words: bool = False
    sheriff: bool = False
    """Elect a sheriff on day 1, whose vote counts one and a half, and who speaks last."""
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
    def has_open_floor(self) -> bool:
        return self.order is SpeakingOrder.OPEN

    def most_speeches(self, alive: int) -> int:
        """A day's budget on an open floor."""
        return 2 * self.rounds * alive

    @property
    def most_whispers(self) -> int:
        """The whispers in the longest night."""
        return 0 if self.werewolves < 2 else self.werewolves + 4 * self.has_open_floor

    @property
    def options(self) -> dict[str, object]:
        """The options that apply under its rules, with their values."""
        return {key: getattr(self, key) for key in ("rounds", "order", *_OPTIONS[self.rules])}

    @property
    def cards(self) -> tuple[Role, ...]:
        """Every card, in a fixed order, so that a deal does not depend on the order of a file's lines."""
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

    def count_where(self, test: Callable[[Role], object]) -> int:
        return sum(count for role, count in self.roles.items() if test(role))

    @property
    def dealt(self) -> tuple[Role, ...]:
        """Each role that has a card, in the order of `Role`."""
        return tuple(role for role in Role if self.count(role))

    @property
    def werewolves(self) -> int:
        return self.count_where(lambda role: role.is_werewolf)

    @property
    def first_attack_night(self) -> int:
        return 0 if self.first_attack else 1

    @property
    def fewest_seats(self) -> int:
        """The smallest multi-day village with these werewolves and foxes that reaches day 1 undecided."""
        return 2 * self.werewolves + self.on_side(Winner.FOX) + 1 + self.first_attack

    def with_power(self, power: Power) -> int:
        return self.count_where(lambda role: role.power is power)

    def on_side(self, side: Winner) -> int:
        return self.count_where(lambda role: role.side is side)

    @property
    def has_plain_nights(self) -> bool:
        """Whether only the attack kills at night, and only a shield stops it."""
        return not self.count_where(
            lambda role: (
                role.power is Power.POTIONS
                or role.definition.revenge is Revenge.TAKE_ALONG
                or role.definition.survives_attack
                or role.definition.dies_if_divined
            )
        )

    def problems(self) -> Iterator[Message]:
        """Every reason why the village cannot be played. It works on a draft from `model_construct` too.

        The messages are worded for a village file. The window's editor words the same keys for its fields.
        """
        size, werewolves = self.size, self.werewolves
        limits = {"size": size, "fewest": FEWEST_SEATS, "most": MOST_SEATS}
        if size < FEWEST_SEATS:
            yield Message("villages.too_few_seats", **limits, count=FEWEST_SEATS - size)
        if size > MOST_SEATS:
            yield Message("villages.too_many_seats", **limits, count=size - MOST_SEATS)
        for role in Role:
            if self.count(role) and role not in ROLES[self.rules]:
                yield Message("villages.role_of_other_rules", rules=self.rules, role=role)
        allowed = ("name", "rules", "roles", *self.options)
        for key, field in type(self).model_fields.items():
            if key not in allowed and getattr(self, key) != field.default:
                yield Message("villages.option_of_other_rules", rules=self.rules, option=key)
        if not werewolves:
            yield Message("villages.no_werewolf")
        if self.one_night:
            yield from self._one_night_problems()
        elif werewolves and werewolves >= (others := size - werewolves - self.on_side(Winner.FOX)):
            has_fox = self.on_side(Winner.FOX)
            yield Message(
                "villages.too_many_werewolves_with_fox" if has_fox else "villages.too_many_werewolves",
                werewolves=werewolves,
                size=size,
                others=others,
            )
        elif werewolves and size < self.fewest_seats:
            yield Message("villages.first_attack_decides")

    def _one_night_problems(self) -> Iterator[Message]:
        always = self.always_dealt
        if doubled := tuple(role for role in _ONE_CARD_ROLES if self.count(role) > 1):
            yield Message("villages.doubled_role", role=doubled[0], roles=doubled)
        if lacking := tuple(Counter(always) - Counter(self.cards)):
            yield Message("villages.always_dealt_lacking", roles=lacking)
        if always and len(always) > self.size:
            yield Message("villages.always_dealt_too_many")
        if self.werewolf_chance:
            if Role.WEREWOLF in always or self.count(Role.WEREWOLF) > self.centre:
                yield Message("villages.werewolf_certain")
            elif always and len(always) >= self.size:
                yield Message("villages.werewolf_impossible")

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if problems := list(self.problems()):
            raise InvalidValueError("villages.unplayable", problems=problems)
        return self
