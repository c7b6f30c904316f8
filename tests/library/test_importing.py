import json

import pytest

from tests.library.aiwolf.samples import LOGS, served
from tests.library.specimens import saturated, specimen
from wolfdesk.errors import WolfdeskError
from wolfdesk.library import jsonl
from wolfdesk.library.importing import AlreadyThere, Imported, ImportFailed, import_paths, read
from wolfdesk.library.store import Library

CONTENTS = {"a.log": LOGS["turns"], "b.json": json.dumps(served()), "c.jsonl": jsonl.write(specimen())}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "games").mkdir()
    for name, text in CONTENTS.items():
        (folder / name).write_bytes(text.encode())
    return folder


def outcomes(*paths):
    with Library() as library:
        return [step.outcome for step in import_paths(library, paths)]


def test_a_folder_is_imported_in_order_and_only_once(folder):
    games = list(enumerate(CONTENTS, 1))
    assert outcomes(folder) == [Imported(folder / name, game) for game, name in games]
    assert outcomes(folder) == [AlreadyThere(folder / name, game) for game, name in games]


def test_folders_within_are_read_but_hidden_and_other_files_are_not(folder):
    for name in ("2019/JAVA.LOG", ".git/x.log", "._a.log", "README.md"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(LOGS["java"].encode())
    (folder / "2019" / "loop").symlink_to(folder)
    assert [outcome.path.name for outcome in outcomes(folder)] == [*CONTENTS, "JAVA.LOG"]


def test_progress_counts_files_and_stopping_keeps_what_is_in(folder):
    with Library() as library:
        steps = import_paths(library, [folder, folder / "a.log"])
        assert [(step.done, step.total) for step in (next(steps), next(steps))] == [(1, 4), (2, 4)]
        assert len(library.games()) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (LOGS["turns"].replace("0,divine", "0,dine").encode(), "line 11: "),
        (LOGS["turns"].encode("shift_jis"), "not UTF-8"),
        (CONTENTS["b.json"][:900].encode(), "line 1: not valid JSON"),
        (b'{"id": "1", "is_day": true, "agents": []}', "live viewer"),
        (b'{"name": "package"}', "not a game"),
        (b"My notes\n" + LOGS["turns"].encode(), "line 1: "),
    ],
    ids=range(7),
)
def test_a_broken_file_is_explained_and_does_not_stop_the_others(folder, content, message):
    (folder / "0.log").write_bytes(content)
    failed, *rest = outcomes(folder)
    assert "0.log" in str(failed.reason)
    assert message in str(failed.reason)
    assert [type(outcome) for outcome in rest] == [Imported] * 3


@pytest.mark.parametrize(("language", "place"), [("en", "line 2: "), ("ja", "2行目：")])
def test_what_is_quoted_of_a_broken_file_is_one_short_line_in_each_language(tmp_path, language, place):
    header, first, *_ = CONTENTS["c.jsonl"].split("\n")
    event = json.loads(first) | {"a\nb\x1b[2J" * 1000: 1}
    (path := tmp_path / "two\nlines.jsonl").write_text(f"{header}\n{json.dumps(event)}")
    (failed,) = outcomes(path)
    text = failed.reason.worded(language)
    assert place in text
    assert text.isprintable()
    assert len(text) < len(str(path)) + 700


@pytest.mark.parametrize("name", ["other.json", "other.jsonl", "other.log"])
@pytest.mark.parametrize(
    "content",
    [
        '{"log": {"entries": [{"request": {"method": "GET"}}]}}',
        '{"agents": ["planner"], "entries": []}',
        "[\n  1,\n  2\n]",
        '{"format": "other", "version": 1}',
        "12:00:01 INFO started",
    ],
)
def test_another_programs_file_is_told_which_formats_are_read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(WolfdeskError, match=r"its own JSON Lines.*AIWolf server's \.log and \.json"):
        read(tmp_path / name)


def test_a_folder_without_games_says_what_was_looked_for(tmp_path):
    (tmp_path / "bare").mkdir()
    (outcome,) = outcomes(tmp_path / "bare")
    assert isinstance(outcome, ImportFailed)
    assert ".jsonl, .log, .json" in str(outcome.reason)


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("renamed", ["game.txt", "game.log", "game.json", "game.jsonl"])
def test_the_contents_decide_the_format_however_the_file_was_saved(folder, name, renamed):
    (folder / renamed).write_bytes(("\ufeff\n" + CONTENTS[name]).replace("\n", "\r\n").encode())
    assert read(folder / renamed) == read(folder / name)


def test_no_speech_can_pass_a_file_off_as_another_format(tmp_path):
    view = saturated('{"agents": [], "is_day": true}')
    (tmp_path / "game.jsonl").write_bytes(jsonl.write(view).encode())
    assert read(tmp_path / "game.jsonl") == view


@pytest.mark.parametrize("name", CONTENTS)
def test_a_file_past_the_limit_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(WolfdeskError, match="limit of 50 MB"):
        read(tmp_path / name)
