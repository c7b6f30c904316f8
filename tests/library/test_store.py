import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from tests.games import ONE_NIGHT, SHIPPED, played
from tests.library.specimens import HELD, cut, saturated, specimen, theft, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Speech
from wolfdesk.game.notes import Thought
from wolfdesk.library import database
from wolfdesk.library.store import Library

OPENING = cut(specimen(), 12)
LINE = Speech(1, 1, "おはよう。")


@pytest.fixture
def library():
    with Library() as library:
        yield library


def sql(library, statement):
    """As another program would."""
    with closing(sqlite3.connect(library.path, isolation_level=None)) as other:
        other.execute("PRAGMA foreign_keys = ON")
        other.execute(statement)


@pytest.mark.parametrize("village", SHIPPED | ONE_NIGHT)
def test_a_game_comes_back_as_it_was_saved(library, village):
    record = with_notes(played(village))
    assert library.load(library.create(record)) == record


def test_the_library_is_in_the_data_folder(library, home):
    library.create(OPENING)
    assert [path.name for path in home.iterdir()] == ["library.sqlite3"]


@pytest.mark.parametrize(
    "text", ["a\0b", "\ud800 \\\udfff", "a\u2028b\r\n\x85", "'); DROP TABLE games;--", "🐺"]
)
def test_every_string_survives(library, text):
    game = library.create(saturated(text))
    assert library.load(game) == saturated(text)
    assert library.games()[0].models == (text,)


def test_players_of_one_name_stay_apart(library):
    view = specimen()
    twins = replace(view, header=replace(view.header, characters=view.header.characters[:1] * 7))
    assert library.load(library.create(twins)) == twins


def test_a_game_saved_in_steps_equals_one_saved_whole(library):
    record = specimen()
    game = library.create(cut(record, 1))
    for index in range(1, len(record.events)):
        library.append(game, index, [record.events[index]], record.notes_on(index))
    assert library.load(game) == record
    assert library.add(record) == (game, False)
    library.create(record)
    stepwise, whole = library.games()
    assert replace(stepwise, game=whole.game, created=whole.created) == whole


def test_a_summary_tells_how_a_game_stands(library):
    library.create(specimen())
    library.create(OPENING.seen_by("public"))
    done, begun = library.games()
    assert (done.game, done.status, done.winner, done.days) == (1, "finished", "werewolves", 2)
    assert (done.village, done.language, done.seats, done.viewer) == ("見本", "ja", 7, "all")
    assert done.models == ("big-27b", "big-27b+small-1b", "logic", "random")
    assert (begun.status, begun.winner, begun.models, begun.viewer) == ("unfinished", None, (), "public")


def test_a_listing_reads_no_events(library):
    library.create(specimen())
    library.create(theft())
    library.create(OPENING)
    sql(library, "DROP TABLE events")
    assert library.games()[0].winner == "werewolves"


def test_held_answers_outlive_the_process_until_their_step_is_saved(library):
    game, other = library.create(OPENING), library.create(OPENING)
    library.hold(other, 1, 2, ())
    for seat, (answer, notes) in HELD.items():
        library.hold(game, seat, answer, notes)
    with Library() as later:
        assert later.held(game) == HELD
        later.append(game, 12, [LINE], ())
        assert (later.held(game), later.held(other)) == ({}, {1: (2, ())})


@pytest.mark.parametrize(
    "late_move",
    [
        lambda library, game: library.append(game, 12, [Speech(1, 2, "遅れました。")], ()),
        lambda library, game: library.hold(game, 2, 3, ()),
        lambda library, game: library.held(game),
    ],
)
def test_of_two_who_play_one_game_the_slower_stops(library, late_move):
    game = library.create(OPENING)
    with Library() as faster:
        faster.load(game)
        faster.append(game, 12, [LINE], ())
        faster.hold(game, 1, 5, ())
        with pytest.raises(WolfdeskError, match="another window or terminal"):
            late_move(library, game)
        assert faster.load(game).events[12:] == (LINE,)
        assert faster.held(game) == {1: (5, ())}


def test_an_id_is_never_used_again(library):
    first = library.create(OPENING)
    sql(library, "DELETE FROM games")
    assert library.create(OPENING) == first + 1


@pytest.mark.parametrize(("typed", "game"), [("1", 1), (" ２ ", 2), ("last", 2), ("ＬＡＳＴ", 2)])
def test_a_game_is_found_as_people_type_it(library, typed, game):
    library.create(OPENING)
    library.create(OPENING)
    assert library.find(typed) == game


@pytest.mark.parametrize("typed", ["0", "2", "-1", "", "first", "1 OR 1", "9" * 19, "9" * 5000, "\udcff"])
def test_a_wrong_id_says_where_to_find_the_right_one(library, typed):
    library.create(OPENING)
    with pytest.raises(WolfdeskError, match=r"^There is no game .{1,40}\. .*`wolfdesk games`"):
        library.find(typed)


def test_an_empty_library_has_no_last_game(library):
    with pytest.raises(WolfdeskError, match="no games yet"):
        library.find("last")


def test_a_record_is_added_unless_a_game_already_holds_all_of_it(library):
    record = specimen()
    assert library.add(record.seen_by(1)) == (1, True)
    assert library.add(record.seen_by(1)) == (1, False)
    assert library.add(record.seen_by("public")) == (1, False)
    assert library.add(record.seen_by(2)) == (2, True)
    assert library.add(record) == (3, True)
    assert library.add(record.seen_by(4)) == (3, False)
    assert library.add(replace(record, notes=record.notes[:-1])) == (4, True)


