"""The checks of the user's own files: the data folder, the library and the models. They only read."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.models import inventory
from wolfdesk.inference.models.inventory import DiskState
from wolfdesk.library.store import Library
from wolfdesk.paths import home

_FULL_DISK_BYTES = 20_000_000
_COPY_ATTEMPTS = 5


def data_folder(ctx: CheckContext) -> Finding:
    nearest, free = machine.existing(home()), machine.free_disk(home())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        status, key = CheckStatus.FAILED, "unwritable"
    elif free < GIGABYTE:
        status, key = CheckStatus.FAILED if free < _FULL_DISK_BYTES else CheckStatus.WARNING, "little_disk"
    else:
        status, key = CheckStatus.OK, "folder"
    return ctx.say.finding(status, key, folder=home(), free=amount(free))


def library(ctx: CheckContext) -> Finding:
    """Check a copy of the library, since opening upgrades an older one."""
    path, copy = Library().path, ctx.scratch / "copy.sqlite3"
    if not path.exists():
        return ctx.say.finding(CheckStatus.OK, "no_library")
    if not any(_try_copy(path, copy) for _ in range(_COPY_ATTEMPTS)):
        return ctx.say.finding(CheckStatus.WARNING, "busy_library")
    try:
        with Library(copy) as opened:
            games = len(opened.matching())
    except WolfdeskError as error:
        text = worded(error, ctx.say.language).replace(str(copy), str(path))
        return Finding(CheckStatus.FAILED, text, ctx.say("advice.fix_file"))
    if not _is_sound(copy):
        return ctx.say.finding(CheckStatus.FAILED, "damaged_library", path=path)
    if not os.access(path, os.W_OK):
        return ctx.say.finding(CheckStatus.FAILED, "locked_library", path=path)
    return ctx.say.finding(CheckStatus.OK, "library", games=games, size=amount(path.stat().st_size))


def models(ctx: CheckContext) -> Finding:
    """Check `models.toml` and the models on disk. No server is contacted."""
    found, say = inventory.survey(), ctx.say

    def names(*kinds: DiskState) -> str:
        return ", ".join(each.entry.name for each in found.statuses if each.held in kinds)

    broken = names(DiskState.LOST, DiskState.PARTIAL)
    return say.finding(
        *((CheckStatus.WARNING, "broken_models") if broken else (CheckStatus.OK, "models")),
        here=names(DiskState.DOWNLOADED, DiskState.CONVERTED, DiskState.FOLDER) or say("report.none"),
        served=names(DiskState.SERVER) or say("report.none"),
        default=found.recommended,
        free=amount(found.free_disk),
        broken=broken,
    )


def _try_copy(path: Path, copy: Path) -> bool:
    """Copy the library without locking, since a lock could fail a running game. False if it changed."""
    before, journal = path.stat().st_mtime_ns, Path(f"{copy}-journal")
    shutil.copyfile(path, copy)
    journal.unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{path}-journal", journal)
    return path.stat().st_mtime_ns == before


def _is_sound(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as connection:
        return bool(connection.execute("PRAGMA quick_check").fetchone()[0] == "ok")
    return False
