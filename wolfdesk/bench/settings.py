"""How every benchmark reads what a user asks of it, by flags or in a TOML file."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.game.view import Language
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.language.phrases import LANGUAGES, system_language


class LenientModel(BaseModel):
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


class RunSettings(LenientModel):
    """The settings of one kind of run."""

    called: ClassVar[str]
    """What an error calls them."""
    example: ClassVar[str]
    """A first line for a file."""

    @classmethod
    def gather(cls, file: Path | None, flags: Mapping[str, object]) -> Self:
        """Flags override the file, and a size by either deals or hours replaces the file's size."""
        given = {key: value for key, value in flags.items() if value not in (None, [], ())}
        filed = cls._filed(file) if file else {}
        sizes = {"deals", "hours"} if given.keys() & {"deals", "hours"} else set()
        return validated(cls, {key: filed[key] for key in filed if key not in sizes} | given, cls.called)

    @classmethod
    def _filed(cls, file: Path) -> dict[str, Any]:
        settings = validated(cls, read_toml(file), file)
        if not settings.model_fields_set:
            raise WolfdeskError(f"{file} holds no settings. Begin with {cls.example}.")
        keys = dict(settings) | settings.placed(file.absolute().parent)
        return {key: value for key, value in keys.items() if key in settings.model_fields_set}

    def placed(self, base: Path) -> dict[str, Any]:
        """The keys that may hold a path, which in a file starts from that file's folder."""
        return {}


def default_language(entries: Sequence[Entry], own: Language | None) -> Language:
    """`own`, or the system's, unless a model does not speak it and all of them speak the other."""
    own = own or system_language()
    return next((each for each in (own, *LANGUAGES) if all(each in e.languages for e in entries)), own)


def keyword(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true and false do not belong here")
    return fold(value) if isinstance(value, str) else value


def as_list(value: object) -> list[object]:
    """One item needs no brackets."""
    return list(value) if isinstance(value, list | tuple) else [value]


def beside(base: Path, name: str) -> str:
    """A name stays a name unless it looks like a path, and something lies there."""
    return str(base / name) if {"/", "."} & {*name} and os.path.lexists(base / name) else name


def home_folder(path: Path) -> Path:
    """With `~` spelt out, which a shell does not do after a comma."""
    parts = path.parts
    return Path.home().joinpath(*parts[1:]) if unicodedata.normalize("NFKC", str(path))[:2] == "~/" else path
