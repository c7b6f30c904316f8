"""What a user asks of a tournament, by flags or in a TOML file."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator

from wolfdesk.bench.settings import LenientModel, RunSettings, as_list, beside, home_folder, keyword
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.view import Language
from wolfdesk.game.village import MOST_ROUNDS
from wolfdesk.lobby.setup import SEED_BITS

MOST_CONTESTANTS = 16
MOST_DEALS = 100_000
MOST_PARALLEL = 64
LEAST_CONTEXT = 1024


class Schedule(StrEnum):
    ROUND_ROBIN = "round-robin"
    SELF_PLAY = "self-play"
    ANCHORS = "anchors"
    """Each contestant against `logic` and `random`."""


class Draws(StrEnum):
    HALF = "half"
    """Half a win for each side."""
    WEREWOLVES = "werewolves"
    """The village had to find them, and did not."""


class Contestant(LenientModel):
    """A bot, or a model with all that shapes its prompts."""

    model: str = Field(min_length=1)
    """As for `wolfdesk play`, or `logic:30` for the logic bot with 30% of its moves made at random."""
    name: str = Field(default="", max_length=100)
    assist: Assist | None = None
    """None takes the tournament's, as with `memory`."""
    memory: Memory | None = None
    playbooks: Path | None = None
    prompts: Path | None = None

    _keywords = field_validator("assist", "memory", mode="before")(keyword)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `M` or `M,assist=coach,playbooks=FOLDER`."""
        model, *rest = re.split(r"[,，、]\s*(\w+)\s*[=＝]", text)
        if len(set(rest[::2])) < len(rest[::2]):
            raise WolfdeskError(f"--model {text}: a key is there twice. Keep one.")
        keys = {key: value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)}
        return validated(cls, {**keys, "model": model.strip()}, f"--model {text}")

    @property
    def spelt(self) -> str:
        """As `parse` reads it."""
        keys = self.model_dump(exclude={"model"}, exclude_defaults=True)
        return ",".join((self.model, *(f"{key}={value}" for key, value in keys.items())))

    def placed(self, base: Path) -> Self:
        folders = {"playbooks": self.playbooks, "prompts": self.prompts}
        moved = {key: base / home_folder(path) for key, path in folders.items() if path}
        return self.model_copy(update={"model": beside(base, self.model), **moved})


class GameSettings(RunSettings):
    """How games are played, here and in tuning. None leaves it to the models, the village or the machine."""

    deals: int | None = Field(default=None, ge=1, le=MOST_DEALS)
    hours: float | None = Field(default=None, gt=0, le=24 * 30)
    village: str = "aiwolf5"
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    lang: Language | None = None
    assist: Assist = Assist.MEMO
    memory: Memory = Memory.FULL
    context: int | None = Field(default=None, ge=LEAST_CONTEXT)
    """The most tokens in a prompt. The smallest context among the models lowers it for all."""
    draws: Draws = Draws.HALF
    seed: int | None = Field(default=None, ge=0, lt=2**SEED_BITS)
    parallel: int = Field(default=1, ge=1, le=MOST_PARALLEL)

    _keywords = field_validator(
        *("deals", "hours", "rounds", "lang", "assist", "memory", "context", "draws", "seed", "parallel"),
        mode="before",
    )(keyword)

    def placed(self, base: Path) -> dict[str, Any]:
        return {"village": beside(base, self.village)}


class TournamentSettings(GameSettings):
    called = "The tournament's settings"
    example = 'contestants = ["MODEL", "logic"]'

    contestants: tuple[Contestant, ...] = Field(default=(), max_length=MOST_CONTESTANTS)
    schedule: tuple[Schedule, ...] = ()

    @field_validator("schedule", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        names = as_list(value)
        return [re.sub("[ _]", "-", fold(name)) if isinstance(name, str) else name for name in names]

    @field_validator("contestants", mode="before")
    @classmethod
    def _names_or_tables(cls, value: object) -> object:
        return [Contestant.parse(one) if isinstance(one, str) else one for one in as_list(value)]

    def placed(self, base: Path) -> dict[str, Any]:
        return super().placed(base) | {"contestants": [each.placed(base) for each in self.contestants]}
