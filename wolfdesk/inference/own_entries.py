"""Adding to and removing from the user's `models.toml`, with its comments and layout left alone."""

import json
import re
import tomllib
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from wolfdesk.drafts import draft_of
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text, validated
from wolfdesk.inference.catalogue import BOTS, Catalogue, Entry, own_file


def name_for(model: str) -> str:
    """The last part of an id or a path, as a name."""
    return re.sub(r"[^\w.]+", "-", fold(Path(model).name)).strip("-.") or "model"


def unused(name: str, catalogue: Catalogue) -> str:
    """The name, with a number if it is taken."""
    taken = {*BOTS, *(entry.name for entry in catalogue.entries)}
    return next(free for n in count(1) if (free := f"{name}-{n}" if n > 1 else name) not in taken)


def checked(typed: str) -> str:
    """A name that a new entry may have."""
    name = fold(typed)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise WolfdeskError(f"{name!r} cannot name a model. Use letters, digits, dots and hyphens.")
    if name in BOTS:
        raise WolfdeskError(f"{name} is the name of a bot. Choose another name.")
    if any(entry.name == name for entry in Catalogue.load().entries):
        raise WolfdeskError(f"There is already a model named {name}. Choose another name.")
    return name


def served(model: str, backend: str, base_url: str = "", api_key_env: str | None = None) -> Entry:
    """The entry of a model on a server, not yet added."""
    name = name_for(model)
    if any(entry.name == name and not entry.on_server for entry in Catalogue.load().entries):
        name += f"-{fold(backend)}"
    server = {"backend": backend, "base_url": base_url, "api_key_env": api_key_env}
    return validated(Entry, {"name": name, "model": model.strip(), **server}, "The server")


def changed(entry: Entry, **changes: object) -> Entry:
    return validated(Entry, dict(entry) | changes, entry.name)


def adopt(entry: Entry, name: str, **changes: object) -> Entry:
    """Adds a model with this entry's settings, but for `changes`. None takes a key away."""
    keys = entry.model_dump(exclude_defaults=True, exclude={"name", "default_from"})
    keys |= {"borrowed": entry.borrowed or None} | changes
    return add(name, {key: value for key, value in keys.items() if value is not None})


def add(name: str, keys: Mapping[str, object]) -> Entry:
    name = checked(name)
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
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            draft.write_text(text, encoding="utf-8")
    except OSError as error:
        raise WolfdeskError(
            f"Cannot write {path}: {error.strerror}. It is unchanged. Check the disk's space and the folder."
        ) from error
