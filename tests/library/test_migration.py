import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.library.specimens import GOLDEN, HELD, auction, cut, masque, specimen, truce
from wolfdesk.errors import WolfdeskError
from wolfdesk.library import database
from wolfdesk.library.store import Library, Query


def copied(version, tmp_path):
    return Path(shutil.copy(GOLDEN / f"library-{version}.sqlite3", tmp_path / "library.sqlite3"))


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def mark_read_only(path, read_only):
    """SQLite's own mark, since permissions do not bind root."""
    with path.open("r+b") as file:
        file.seek(18)
        file.write(b"\3" if read_only else b"\1")


def test_an_upgraded_library_has_the_tables_and_lines_of_a_new_one(tmp_path):
    with Library(copied(1, tmp_path)) as old, Library(tmp_path / "new") as new:
        for summary in old.games():
            new.create(old.load(summary.game))
        assert old.matching(Query("襲お")) == [3, 1]
        assert old.matching(Query(imported=True)) == [3]
    for statement in ("SELECT sql FROM sqlite_master ORDER BY name", "SELECT * FROM lines"):
        assert sql(old.path, statement) == sql(new.path, statement)
    assert sql(old.path, "PRAGMA user_version") == [(database.VERSION,)]


def test_what_version_2_added_opens_whole(tmp_path):
    with Library(copied(2, tmp_path)) as library:
        assert library.matching(Query("quiet", imported=True)) == [6]
        assert [library.load(game) for game in (6, 7)] == [auction(), cut(truce(), 12)]
        assert [(each.game, each.parent) for each in library.games(Query(deleted=True))] == [(7, 5)]


def test_games_imported_before_version_3_and_their_branches_need_approval(tmp_path):
    path = copied(2, tmp_path)
    sql(path, "UPDATE games SET parent = id + 1 WHERE id IN (4, 5)")
    with Library(path) as library:
        assert [game for game in range(1, 8) if library.approved(game) == set()] == [4, 5, 6, 7]


def test_a_read_only_version_2_is_listed_and_searched(tmp_path):
    mark_read_only(path := copied(2, tmp_path), True)
    with Library(path) as library:
        assert [each.game for each in library.games(Query("襲お"))] == [1, 3]


DIE_WHILE_UPGRADING = """
import os, signal, sys
from pathlib import Path
from wolfdesk.library import schema
from wolfdesk.library.store import Library

def said(db):
    yield 1, "too long for the page cache" * 200_000
    os.kill(os.getpid(), signal.SIGKILL)

schema._searchable_lines = said
Library(Path(sys.argv[1])).games()
"""


def test_a_kill_in_the_middle_of_an_upgrade_leaves_version_1_as_it_was(tmp_path):
    path = copied(1, tmp_path)
    before = path.read_bytes()
    killed = subprocess.run([sys.executable, "-c", DIE_WHILE_UPGRADING, path], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert path.stat().st_size > 1_000_000, "the half-done upgrade never reached the file"
    assert sql(path, "PRAGMA user_version") == [(1,)]
    assert path.read_bytes() == before
    assert Library(path).load(1) == specimen()


def test_a_read_only_version_1_is_read_and_searched_and_is_upgraded_once_it_can_be(tmp_path):
    path = copied(1, tmp_path)
    mark_read_only(path, True)
    before = path.read_bytes()
    with Library(path) as library:
        assert (library.load(1), library.held(2), len(library.games())) == (specimen(), HELD, 5)
        with pytest.raises(WolfdeskError, match="is read-only"):
            library.delete([1])
        assert library.matching(Query("襲お")) == [3, 1]
        assert path.read_bytes() == before
        mark_read_only(path, False)
        library.delete([1])
    assert Library(path).matching(Query("襲お")) == [3]


@pytest.mark.parametrize("damage", ["""'{"text"'""", """'["text"]'""", """'{"type": "speech", "text": 1}'"""])
def test_a_damaged_game_does_not_hold_up_the_upgrade(damage, tmp_path):
    path = copied(1, tmp_path)
    sql(path, f"UPDATE events SET event = {damage} WHERE game = 1")
    assert Library(path).matching(Query("襲お")) == [3]


def test_a_library_of_version_3_opens_with_its_pictures(tmp_path):
    assert Library(copied(3, tmp_path)).load(9) == masque()
