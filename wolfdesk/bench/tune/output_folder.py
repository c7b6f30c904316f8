"""Writes a set of playbooks to a new folder, whole or not at all."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Language


def write_playbooks(wanted: Path, language: Language, texts: Mapping[str, str]) -> Path:
    """Writes the playbooks, and returns their folder: `wanted`, plus a number if that name is taken."""
    files = {Path(language, Path(name).name): text.encode() for name, text in texts.items()}
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}-{number}")
            # Reuse a folder that already has these files, as after a crash before the result was saved.
            if _holds(folder, files):
                break
            with suppress(FileExistsError):
                _write(folder, files)
                break
    except OSError as error:
        raise WolfdeskError("tune.cannot_write", folder=wanted, error=error) from error
    return folder


def _holds(folder: Path, files: Mapping[Path, bytes]) -> bool:
    with suppress(OSError):
        return all((folder / name).read_bytes() == data for name, data in files.items())
    return False


def _write(folder: Path, files: Mapping[Path, bytes]) -> None:
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with (draft / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        # `mkdir` raises if the name is taken, whereas `rename` would replace an empty folder.
        folder.mkdir()
        draft.rename(folder)
