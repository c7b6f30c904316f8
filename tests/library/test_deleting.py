import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.library.specimens import cut, specimen, theft
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Speech
from wolfdesk.library.store import Library, Query

DELETED = Query(deleted=True)


@pytest.fixture
def library():
    with Library() as library:
        library.create(cut(specimen(), 12))
        library.create(theft())
        yield library


def age(library, game, days):
    with closing(sqlite3.connect(library.path, isolation_level=None)) as db:
        then = datetime.now(UTC) - timedelta(days=days)
        db.execute("UPDATE games SET deleted = ? WHERE id = ?", (then.isoformat(), game))


def test_a_deleted_game_is_out_of_sight_and_comes_back_whole_in_a_later_run(library):
    before = library.games()
    library.delete([2])
    assert (library.matching(), library.matching(Query("took")), library.find("last")) == ([1], [], 1)
    assert library.facets().villages == ("見本",)
    with pytest.raises(WolfdeskError, match="delete --undo 2"):
        library.find("2")
    with Library() as later:
        later.restore(later.matching(DELETED))
        assert (later.games(), later.load(2)) == (before, theft())


def test_a_game_that_is_deleted_on_the_table_plays_on_and_is_kept_while_it_does(library):
    Library().delete([1])
    age(library, 1, 31)
    library.hold(1, 2, 3, ())
    library.append(1, 12, [Speech(1, 1, "まだ続く。")], ())
    library.delete([2])
    library.restore([1])
    assert library.load(1).events[-1].text == "まだ続く。"


@pytest.mark.parametrize(("days", "left"), [(29, [2, 1]), (31, [2])])
def test_a_deleted_game_is_kept_for_thirty_days(library, days, left):
    age(library, 1, days)
    library.delete([2])
    assert library.matching(DELETED) == left


def test_erasing_takes_only_deleted_games_and_leaves_no_word_of_them(library):
    library.delete([2])
    assert b"looks lucky" in library.path.read_bytes()
    library.erase([1, 2])
    assert (library.matching(), library.matching(DELETED)) == ([1], [])
    assert b"looks lucky" not in library.path.read_bytes()


def test_erasing_leaves_no_replaced_text_on_an_sqlite_that_does_not_overwrite_by_default(
    library, monkeypatch
):
    def connect(*args, real=sqlite3.connect, **options):
        connection = real(*args, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    library.close()
    monkeypatch.setattr(sqlite3, "connect", connect)
    for text in ("FIRST TRY " * 2000, "second try"):
        library.set_unsent(2, text)
        library.set_unsent(2, text, whisper=True)
    library.delete([2])
    library.erase([2])
    assert b"FIRST TRY" not in library.path.read_bytes()


def test_importing_a_deleted_game_brings_it_back(library):
    library.delete([2])
    assert [library.add(theft()), library.add(theft())] == [(2, True), (2, False)]
    assert library.matching() == [2, 1]
