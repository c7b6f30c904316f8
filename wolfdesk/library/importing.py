"""Importing files and folders of games into the library, in any format."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import read_text
from wolfdesk.game.view import View
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf import log, server_log
from wolfdesk.library.limits import LARGEST_FILE
from wolfdesk.library.safe_text import OneLine
from wolfdesk.library.store import GameId, Library

SUFFIXES = (".jsonl", ".log", ".json")
"""The suffixes of the files taken from a folder. A file that is given by name may have any."""
_LOG = re.compile(r"\A\s*\d+,|^\W{0,9}\d+\W{1,9}status\W", re.IGNORECASE | re.MULTILINE)
# Inside a JSON string the quotes are escaped, so nobody's speech can match these.
_OUR_EXPORT = re.compile(r'"format"\s*:\s*"wolfdesk"')
_SERVER_LOG = re.compile(r'"win_side"\s*:|"request"\s*:\s*"\{\s*\\"request\\"')
_REALTIME = re.compile(r'"is_day"\s*:')


@dataclass(frozen=True)
class Imported:
    path: Path
    game: GameId


@dataclass(frozen=True)
class AlreadyThere:
    path: Path
    game: GameId


@dataclass(frozen=True)
class ImportFailed:
    path: Path
    reason: Message
    """One line that names the file and the place at fault."""


Outcome: TypeAlias = Imported | AlreadyThere | ImportFailed


@dataclass(frozen=True)
class ImportProgress:
    outcome: Outcome
    done: int
    total: int


def import_paths(library: Library, paths: Iterable[Path]) -> Iterator[ImportProgress]:
    """Imports one file for each step of the iteration. To cancel, stop iterating: imported games stay.

    A bad file gives `ImportFailed`. Only an error of the library raises, as it would fail every later file.
    """
    found = [each for path in paths for each in _files(path)]
    for done, each in enumerate(found, 1):
        outcome = each if isinstance(each, ImportFailed) else _import(library, each)
        yield ImportProgress(outcome, done, len(found))


def read(path: Path) -> View:
    """The game in a file. The format is told from the contents, not the name."""
    text = read_text(path, LARGEST_FILE)
    if not text.strip():
        raise WolfdeskError("library.empty_file", path=path)
    if _LOG.search(text):
        return log.parse(text, path)
    if _OUR_EXPORT.search(text):
        return jsonl.parse(text, path)
    if _REALTIME.search(text):
        raise WolfdeskError("library.viewer_feed", path=path)
    if _SERVER_LOG.search(text):
        return server_log.parse(text, path)
    raise WolfdeskError("library.unknown_file", path=path)


def _import(library: Library, path: Path) -> Outcome:
    try:
        record = read(path)
    except WolfdeskError as error:
        return ImportFailed(path, OneLine(error.message))
    game, new = library.add(record)
    return Imported(path, game) if new else AlreadyThere(path, game)


def _files(path: Path) -> list[Path | ImportFailed]:
    if not os.path.isdir(path):  # noqa: PTH112 (pathlib's raises for a name that is too long)
        return [path]
    found: list[Path | ImportFailed] = []

    def unreadable(error: OSError) -> None:
        reason = Message("library.cannot_read_folder", path=error.filename, error=error)
        found.append(ImportFailed(Path(error.filename), OneLine(reason)))

    for folder, folders, names in os.walk(path, onerror=unreadable):
        # Hidden files include the `._name.log` that macOS leaves beside each file on a foreign disk.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += (
            Path(folder, name)
            for name in sorted(names)
            if name.lower().endswith(SUFFIXES) and not name.startswith(".")
        )
    nothing = Message("library.empty_folder", path=path, suffixes=", ".join(SUFFIXES))
    return found or [ImportFailed(path, OneLine(nothing))]
