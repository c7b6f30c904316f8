"""A village: the cards that are dealt and the options that the rules follow."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from wolfdesk.game.roles import Role

FEWEST_SEATS = 3
MOST_SEATS = 15
MOST_ROUNDS = 10
LAST_DAY = 20


class TieRule(StrEnum):
    NOBODY = "nobody"
    RUNOFF = "runoff"
    LOT = "lot"


class FirstNight(StrEnum):
    """What the seer learns before day 1."""

    NOTHING = "nothing"
    RANDOM_HUMAN = "random_human"
    SEER_CHOICE = "seer_choice"


class Village(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1, max_length=100)
    roles: dict[Role, Annotated[int, Field(ge=0, le=MOST_SEATS)]]
    rounds: int = Field(default=2, ge=1, le=MOST_ROUNDS)
    tie: TieRule = TieRule.RUNOFF
    first_night: FirstNight = FirstNight.RANDOM_HUMAN
    day_zero_talk: bool = False
    reveal_on_death: bool = False
    repeat_guard: bool = False
    last_words: bool = False

    @property
    def cards(self) -> tuple[Role, ...]:
        """In a fixed order, so that a deal does not depend on the order of a file's lines."""
        return tuple(role for role in Role for _ in range(self.count(role)))

    @property
    def size(self) -> int:
        return sum(self.roles.values())

    def count(self, role: Role) -> int:
        return self.roles.get(role, 0)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        werewolves = self.count(Role.WEREWOLF)
        if not FEWEST_SEATS <= self.size <= MOST_SEATS:
            raise ValueError(f"the roles add up to {self.size} seats; use {FEWEST_SEATS} to {MOST_SEATS}")
        if not werewolves:
            raise ValueError("there is no werewolf, so the village would win at once; add one")
        if werewolves >= self.size - werewolves:
            raise ValueError(
                f"{werewolves} werewolves among {self.size} seats would win at once; use fewer than half"
            )
        return self
