import json

import pytest
import typer
from rich.cells import cell_len
from typer.testing import CliRunner

from tests.games import played
from tests.library.specimens import cut, saturated, specimen, theft
from wolfdesk.cli import library as commands
from wolfdesk.cli.importing import import_
from wolfdesk.errors import WolfdeskError
from wolfdesk.library.exports import FORMATS, SUFFIXES, export
from wolfdesk.library.store import Library

app = typer.Typer()
app.command()(commands.games)
app.command()(commands.export)
app.command()(commands.delete)
app.command("import")(import_)


def run(*arguments):
    """In a locale that has no Japanese, since results are UTF-8 in any."""
    return CliRunner(charset="latin-1").invoke(app, list(map(str, arguments)), catch_exceptions=False)


def stock(*records):
    with Library() as library:
        for record in records:
            library.create(record)


def test_an_empty_library_lists_nothing():
    assert json.loads(run("games", "--json").stdout_bytes) == []
    assert run("games").stdout_bytes == b""
    assert "wolfdesk play" in run("games").stderr


def test_games_as_json_gives_each_games_id_status_and_winner():
    stock(specimen(), cut(specimen(), 12))
    listed = json.loads(run("games", "--json").stdout_bytes)
    assert [(game["game"], game["status"], game["winner"], game["village"]) for game in listed] == [
        ("1", "finished", "werewolves", "見本"),
        ("2", "unfinished", None, "見本"),
    ]


def test_the_listing_lines_up_in_japanese():
    stock(specimen(), played())
    head, first, second = run("games").stdout_bytes.decode().splitlines()
    starts = {cell_len(row.split(word)[0]) for row, word in ((head, "Lang"), (first, "ja"), (second, "en"))}
    assert len(starts) == 1


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_no_name_in_the_listing_can_drive_the_terminal(flags):
    stock(saturated("\x1b]0;x\x07\x9b2J\r\n\u202e[red]\ud800"))
    listing = run("games", *flags).stdout_bytes.decode()
    assert not set(listing) & set("\x1b\x07\x9b\r\u202e")
    assert "[red]" in listing
    assert listing.count("\n") == 2 - len(flags)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_the_same_on_standard_output_and_in_a_file_named_for_its_format(format, tmp_path):
    stock(played(), specimen())
    assert run("export", "last", "--format", format.upper()).stdout_bytes == export(specimen(), format)
    path = tmp_path / f"game.{SUFFIXES[format]}"
    assert run("export", 2, "-o", path).stdout_bytes == b""
    assert path.read_bytes() == export(specimen(), "md" if format == "zenn" else format)


@pytest.mark.parametrize(
    ("typed", "viewer"), [("ALL", "all"), ("public", "public"), ("２", 2), ("02", 2), ("ﾎﾞﾌﾞ", 2), ("bob", 2)]
)
def test_a_view_is_a_keyword_a_seat_or_a_name(typed, viewer):
    stock(specimen())
    assert run("export", 1, "--view", typed).stdout_bytes == export(specimen().seen_by(viewer), "md")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["3"], "no game 3"),
        (["1", "--format", "pdf"], "md, html, jsonl, csv"),
        (["1", "--view", "8"], "a seat from 1 to 7, or one of アリス"),
        (["1", "--view", "0"], "a seat from 1 to 7"),
        (["2", "--view", "all"], "imported as view 2, which does not contain"),
        (["2", "--view", "1"], "imported as view 2, which does not contain"),
    ],
)
def test_a_wrong_export_is_refused_and_writes_nothing(arguments, message, tmp_path):
    stock(specimen(), specimen().seen_by(2))
    with pytest.raises(WolfdeskError, match=message):
        run("export", *arguments, "-o", tmp_path / "game.md")
    assert not (tmp_path / "game.md").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_a_person_who_is_still_playing_exports_their_own_view_and_no_other(format):
    playing = cut(theft(), 15)
    stock(playing)
    assert run("export", 1, "--format", format).stdout_bytes == export(playing.seen_by(1), format)
    with pytest.raises(WolfdeskError, match="Ann is still playing"):
        run("export", 1, "--format", format, "--view", "Bob")


