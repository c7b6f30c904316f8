"""Writing files atomically: a write either completes or leaves the old file unchanged."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.paths import home

_LIBRARY = tuple(f"library.sqlite3{ending}" for ending in ("", "-wal", "-shm", "-journal"))
_DATA = (
    *("cast.toml", "models.toml", "window.ini"),
    *("cast-pictures", "cluster", "logs", "models", "playbooks", "prompts", "runs", "villages"),
)
"""The files and folders that Wolfdesk keeps in the data folder, besides the library."""


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yields a temporary file to write. On success it is synced and replaces `path`, keeping its mode."""
    draft = path.with_name(f".wolfdesk-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield draft
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_output(path: Path, data: bytes) -> None:
    """Writes an export, a report or a picture to a path that the user chose. A link is followed."""
    refuse_own_file(path)
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            # Replacing would destroy a pipe or a device, and would get round a file's write protection.
            path.write_bytes(data)
        else:
            with atomic_write(Path(os.path.realpath(path))) as draft:
                draft.write_bytes(data)
    except OSError as error:
        raise WolfdeskError("files.cannot_write", path=path, error=error) from error


def refuse_own_file(path: Path) -> None:
    """Raises if writing to `path` would touch Wolfdesk's own data. A run's report may be overwritten."""
    # Check both a link's target and the link itself, which may be in a data folder and point outside it.
    for place in (_resolved(path), _resolved(path.parent) / fold(path.name)):
        if any(place == _resolved(home() / name) for name in _LIBRARY):
            raise WolfdeskError("files.is_the_library", path=path)
        is_report = place.stem == "report" and place.parent.parent == _resolved(home() / "runs")
        if not is_report and any(place.is_relative_to(_resolved(home() / name)) for name in _DATA):
            raise WolfdeskError("files.is_own_data", path=path)


def _resolved(path: Path) -> Path:
    """The real path, case-folded for comparison, since a Mac's disk ignores case."""
    return Path(fold(os.path.realpath(path)))
