"""What a user asks of a tournament, by flags or in a TOML file."""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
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


class _Typed(BaseModel):
    """Keys and keywords are read in any case and width."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _keys_folded(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        folded = {fold(key): value for key, value in data.items()}
        if len(folded) < len(data):
            raise ValueError("a key is there twice; keep one")
        return folded


def _keyword(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true and false do not belong here")
    return fold(value) if isinstance(value, str) else value


class Contestant(_Typed):
    """A bot, or a model with all that shapes its prompts."""

    model: str = Field(min_length=1)
    """As for `wolfdesk play`, or `logic:30` for the logic bot with 30% of its moves made at random."""
    name: str = Field(default="", max_length=100)
    assist: Assist | None = None
    """None takes the tournament's, as with `memory`."""
    memory: Memory | None = None
    playbooks: Path | None = None
    prompts: Path | None = None

    _keywords = field_validator("assist", "memory", mode="before")(_keyword)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `M` or `M,assist=coach,playbooks=FOLDER`."""
        model, *rest = re.split(r"[,，、]\s*(\w+)\s*[=＝]", text)
        if len(set(rest[::2])) < len(rest[::2]):
            raise WolfdeskError(f"--model {text}: a key is there twice. Keep one.")
        keys = {key: value.strip() for key, value in zip(rest[::2], rest[1::2], strict=True)}
        return validated(cls, {**keys, "model": model.strip()}, f"--model {text}")


class Settings(_Typed):
    """None leaves a choice to the contestants, the village or the machine."""

    contestants: tuple[Contestant, ...] = Field(default=(), max_length=MOST_CONTESTANTS)
    schedule: tuple[Schedule, ...] = ()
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
    )(_keyword)

    @field_validator("schedule", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        names = value if isinstance(value, list | tuple) else [value]
        return [re.sub("[ _]", "-", fold(name)) if isinstance(name, str) else name for name in names]

    @field_validator("contestants", mode="before")
    @classmethod
    def _names_or_tables(cls, value: object) -> object:
        each = value if isinstance(value, list | tuple) else [value]
        return [Contestant.parse(one) if isinstance(one, str) else one for one in each]

    @classmethod
    def gather(cls, file: Path | None, flags: Mapping[str, Any]) -> Self:
        """Flags override the file, and a size by either deals or hours replaces the file's size."""
        given = {key: value for key, value in flags.items() if value not in (None, [], ())}
        filed = cls._read(file).model_dump(exclude_unset=True) if file else {}
        if given.keys() & {"deals", "hours"}:
            filed |= {"deals": None, "hours": None}
        return validated(cls, filed | given, "The tournament's settings")

    @classmethod
    def _read(cls, file: Path) -> Self:
        """A path in a file starts from that file's folder."""
        settings, base = validated(cls, read_toml(file), file), file.absolute().parent
        if not settings.model_fields_set:
            raise WolfdeskError(f'{file} holds no settings. Begin with contestants = ["MODEL", "logic"].')

        def found(name: str) -> str:
            """A name stays a name unless something by that name lies beside the file."""
            beside = "\0" not in name and len(name) < 200 and (base / name).exists()
            return str(base / name) if beside and re.search(r"[/.]", name) else name

        def placed(each: Contestant) -> Contestant:
            folders = {key: getattr(each, key) for key in ("playbooks", "prompts")}
            moved = {key: base / home_folder(path) for key, path in folders.items() if path}
            return each.model_copy(update={"model": found(each.model), **moved})

        changes = {
            "contestants": tuple(map(placed, settings.contestants)),
            "village": found(settings.village),
        }
        return settings.model_copy(update=changes)


def home_folder(path: Path) -> Path:
    """With `~` spelt out, which a shell does not do after a comma."""
    parts = path.parts
    return Path.home().joinpath(*parts[1:]) if unicodedata.normalize("NFKC", str(path))[:2] == "~/" else path
