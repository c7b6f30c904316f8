import inspect
import re
import shutil
from typing import get_args

import pytest

from tests.library.specimens import FIRST_VERSION, GOLDEN, HELD, SPECIMENS, cut, specimen, theft, truce
from wolfdesk.game import events, notes
from wolfdesk.game.holder import Holder
from wolfdesk.library import codec, database, jsonl
from wolfdesk.library.store import Library


@pytest.mark.parametrize(
    ("union", "table"), [(events.Event, codec.EVENTS), (notes.Note, codec.NOTES), (Holder, codec.HOLDERS)]
)
def test_every_kind_has_a_stored_name(union, table):
    assert set(get_args(union)) == set(table.values())


def test_every_field_that_holds_seats_is_written_with_names():
    source = inspect.getsource(events) + inspect.getsource(notes)
    declared = re.findall(r"^    (\w+): (.*)", source, re.MULTILINE)
    assert {name for name, annotation in declared if "Seat" in annotation} == codec.SEAT_FIELDS
    assert not {name for name, annotation in declared if "Seat" not in annotation} & codec.SEAT_FIELDS


def test_the_specimens_hold_every_kind():
    views = [record() for record in SPECIMENS.values()]
    kinds = {type(item) for view in views for item in (*view.events, *view.notes, *view.holders.values())}
    assert kinds == {*codec.EVENTS.values(), *codec.NOTES.values(), *codec.HOLDERS.values()}


@pytest.mark.parametrize(
    ("name", "version"),
    [
        (name, version)
        for name in SPECIMENS
        for version in range(FIRST_VERSION.get(name, 1), jsonl.VERSION + 1)
    ],
)
def test_a_file_of_any_version_opens_whole(name, version):
    assert jsonl.read(GOLDEN / f"{name}-{version}.jsonl") == SPECIMENS[name]()


@pytest.mark.parametrize("version", range(1, database.VERSION + 1))
def test_a_library_of_any_version_opens_whole_and_can_be_played_on(version, tmp_path):
    record = specimen()
    shutil.copy(GOLDEN / f"library-{version}.sqlite3", tmp_path / "copy")
    with Library(tmp_path / "copy") as library:
        assert [library.load(game) for game in (1, 2, 3)] == [record, cut(record, 16), record.seen_by(2)]
        assert [library.load(game) for game in (4, 5)] == [theft(), truce()]
        assert [summary.winner for summary in library.games()[1:4]] == [None, "werewolves", "village"]
        assert library.held(2) == HELD
        assert library.add(record) == (1, False)
        library.append(2, 16, record.events[16:], [note for note in record.notes if note.anchor >= 16])
        assert library.load(2) == record