def test_a_game_in_which_a_person_is_still_playing_is_listed_as_their_view():
    stock(cut(theft(), 15), theft())
    assert [game["view"] for game in json.loads(run("games", "--json").stdout_bytes)] == [1, "all"]
    assert [b"served" in row for row in run("games").stdout_bytes.splitlines()[1:]] == [False, True]


def test_an_export_never_replaces_the_library(home):
    stock(specimen())
    with pytest.raises(WolfdeskError, match="the library itself"):
        run("export", 1, "--format", "md", "-o", home / "library.sqlite3")
    assert Library().load(1) == specimen()


@pytest.mark.parametrize("viewer", ["all", "public", 2])
def test_an_import_exports_as_the_view_that_it_holds_and_is_not_added_twice(viewer, tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_bytes(export(specimen().seen_by(viewer), "jsonl"))
    assert run("import", path, path).stdout.splitlines() == [
        f"{path}: imported as game 1",
        f"{path}: already in the library as game 1",
    ]
    assert run("export", "last", "--format", "jsonl").stdout_bytes == path.read_bytes()


def test_a_broken_file_is_named_and_does_not_stop_the_others(tmp_path):
    (tmp_path / "broken.jsonl").write_bytes(export(played(), "jsonl").replace(b'"speech"', b"speech"))
    (tmp_path / "good.jsonl").write_bytes(export(specimen(), "jsonl"))
    result = run("import", *(tmp_path / name for name in ("broken.jsonl", "missing.jsonl", "good.jsonl")))
    assert result.exit_code == 2
    broken, missing = result.stderr.splitlines()
    assert "broken.jsonl, line 16: not valid JSON" in broken
    assert "missing.jsonl: No such file" in missing
    assert [summary.village for summary in Library().games()] == ["見本"]


def listed(*arguments):
    return [game["game"] for game in json.loads(run("games", "--json", *arguments).stdout_bytes)]


def test_a_search_prints_each_line_under_its_game():
    stock(specimen(), theft(), cut(theft(), 15))
    assert run("games", "襲お").stdout_bytes.decode().splitlines()[2:] == [
        "    day 1, event 34, デイヴィッド (whisper): アリスを襲おう。"
    ]
    (game,) = json.loads(run("games", "LUCKY", "cy", "--json").stdout_bytes)
    assert game["hits"] == [
        {"at": 12, "day": 0, "speaker": "Bob", "type": "thought", "text": "Cy looks lucky."}
    ]
    assert "No game matches" in run("games", "dragon").stderr


def test_filters_are_taken_as_people_type_them():
    stock(specimen(), theft(), cut(theft(), 15))
    assert listed("--lang", "ＪＡ") == listed("--winner", "Werewolves") == listed("--not-mine") == ["1"]
    assert listed("--mine", "--local", "--village", "Attic") == listed("--limit", "２") == ["2", "3"]
    assert listed("--model", "served") == ["2"]
    with pytest.raises(WolfdeskError, match="one of finished, unfinished, village"):
        run("games", "--status", "won")


def test_an_export_takes_days():
    stock(specimen())
    text = run("export", 1, "--days", "２").stdout_bytes.decode()
    assert ("## 1日目" in text, "## 2日目" in text) == (False, True)


def test_deleting_takes_all_the_games_or_none_and_can_be_undone():
    stock(specimen(), theft(), played())
    with pytest.raises(WolfdeskError, match="no game 9"):
        run("delete", 1, 9)
    assert "`wolfdesk delete --undo 3 2`" in run("delete", "last", 2).stderr
    assert (listed(), listed("--deleted")) == (["1"], ["2", "3"])
    run("delete", "--undo", 2)
    run("delete", "--forever", 1, 3)
    assert (listed(), listed("--deleted")) == (["2"], [])
