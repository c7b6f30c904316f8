"""What a user asks of a tuning run, by flags or in a TOML file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator

from wolfdesk.bench.tournament.settings import (
    LEAST_CONTEXT,
    MOST_DEALS,
    MOST_PARALLEL,
    Draws,
    _keyword,
    _Typed,
    home_folder,
)
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.view import Language
from wolfdesk.game.village import MOST_ROUNDS
from wolfdesk.lobby.setup import SEED_BITS

MOST_ATTEMPTS = 20
MOST_STUDY = 1000


class Settings(_Typed):
    """None leaves a choice to the model, the village or the machine."""

    model: str | None = Field(default=None, min_length=1)
    """Who plays. It may go on as a tournament's contestant does, with `,assist=coach` and the like."""
    reviser: str | None = Field(default=None, min_length=1)
    """Who rewrites the playbook. None is the model that plays."""
    playbooks: Path | None = None
    """The user's own, to start from."""
    roles: tuple[str, ...] = ()
    """Whose playbooks to revise, an attempt each in turn. `everyone` is the one that all roles read."""
    attempts: int = Field(default=3, ge=1, le=MOST_ATTEMPTS)
    study: int | None = Field(default=None, ge=1, le=MOST_STUDY)
    """The games that are played first, for the reviser to read."""
    deals: int | None = Field(default=None, ge=1, le=MOST_DEALS)
    """For the test of each revision."""
    hours: float | None = Field(default=None, gt=0, le=24 * 30)
    """For the whole run."""
    into: Path | None = None
    """A folder that does not exist yet, for a revision that is better."""
    village: str = "aiwolf5"
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    lang: Language | None = None
    assist: Assist = Assist.MEMO
    memory: Memory = Memory.FULL
    context: int | None = Field(default=None, ge=LEAST_CONTEXT)
    draws: Draws = Draws.HALF
    seed: int | None = Field(default=None, ge=0, lt=2**SEED_BITS)
    parallel: int = Field(default=1, ge=1, le=MOST_PARALLEL)

    _keywords = field_validator(
        *("attempts", "study", "deals", "hours", "rounds", "lang", "assist", "memory", "context", "draws"),
        *("seed", "parallel"),
        mode="before",
    )(_keyword)

    @field_validator("roles", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        each = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(one, str) for one in each):
            return each
        return [name.strip() for one in each for name in re.split("[,、]", fold(str(one))) if name.strip()]

    @field_validator("playbooks", "into")
    @classmethod
    def _is_a_path(cls, path: Path | None) -> Path | None:
        if path and "\0" in str(path):
            raise ValueError("a path cannot hold a null character")
        return path and home_folder(path)

    @classmethod
    def gather(cls, file: Path | None, flags: Mapping[str, Any]) -> Self:
        """Flags override the file, and a size by either deals or hours replaces the file's size."""
        given = {key: value for key, value in flags.items() if value not in (None, [], ())}
        filed = cls._read(file) if file else {}
        if given.keys() & {"deals", "hours"}:
            filed |= {"deals": None, "hours": None}
        return validated(cls, filed | given, "The tuning run's settings")

    @classmethod
    def _read(cls, file: Path) -> dict[str, Any]:
        """A path in a file starts from that file's folder."""
        filed, base = validated(cls, read_toml(file), file).model_dump(exclude_unset=True), file.parent
        if not filed:
            raise WolfdeskError(f'{file} holds no settings. Begin with model = "MODEL".')
        for key, value in filed.items():
            named = key in ("model", "reviser", "village") and re.fullmatch(r"[^\0]{1,200}", value)
            if key in ("playbooks", "into") or (
                named and re.search("[/.]", value) and (base / value).exists()
            ):
                filed[key] = str((base / value).absolute())
        return filed
