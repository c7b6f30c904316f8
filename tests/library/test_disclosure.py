"""While a person plays, nothing that leaves the library tells more than their seat knows."""

from dataclasses import replace

import pytest

from tests.games import header_for
from tests.library.specimens import LARGE, cut, theft, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Executed
from wolfdesk.game.holder import Model, Person
from wolfdesk.game.roles import Role
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.library import jsonl
from wolfdesk.library.exports import FORMATS, export, save
from wolfdesk.library.store import Library

PLAYING = cut(theft(), 15)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_the_persons_view_unless_the_public_one_is_asked_for(format):
    assert export(PLAYING, format) == export(PLAYING.seen_by(1), format)
    assert b"Cy looks lucky" not in export(PLAYING, format)
    assert export(PLAYING, format, "public") == export(PLAYING.seen_by("public"), format)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("viewer", ["all", 2])
def test_any_other_view_is_refused_and_no_file_is_made(format, viewer, tmp_path):
    with pytest.raises(WolfdeskError, match=r"Ann is still playing .* only in view 1 or the public view"):
        save(PLAYING, format, tmp_path / "game", viewer)
    assert not (tmp_path / "game").exists()


@pytest.mark.parametrize("record", [theft(), replace(PLAYING, events=(*PLAYING.events, Executed(1, 1)))])
def test_everything_opens_once_the_game_is_over_or_the_person_is_dead(record):
    assert b"Cy looks lucky" in export(record, "md")


def test_quitting_in_the_first_night_does_not_tell_whether_anyone_acts_in_it():
    header = header_for("one-night-box")
    villagers, pack, powers = [Role.VILLAGER] * 3, [Role.WEREWOLF] * 2, [Role.SEER, Role.THIEF]
    records = [
        with_notes(
            View(header, tuple(Machine(header.village, 1, deal).events)),
            lambda seat: Person() if seat == 1 else Model(LARGE),
        )
        for deal in (villagers + pack + powers, villagers + powers + pack)
    ]
    assert [record.board.day for record in records] == [1, 0]
    for format in FORMATS:
        assert export(records[0], format) == export(records[1], format)
    with Library() as library:
        for record in records:
            library.create(record)
        assert [summary.days for summary in library.games()] == [0, 0]


def test_a_summary_names_only_the_models_that_the_person_may_know():
    with Library() as library:
        library.create(PLAYING)
        library.create(theft())
        assert [(summary.models, summary.confined_to) for summary in library.games()] == [
            (("human",), 1),
            (("human", "logic", "served"), None),
        ]


def test_an_import_does_not_confirm_a_guess_at_another_seats_view():
    with Library() as library:
        library.create(PLAYING)
        assert library.add(PLAYING.seen_by(1)) == (1, False)
        assert library.add(PLAYING.seen_by(3)) == (2, True)


def test_a_persons_export_is_imported_elsewhere_and_reads_the_same(tmp_path):
    save(PLAYING, "jsonl", tmp_path / "mine.jsonl")
    with Library() as library:
        imported = library.load(library.add(jsonl.read(tmp_path / "mine.jsonl"))[0])
    for format in FORMATS:
        assert export(imported, format) == export(PLAYING, format)
    with pytest.raises(WolfdeskError, match="imported as view 1"):
        export(imported, "md", "all")
