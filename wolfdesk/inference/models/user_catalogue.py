"""Adding to and removing from the user's `models.toml`, with its comments and layout left alone."""

import codecs
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.container import Container
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from wolfdesk.atomic_write import atomic_write
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, read_text, validated
from wolfdesk.inference.models.catalogue import BOTS, Catalogue, Entry, own_file


def name_for(model: str) -> str:
    """The last part of an id or a path, as a name."""
    return re.sub(r"[^\w.]+", "-", fold(Path(model).name)).strip("-.") or "model"


def unused(name: str, catalogue: Catalogue) -> str:
    """The name, with a number if it is taken."""
    taken = {*BOTS, *(entry.name for entry in catalogue.entries)}
    return next(free for n in count(1) if (free := f"{name}-{n}" if n > 1 else name) not in taken)


def checked(typed: str) -> str:
    """The typed name in its stored form. Raises if a new entry may not have it."""
    name = fold(typed)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise WolfdeskError("models.bad_name", name=name)
    if name in BOTS:
        raise WolfdeskError("models.bot_name", name=name)
    if any(entry.name == name for entry in Catalogue.load().entries):
        raise WolfdeskError("models.name_taken", name=name)
    return name


def served(model: str, backend: str, base_url: str = "", api_key_env: str | None = None) -> Entry:
    """The entry of a model on a server, not yet added."""
    name = name_for(model)
    if any(entry.name == name and not entry.on_server for entry in Catalogue.load().entries):
        name += f"-{fold(backend)}"
    server = {"backend": backend, "base_url": base_url, "api_key_env": api_key_env}
    return validated(
        Entry, {"name": name, "model": model.strip(), **server}, Message("models.server_settings")
    )


def changed(entry: Entry, **changes: object) -> Entry:
    """A validated copy of the entry with these changes."""
    return validated(Entry, dict(entry) | changes, entry.name)


def adopt(entry: Entry, name: str, **changes: object) -> Entry:
    """Add a model with this entry's settings and any `changes`. A change to None removes that key."""
    keys = entry.model_dump(exclude_defaults=True, exclude={"name", "default_from"})
    keys |= {"borrowed": entry.borrowed or None} | changes
    return add(name, {key: value for key, value in keys.items() if value is not None})


def add(name: str, keys: Mapping[str, object]) -> Entry:
    name, text = checked(name), _text()
    document = tomlkit.parse(text)
    models = next((table for key, table in document.items() if fold(key) == "models"), None)
    if isinstance(models, InlineTable):
        models[name] = keys
        text = document.as_string()
    else:
        # At the end, so that no comment is parted from the entry below it.
        text = "\n\n".join(filter(None, [text.rstrip(), tomlkit.dumps({"models": {name: keys}})]))
    return _save(text, name).find(name)


def remove(name: str) -> None:
    """Remove an entry. Comments on lines of their own all stay, since one may be about the next entry."""
    if Catalogue.load().chosen == name:
        raise WolfdeskError("models.is_default", name=name, path=own_file())
    document = tomlkit.parse(_text())
    _drop(document, f"models.{name}")
    _save(document.as_string(), name)


def _drop(container: Container, path: str) -> None:
    """Remove the table at a dotted path. Dots may be spelt as nested tables, which may hold other entries."""
    for index, (key, table) in enumerate(container.body):
        if key is None or not isinstance(table, Table | InlineTable):
            continue
        if fold(key.key) != path:
            if path.startswith(stem := f"{fold(key.key)}."):
                _drop(table.value, path.removeprefix(stem))
        elif isinstance(table, InlineTable):
            container.remove(key)
        else:
            # Deleting the table would delete its comments. Emptied of keys, it is written with no heading.
            table.value.body[:] = [
                (inner, Whitespace(item.as_string()) if isinstance(item, Comment) else item)
                for inner, item in table.value.body
                if isinstance(item, Comment | Whitespace | Table)
            ]
            container.body[index] = key, Table(table.value, table.trivia, False, is_super_table=True)


def _text() -> str:
    return read_text(own_file()) if own_file().exists() else ""


def _save(text: str, name: str) -> Catalogue:
    """Write the file if `name` is the only entry that changes. Its BOM and line endings are kept."""
    path, after = own_file().resolve(), None
    with suppress(tomllib.TOMLDecodeError):
        after = Catalogue.shipped().overlaid(tomllib.loads(text), own_file())
    if not after or {entry.name for entry in set(Catalogue.load().entries) ^ set(after.entries)} != {name}:
        raise WolfdeskError("models.unsafe_layout", path=path, name=name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        before = path.read_bytes() if path.exists() else b""
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        with atomic_write(path) as draft:
            draft.write_text(text.replace("\n", "\r\n") if b"\r\n" in before else text, encoding=encoding)
    except OSError as error:
        raise WolfdeskError("models.cannot_write_catalogue", path=path, error=error) from error
    return after