def test_a_game_from_elsewhere_is_the_same_game_whatever_is_read_from_its_speech(library):
    def unread(view):
        return replace(
            view,
            events=tuple(replace(e, statements=()) if hasattr(e, "statements") else e for e in view.events),
        )

    ours = specimen()
    theirs = replace(ours, header=replace(ours.header, seed=None))
    added = [library.add(each) for each in (theirs, unread(theirs), ours, unread(ours))]
    assert added == [(1, True), (1, False), (2, True), (3, True)]


def test_a_full_disk_loses_nothing_and_play_goes_on_once_there_is_room(library):
    game = library.create(OPENING)
    library.hold(game, 2, 3, ())

    def allow(pages):
        with library._database.transaction() as db:
            db.execute(f"PRAGMA max_page_count = {pages}")

    allow(1)
    long = [Thought(1, "長" * 50_000, anchor=12)]
    for write in (
        lambda: library.append(game, 12, [LINE], long),
        lambda: library.hold(game, 1, 2, long),
        lambda: library.create(with_notes(played())),
    ):
        with pytest.raises(WolfdeskError, match="the disk is full") as refusal:
            write()
        assert refusal.value.__cause__.sqlite_errorcode == sqlite3.SQLITE_FULL
        assert (library.load(game), library.held(game), len(library.games())) == (OPENING, {2: (3, ())}, 1)
    allow(1_000_000)
    library.append(game, 12, [LINE], long)
    assert library.load(game).notes[-1:] == tuple(long)


def test_a_locked_library_says_so_and_works_once_it_is_free(library, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.01)
    game = library.create(OPENING)
    with closing(sqlite3.connect(library.path, isolation_level=None)) as other:
        # A reader lets the step be written, and then holds up its commit.
        for lock in ("BEGIN EXCLUSIVE", "BEGIN; SELECT * FROM games"):
            for statement in lock.split(";"):
                other.execute(statement)
            with pytest.raises(WolfdeskError, match="locked by another program"):
                library.append(game, 12, [LINE], ())
            other.rollback()
    library.append(game, 12, [LINE], ())
    assert library.load(game).events[12:] == (LINE,)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def test_a_read_only_library_can_still_be_read(library):
    game = library.create(OPENING)
    library.close()
    # SQLite's own read-only mark, since permissions do not bind root.
    overwrite(library.path, 18, b"\3")
    with pytest.raises(WolfdeskError, match="is read-only"):
        library.append(game, 12, [LINE], ())
    assert library.load(game) == OPENING


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda library: sql(library, "PRAGMA user_version = 99"), "from a newer Wolfdesk"),
        (lambda library: sql(library, "PRAGMA application_id = 0"), "not a Wolfdesk library"),
        (lambda library: library.path.write_text("Dear diary,\n" * 50), "not a Wolfdesk library"),
        (lambda library: library.path.write_bytes(library.path.read_bytes()[:9000]), "is damaged"),
        (lambda library: overwrite(library.path, 4096, b"\xff" * 8192), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(library, spoil, message):
    library.create(specimen())
    library.close()
    spoil(library)
    before = library.path.read_bytes()
    for use in (library.games, lambda: library.load(1), lambda: library.create(OPENING)):
        with pytest.raises(WolfdeskError, match=message) as refusal:
            use()
        assert str(library.path) in str(refusal.value)
    assert library.path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET event = '{' WHERE game = 1 AND number = 3",
        "UPDATE events SET event = CAST(x'ff' AS TEXT) WHERE game = 1 AND number = 3",
        "UPDATE events SET event = x'ff' WHERE game = 1 AND number = 3",
        "DELETE FROM events WHERE game = 1 AND number = 3",
        "UPDATE games SET header = '[]' WHERE id = 1",
        "UPDATE games SET viewer = 'x' WHERE id = 1",
    ],
)
def test_a_damaged_game_harms_no_other_and_can_be_imported_again(library, damage):
    library.create(specimen())
    library.create(OPENING)
    sql(library, damage)
    with pytest.raises(WolfdeskError, match="is damaged"):
        library.load(1)
    assert library.load(2) == OPENING
    assert library.add(specimen()) == (3, True)


@pytest.mark.parametrize("column", ["created", "models", "viewer", "winner"])
def test_a_damaged_summary_gets_a_message(library, column):
    library.create(specimen())
    sql(library, f"UPDATE games SET {column} = 'x'")
    with pytest.raises(WolfdeskError, match="is damaged"):
        library.games()


def test_a_place_that_cannot_hold_a_library_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "file" / "library.sqlite3", tmp_path):
        with pytest.raises(WolfdeskError, match="WOLFDESK_HOME"):
            Library(path).games()


DIE_WHILE_SAVING = """
import os, signal
from wolfdesk.game.events import Speech
from wolfdesk.library.store import Library

def notes():
    os.kill(os.getpid(), signal.SIGKILL)
    yield

library = Library()
library.append(1, 12, [Speech(1, 1, "saved")], ())
library.append(1, 13, [Speech(1, 2, "too long for the page cache" * 200_000)], notes())
"""


def test_a_kill_in_the_middle_of_a_step_keeps_the_steps_before_it_and_none_of_that_one(library):
    game = library.create(OPENING)
    killed = subprocess.run([sys.executable, "-c", DIE_WHILE_SAVING], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert library.path.stat().st_size > 1_000_000, "the half-written step never reached the file"
    assert library.load(game).events[12:] == (Speech(1, 1, "saved"),)
