"""The base class of a run's settings, and the description of one setting for flags and forms."""

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from types import UnionType
from typing import Any, ClassVar, Literal, Self, TypeAlias, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from wolfdesk.errors import InvalidValueError, Message, WolfdeskError
from wolfdesk.files import fold, read_toml, validated

SEED_RANGE = Field(ge=0, lt=2**53)
"""The range of `lobby.setup.SEED_BITS`, whose module is slow to import."""
Layout: TypeAlias = tuple[str | tuple[str, ...], ...]
"""A form's rows. A row is a setting's key, several keys side by side, or `#` and the key of a hint."""


@dataclass(frozen=True)
class Flag:
    """The annotation that gives a setting its flag and its field in the form."""

    help: str
    name: str = ""
    """The flag, where it is not `--` and the setting's key."""
    metavar: str | None = None
    """The value's name in the help. Alternatives, as in `memo|coach`, are all that the form offers."""
    as_text: bool = False
    """Whether the flag's value is passed on as a string, to be parsed by the settings class."""
    twice: Message | None = None
    """The error for repeating a flag that takes one value. Without one, the last value is used."""
    suggested: float | None = None
    """The number that the form shows for a setting whose default is None."""
    in_form: bool = True


class SettingInfo:
    """One field of a settings class: its flag, type, default and limits."""

    def __init__(self, owner: type[BaseModel], key: str) -> None:
        field = owner.model_fields[key]
        self.key, self.default, self._metadata = key, field.default, field.metadata
        self.many = get_origin(field.annotation) is tuple
        wrapped = self.many or get_origin(field.annotation) in (Union, UnionType)
        self.type: Any = get_args(field.annotation)[0] if wrapped else field.annotation
        """The type of one value."""

    @property
    def flag(self) -> Flag:
        return next(each for each in self._metadata if isinstance(each, Flag))

    @property
    def choices(self) -> list[str]:
        """The values of an enumeration or a `Literal`. Any other type has none."""
        if get_origin(self.type) is Literal:
            return list(get_args(self.type))
        return [each.value for each in self.type] if issubclass(self.type, StrEnum) else []

    def limit(self, name: Literal["ge", "le", "lt", "max_length"]) -> Any:
        return next((getattr(each, name) for each in self._metadata if hasattr(each, name)), None)


class LenientModel(BaseModel):
    """A pydantic model that accepts keys, keywords and numbers in any case, and in full-width characters."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _keys_folded(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        folded = {fold(key): value for key, value in data.items()}
        if len(folded) < len(data):
            raise InvalidValueError("bench.key_twice")
        return folded

    @field_validator("*", mode="before")
    @classmethod
    def _keyword_folded(cls, value: object, info: ValidationInfo) -> object:
        setting = SettingInfo(cls, str(info.field_name))
        if setting.many or not (setting.choices or setting.type in (int, float)):
            return value
        if isinstance(value, bool):
            raise InvalidValueError("bench.boolean")
        return fold(value) if isinstance(value, str) else value


class RunSettings(LenientModel):
    """The settings of one kind of run. Every field has a `Flag`, and the help lists them in order."""

    kind: ClassVar[str]
    """The name of the command, and of the package in `wolfdesk.bench` that does the run."""
    purpose: ClassVar[str]
    """The command's help."""
    called: ClassVar[Message]
    """How an error message refers to these settings."""
    example: ClassVar[str] = ""
    """An example line, shown if a settings file is empty. A kind without one has no `--file`."""
    plays_games: ClassVar[bool] = False
    """Whether the run plays whole games. If so, it takes `--cluster`."""
    reports_in_lang: ClassVar[bool] = False
    """Whether the command reports in the games' `--lang`, and not in the user's language."""
    form: ClassVar[Layout]
    more: ClassVar[Layout] = ()
    """The rows under "More settings". A setting that is in neither layout is added after them."""

    @classmethod
    def described(cls) -> dict[str, SettingInfo]:
        return {key: SettingInfo(cls, key) for key in cls.model_fields}

    @property
    def notice(self) -> str | None:
        """The key of a line in `bench.toml` that the command prints as the run begins."""
        return None

    @classmethod
    def gather(cls, file: Path | None, flags: Mapping[str, object]) -> Self:
        """Merges a file with flags, which override it. `--deals` or `--hours` drops both from the file."""
        given = {key: value for key, value in flags.items() if value not in (None, [], ())}
        loaded = cls._from_file(file) if file else {}
        sizes = {"deals", "hours"} if given.keys() & {"deals", "hours"} else set()
        return validated(cls, {key: loaded[key] for key in loaded if key not in sizes} | given, cls.called)

    @classmethod
    def _from_file(cls, file: Path) -> dict[str, Any]:
        settings = validated(cls, read_toml(file), file)
        if not settings.model_fields_set:
            raise WolfdeskError("bench.empty_settings", file=file, example=cls.example)
        keys = dict(settings) | settings.placed(file.absolute().parent)
        return {key: value for key, value in keys.items() if key in settings.model_fields_set}

    def placed(self, base: Path) -> dict[str, Any]:
        """The settings that may hold a path, resolved against `base`, the folder of the settings file."""
        return {}


def as_list(value: object) -> list[object]:
    """A value as a list, so that one item needs no brackets."""
    return list(value) if isinstance(value, list | tuple) else [value]


def beside(base: Path, name: str) -> str:
    """`name` as a path in `base`, if it looks like a path and something is there. Otherwise `name`."""
    return str(base / name) if {"/", "."} & {*name} and os.path.lexists(base / name) else name


def home_folder(path: Path) -> Path:
    """The path with a leading `~` expanded, which a shell does not do after a comma."""
    parts = path.parts
    return Path.home().joinpath(*parts[1:]) if unicodedata.normalize("NFKC", str(path))[:2] == "~/" else path
