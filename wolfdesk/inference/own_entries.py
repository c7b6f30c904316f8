"""Adding to and removing from the user's `models.toml`, with its comments and layout left alone."""

import json
import os
import re
import tomllib
from collections.abc import Mapping

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file


def add(name: str, keys: Mapping[str, object]) -> Entry:
    catalogue, name = Catalogue.load(), fold(name)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise WolfdeskError(f"{name!r} cannot name a model. Use letters, digits, dots and hyphens.")
    if any(entry.name == name for entry in catalogue.entries):
        raise WolfdeskError(f"There is already a model named {name}. Choose another name with --name.")
    lines = [f'[models."{name}"]', *(f"{key} = {_toml(value)}" for key, value in keys.items())]
    text = "\n\n".join(filter(None, [_text().rstrip(), "\n".join(lines)])) + "\n"
    added = _read(text)
    if added is None:
        raise WolfdeskError(f"{own_file()} is laid out so that nothing can be appended. Add {name} by hand.")
    _save(text)
    return added.find(name)


def remove(name: str) -> None:
    catalogue = Catalogue.load()
    if catalogue.chosen == name:
        raise WolfdeskError(f"{name} is the default in {own_file()}. Change that line first.")
    rest = tuple(entry for entry in catalogue.entries if entry.name != name)
    # A table runs from its heading to the comments above the next. The cut is checked by reading the result.
    for table in re.finditer(
        r"^[ \t]*\[.*(?:(?:\n[ \t]*(?:#.*)?)*\n[ \t]*[^\s#\[].*)*\n*", _text(), re.MULTILINE
    ):
        text = table.string[: table.start()] + table.string[table.end() :]
        try:
            left = _read(text)
        except WolfdeskError:
            continue
        if left and left.entries == rest:
            _save(text)
            return
    raise WolfdeskError(f"{name} has no heading of its own in {own_file()}. Delete its lines by hand.")


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _text() -> str:
    return read_text(own_file()) if own_file().exists() else ""


def _read(text: str) -> Catalogue | None:
    try:
        return Catalogue.shipped().overlaid(tomllib.loads(text), own_file())
    except tomllib.TOMLDecodeError:
        return None


def _save(text: str) -> None:
    path = own_file().resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WolfdeskError(
            f"Cannot write {path}: {error.strerror}. It is unchanged. Check the disk's space and the folder."
        ) from error
