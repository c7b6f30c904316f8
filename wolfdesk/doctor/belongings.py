"""The checks of the user's own files: the data folder, the library and the models. They only read."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from wolfdesk.doctor.findings import Finding, Verdict
from wolfdesk.doctor.visit import Visit
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine, stock
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.stock import Held
from wolfdesk.library.store import Library
from wolfdesk.paths import home

_FULL = 20_000_000
_TRIES = 5


def data_folder(visit: Visit) -> Finding:
    nearest, free = machine.existing(home()), machine.free_disk(home())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        verdict, key = Verdict.FAILED, "unwritable"
    elif free < GIGABYTE:
        verdict, key = Verdict.FAILED if free < _FULL else Verdict.WARNING, "little_disk"
    else:
        verdict, key = Verdict.OK, "folder"
    return visit.say.finding(verdict, key, folder=home(), free=amount(free))


def library(visit: Visit) -> Finding:
    """It opens a copy, since opening upgrades an older library."""
    path, copy = Library().path, visit.scratch / "copy.sqlite3"
    if not path.exists():
        return visit.say.finding(Verdict.OK, "no_library")
    if not any(_copied(path, copy) for _ in range(_TRIES)):
        return visit.say.finding(Verdict.WARNING, "busy_library")
    try:
        with Library(copy) as opened:
            games = len(opened.matching())
    except WolfdeskError as error:
        raise WolfdeskError(str(error).replace(str(copy), str(path))) from error
    if not _is_sound(copy):
        return visit.say.finding(Verdict.FAILED, "damaged_library", path=path)
    if not os.access(path, os.W_OK):
        return visit.say.finding(Verdict.FAILED, "locked_library", path=path)
    return visit.say.finding(Verdict.OK, "library", games=games, size=amount(path.stat().st_size))


def models(visit: Visit) -> Finding:
    """No server is asked."""
    survey, say = stock.survey(), visit.say

    def names(*kinds: Held) -> str:
        return ", ".join(each.entry.name for each in survey.stocks if each.held in kinds)

    broken = names(Held.LOST, Held.PARTIAL)
    return say.finding(
        *((Verdict.WARNING, "broken_models") if broken else (Verdict.OK, "models")),
        here=names(Held.DOWNLOADED, Held.CONVERTED, Held.FOLDER) or say("report.none"),
        served=names(Held.SERVER) or say("report.none"),
        default=survey.recommended,
        free=amount(survey.free_disk),
        broken=broken,
    )


def _copied(path: Path, copy: Path) -> bool:
    """False if a game saved a step meanwhile. It takes no lock, which could make that game fail."""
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
