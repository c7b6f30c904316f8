"""The settings of a tournament, and those that a tuning run shares with it."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator

from wolfdesk.bench.settings.base import (
    SEED_RANGE,
    Flag,
    LenientModel,
    RunSettings,
    as_list,
    beside,
    home_folder,
)
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.view import Language
from wolfdesk.game.village import MOST_ROUNDS

DEALS = 50
"""The number of deals if neither `deals` nor `hours` is given."""
MOST_DEALS = 100_000
MOST_PARALLEL = 64


class Schedule(StrEnum):
    MIXED = "mixed"
    """Each pair at a table of `logic` bots, a seat each. In the other schedules, each holds a whole side."""
    ROUND_ROBIN = "round-robin"
    SELF_PLAY = "self-play"
    ANCHORS = "anchors"
    """Each contestant against `logic` and `random`."""


class Draws(StrEnum):
    HALF = "half"
    """Half a win for each side."""
    WEREWOLVES = "werewolves"
    """A win for the werewolves, since the village had to find them and did not."""


class Contestant(LenientModel):
    """A bot, or a model with the options that shape its prompts."""

    model: str = Field(min_length=1)
    """A name as for `wolfdesk play`, or `logic:30` for the logic bot with 30% random moves."""
    name: str = Field(default="", max_length=100)
    assist: Assist | None = None
    """None means the tournament's own setting. The same applies to `memory`."""
    memory: Memory | None = None
    playbooks: Path | None = None
    prompts: Path | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads `M` or `M,assist=coach,playbooks=FOLDER`."""
        model, *rest = re.split(r"[,，、]\s*(\w+)\s*[=＝]", text)
        if len(set(rest[::2])) < len(rest[::2]):
            raise WolfdeskError("bench.model_key_twice", text=text)
        keys = {key: value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)}
        return validated(cls, {**keys, "model": model.strip()}, f"--model {text}")

    @property
    def spelt(self) -> str:
        """The contestant in the form that `parse` reads."""
        keys = self.model_dump(exclude={"model"}, exclude_defaults=True)
        return ",".join((self.model, *(f"{key}={value}" for key, value in keys.items())))

    def placed(self, base: Path) -> Self:
        folders = {"playbooks": self.playbooks, "prompts": self.prompts}
        moved = {key: base / home_folder(path) for key, path in folders.items() if path}
        return self.model_copy(update={"model": beside(base, self.model), **moved})


def _names_or_tables(value: object) -> object:
    return [Contestant.parse(one) if isinstance(one, str) else one for one in as_list(value)]


Contestants = Annotated[
    tuple[Contestant, ...],
    Field(max_length=16),
    BeforeValidator(_names_or_tables),
    Flag(
        "A contestant: a model, `logic`, `random`, or `logic:30` for 30% random moves. A model may be "
        "followed by ,assist=LEVEL ,memory=KIND ,playbooks=FOLDER ,prompts=FOLDER or ,name=NAME.",
        "--model",
        "M",
    ),
]
# The catalogue's assist is not used, since with `script` the logic bot would make the model's moves.
SharedAssist = Annotated[
    Assist, Flag("How much help models get, unless they have their own. The default is memo.", in_form=False)
]
SharedMemory = Annotated[
    Memory, Flag("How much talk models keep, unless they have their own. The default is full.", in_form=False)
]
Deals = Annotated[int | None, Field(ge=1, le=MOST_DEALS)]
Hours = Annotated[float | None, Field(gt=0, le=24 * 30)]
Context = Annotated[int | None, Field(ge=1024)]
VillageName = Annotated[
    str, Flag("A village's name, or a TOML file. The default is aiwolf5.", metavar="NAME|FILE")
]
Rounds = Annotated[int | None, Field(ge=1, le=MOST_ROUNDS), Flag("Rounds of talk a day.")]
GameLanguage = Annotated[Language | None, Flag("The language. The default is yours, if the models speak it.")]
DrawRule = Annotated[Draws, Flag("Who wins a draw.", metavar="half|werewolves", as_text=True)]
Seed = Annotated[int | None, SEED_RANGE, Flag("Fixes every deal and draw.")]
Parallel = Annotated[
    int | None,
    Field(ge=1, le=MOST_PARALLEL),
    Flag("Games to play at once. The default is what memory allows."),
]


class TournamentSettings(RunSettings):
    kind = "tournament"
    purpose = "Rate contestants on duplicate deals."
    called = Message("bench.tournament_settings")
    example = 'contestants = ["MODEL", "logic"]'
    plays_games = reports_in_lang = True
    form = ("contestants", "schedule", ("deals", "village", "lang"), "#size")
    more = (("draws", "rounds", "seed"), ("context", "parallel"))

    contestants: Contestants = ()
    schedule: Annotated[
        tuple[Schedule, ...],
        Flag(
            "mixed (the default: a seat each, at a table of logic bots). Or a whole side each: round-robin, "
            "anchors (against logic and random) or self-play. Give it again to combine those three.",
            metavar="NAME",
            as_text=True,
        ),
    ] = ()
    deals: Annotated[Deals, Flag("Every pair plays each deal twice. The default is 50.", suggested=DEALS)] = (
        None
    )
    hours: Annotated[Hours, Flag("As many deals as fit in this time.", suggested=8)] = None
    village: VillageName = "aiwolf5"
    rounds: Rounds = None
    lang: GameLanguage = None
    assist: SharedAssist = Assist.MEMO
    memory: SharedMemory = Memory.FULL
    context: Annotated[Context, Flag("Context, in tokens. The default is the most all models allow.")] = None
    draws: DrawRule = Draws.HALF
    seed: Seed = None
    parallel: Parallel = None

    @field_validator("schedule", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        names = as_list(value)
        return [re.sub("[ _]", "-", fold(name)) if isinstance(name, str) else name for name in names]

    def placed(self, base: Path) -> dict[str, Any]:
        contestants = [each.placed(base) for each in self.contestants]
        return {"village": beside(base, self.village), "contestants": contestants}
