"""Reading and writing personas files. The user's own cast is one, in the data folder."""

import os
import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

import tomlkit
from pydantic import BaseModel, ConfigDict, Field

from wolfdesk.atomic_write import atomic_write, refuse_own_file
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.language.characters import shipped_key, shipped_keys
from wolfdesk.language.voices import NEUTRAL
from wolfdesk.paths import home
from wolfdesk.pictures import digest, read_portrait

LONGEST = 500
"""The most characters in a setting or a trait, since each is in every prompt."""
TRAITS = ("voice", "temperament", "motive")
"""What a model reads about its character."""


class Persona(BaseModel):
    """One character's table. None leaves a value as it is shipped."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str | None = None
    portrait: str | bytes | None = Field(default=None, repr=False)
    """A shipped character's key, or a portrait that `pictures` made."""
    style: str | None = None
    """How a bot speaks: a shipped character's key, or `NEUTRAL`."""
    voice: str | None = Field(default=None, max_length=LONGEST)
    temperament: str | None = Field(default=None, max_length=LONGEST)
    motive: str | None = Field(default=None, max_length=LONGEST)


Edits: TypeAlias = Mapping[str, Persona]
"""Personas, by the key of the shipped character that each one changes."""


def own_cast_file() -> Path:
    return home() / "cast.toml"


def read_personas(path: Path) -> Edits:
    """A file's personas, with their pictures. `personas.problems` checks the names."""
    personas = {}
    for heading, table in read_toml(path).items():
        key = shipped_key(heading)
        if key is None or not isinstance(table, dict):
            known = "], [".join(shipped_keys())
            raise WolfdeskError("players.persona_unknown", path=path, name=heading, names=known)
        folded = {fold(field): value for field, value in table.items()}
        if key in personas or len(folded) < len(table):
            raise WolfdeskError("players.persona_twice", path=path, name=heading)
        place = f"{path}, [{heading}]"
        portrait = folded.pop("portrait", None)
        persona = validated(Persona, folded, place)
        try:
            found = {"portrait": _portrait(portrait, path.parent), "style": _style(persona.style)}
        except WolfdeskError as error:
            raise WolfdeskError("files.at", place=place, problem=error.message) from error
        personas[key] = persona.model_copy(update=found)
    if all(persona == Persona() for persona in personas.values()):
        raise WolfdeskError("players.personas_empty", path=path)
    return personas


def read_own_cast() -> Edits:
    path = own_cast_file()
    return read_personas(path) if os.path.exists(path) else {}  # noqa: PTH110 (pathlib's can raise)


def export_personas(edits: Edits, path: Path) -> None:
    """Writes a personas file where the user chose, with its pictures in a folder beside it."""
    refuse_own_file(path)
    _write(edits, path)


def save_own_cast(edits: Edits) -> None:
    """Replaces the own cast, or removes it if there are no edits. An unreadable one is copied first."""
    path = own_cast_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            before = read_own_cast()
        except WolfdeskError:
            shutil.copy(path, path.with_stem(f"cast-{datetime.now():%Y%m%d-%H%M%S}"))
            before = {}
        if edits:
            _write(edits, path)
        else:
            path.unlink(missing_ok=True)
        for unused in _pictures(before, path).keys() - _pictures(edits, path).keys():
            unused.unlink(missing_ok=True)
    except OSError as error:
        raise WolfdeskError("files.cannot_write", path=path, error=error) from error


def _portrait(typed: object, folder: Path) -> str | bytes | None:
    if typed is None:
        return None
    if isinstance(typed, str) and "\0" not in typed:
        if key := shipped_key(typed):
            return key
        path = folder / os.path.expanduser(typed.strip())  # noqa: PTH111 (pathlib's raises for `~name`)
        if Path(typed).suffix or os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a long name)
            return read_portrait(path)
    raise WolfdeskError("players.no_such_portrait", portrait=typed, known=", ".join(shipped_keys()))


def _style(typed: str | None) -> str | None:
    if typed is None:
        return None
    if style := NEUTRAL if fold(typed) == NEUTRAL else shipped_key(typed):
        return style
    raise WolfdeskError("players.no_such_style", style=typed, known=", ".join((*shipped_keys(), NEUTRAL)))


def _write(edits: Edits, path: Path) -> None:
    """Writes the pictures first, and never over other ones, so that a failure leaves the old cast whole."""
    tables: dict[str, dict[str, Any]] = {}
    for key in filter(edits.__contains__, shipped_keys()):
        tables[key] = edits[key].model_dump(exclude_none=True)
        if isinstance(portrait := edits[key].portrait, bytes):
            tables[key]["portrait"] = _picture_file(portrait, path).relative_to(path.parent).as_posix()
    try:
        for file, data in (*_pictures(edits, path).items(), (path, tomlkit.dumps(tables).encode())):
            file.parent.mkdir(exist_ok=True)
            with atomic_write(file) as draft:
                draft.write_bytes(data)
    except OSError as error:
        raise WolfdeskError("files.cannot_write", path=path, error=error) from error


def _pictures(edits: Edits, path: Path) -> dict[Path, bytes]:
    portraits = (persona.portrait for persona in edits.values())
    return {_picture_file(each, path): each for each in portraits if isinstance(each, bytes)}


def _picture_file(portrait: bytes, path: Path) -> Path:
    return path.parent / f"{path.stem}-pictures" / f"{digest(portrait)}.png"
