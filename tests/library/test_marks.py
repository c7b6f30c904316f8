import pytest

from tests.library.specimens import cut, specimen
from tests.library.test_migration import copied, mark_read_only, sql
from wolfdesk.library.marks import Mark
from wolfdesk.library.store import Library


def test_marks_outlast_the_games_steps_and_belong_to_no_record_or_branch(tmp_path):
    with Library(tmp_path / "library") as library:
        game = library.create(cut(specimen(), 16))
        for seat, mark in ((2, Mark.TRUSTED), (3, Mark.UNSURE), (2, Mark.SUSPECT), (3, None)):
            library.set_mark(game, seat, mark)
        assert library.load(game) == cut(specimen(), 16)
        library.append(game, 16, specimen().events[16:], ())
        assert library.marks(game) == {2: Mark.SUSPECT}
        assert library.marks(library.create(cut(specimen(), 16), parent=game)) == {}


@pytest.mark.parametrize("damage", ["{", "[1]", '{"x": "unsure"}', '{"1": "odd"}'])
def test_damaged_marks_read_as_none(tmp_path, damage):
    sql(path := copied(3, tmp_path), f"UPDATE games SET marks = '{damage}'")
    with Library(path) as library:
        assert library.marks(1) == {}


def test_an_old_read_only_library_has_no_marks(tmp_path):
    mark_read_only(path := copied(2, tmp_path), True)
    with Library(path) as library:
        assert library.marks(1) == {}
