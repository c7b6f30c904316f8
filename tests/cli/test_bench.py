import errno
import json
import re

import pytest

from tests.cli.conftest import last
from wolfdesk.bench.tournament import executor
from wolfdesk.bench.tournament.failure import in_both_languages
from wolfdesk.bench.tournament.job import Played
from wolfdesk.errors import WolfdeskError
from wolfdesk.language.phrases import phrases
from wolfdesk.library.store import Library

SMALL = ("bench", "tournament", "--model", "logic:60", "--model", "random", "--deals", "２", "--rounds", 1)


def test_a_tournament_prints_json_alone_and_only_a_kept_game_reaches_the_library(wolfdesk, home, tmp_path):
    code, out, err = wolfdesk(*SMALL, "--json", "-o", tmp_path / "r.csv")
    ratings = json.loads(out)["ratings"]
    assert (code, {each["contestant"] for each in ratings}) == (0, {"logic:60", "random"})
    assert all(each["low"] <= each["rating"] <= each["high"] for each in ratings)
    assert "0 of 4" in err
    assert "ratings" in (tmp_path / "r.csv").read_text()
    assert (home / "runs" / "1" / "report.html").exists()
    with Library() as library:
        assert library.games() == []
    assert wolfdesk("bench", "keep", "last", 3)[:2] == (0, "It is game 1 in your library.\n")
    assert last().board.winner
    assert "has no game '9'" in wolfdesk("bench", "keep", "last", 9)[2]


def test_a_run_is_listed_reported_resumed_and_repeated_alike(wolfdesk):
    first = json.loads(wolfdesk(*SMALL, "--seed", 1, "--json")[1])
    ends = [abs(row[-1][end] or 0) for row in first["tables"]["votes"]["rows"] for end in ("low", "high")]
    assert max(ends) == 1, "no interval over chance reaches past what is possible"
    assert json.loads(wolfdesk("bench", "report", "last", "--json")[1]) == first
    assert json.loads(wolfdesk("bench", "resume", 1, "--json")[1]) == first
    again = json.loads(wolfdesk("bench", "repeat", 1, "--json")[1])
    assert (again["run"], again["tables"]["votes"]) == (2, first["tables"]["votes"])
    assert [each["status"] for each in json.loads(wolfdesk("bench", "runs", "--json")[1])] == ["finished"] * 2
    assert "logic:60, random" in wolfdesk("bench", "runs")[1]
    assert "レーティング" in wolfdesk("bench", "report", 1, "--lang", "ja")[1]
    assert wolfdesk("bench", "report", 1, "--format", "HTML")[1].startswith("<!doctype html>")


def test_a_mistake_is_found_before_a_run_is_begun(wolfdesk, home, tmp_path):
    (tmp_path / "folder.html").mkdir()
    for mistake in (
        ("-o", "r.pdf"),
        ("-o", tmp_path / "no" / "r.html"),
        ("-o", tmp_path / "folder.html"),
        ("--model", "lgic"),
        ("--village", "x"),
    ):
        code, out, err = wolfdesk(*SMALL, *mistake)
        assert (code, out, err.count("\n")) == (2, "", 1)
    assert not (home / "runs").exists()
    assert wolfdesk("bench", "report", "last")[0] == 2


def test_a_one_night_report_says_how_a_game_is_won(wolfdesk):
    wolfdesk(*SMALL, "--village", "one-night", "--schedule", "round-robin")
    assert "a tanner's too" in " ".join(wolfdesk("bench", "report", "last", "--format", "txt")[1].split())


def test_speed_takes_deals_and_says_that_it_times_one(wolfdesk, monkeypatch):
    begun = []
    monkeypatch.setattr("wolfdesk.cli.bench.new_run.carry_out", lambda run, *_: begun.append(run.kind))
    speed = ("bench", "speed", "--model", "smollm2-135m", "--deals")
    assert wolfdesk(*speed, 1) == (0, "", "")
    assert "times one deal" in wolfdesk(*speed, 3)[2]
    assert (wolfdesk(*speed, 0)[0], begun) == (2, ["speed", "speed"])


def test_both_languages_have_the_same_words():
    english, japanese = (
        {name: [*table] for name, table in phrases(each, "bench").items()} for each in ("en", "ja")
    )
    assert english == japanese


@pytest.fixture
def failing(monkeypatch, tmp_path):
    """A switch that makes every other deal fail, with a path in the message."""
    on, real = [True], executor.play

    async def play(job, backends):
        if on and job.deal % 2:
            denied = OSError(errno.EACCES, "Permission denied")
            error = WolfdeskError("files.cannot_read", path=tmp_path / "my notes" / "seer.md", error=denied)
            return Played(None, *in_both_languages(error))
        return await real(job, backends)

    monkeypatch.setattr(executor, "play", play)
    return on


def test_failed_games_give_a_failing_exit_status_until_they_are_played(wolfdesk, failing):
    code, out, err = wolfdesk(*SMALL, "--json")
    assert (code, json.loads(out)["failed"], "2 of its games failed" in err) == (1, 2, True)
    assert wolfdesk("bench", "resume", 1)[0] == 1
    failing.clear()
    assert wolfdesk("bench", "resume", 1)[0] == 0


def test_no_format_of_a_report_holds_the_path_in_a_failure(wolfdesk, failing, home, tmp_path):
    wolfdesk(*SMALL)
    texts = [wolfdesk("bench", "report", 1, "--format", each)[1] for each in ("txt", "json", "csv", "html")]
    for text in (*texts, (home / "runs" / "1" / "report.html").read_text()):
        assert ("seer.md" in text, tmp_path.name in text, "notes" in text) == (True, False, False)
    japanese = wolfdesk("bench", "report", 1, "--lang", "ja", "--format", "csv")[1]
    assert "seer.md を読み込めません（アクセス権がありません）" in japanese
    assert tmp_path.name not in japanese


@pytest.mark.parametrize(
    ("manifest", "status"),
    [
        (b'{"format": "wolf', "damaged"),
        (b"\xff", "damaged"),
        (b"[]", "damaged"),
        (b'{"version": 9}', "newer"),
    ],
)
def test_a_run_that_cannot_be_opened_is_listed_with_the_cause(wolfdesk, home, manifest, status):
    (folder := home / "runs" / "1").mkdir(parents=True)
    (folder / "manifest.json").write_bytes(manifest)
    (row,) = json.loads(wolfdesk("bench", "runs", "--json")[1])
    assert (row["run"], row["status"], row["kind"]) == (1, status, None)
    code, out, err = wolfdesk("bench", "runs")
    assert (code, out.split()[:2], row["problem"] in out, err) == (0, ["1", status], True, "")
    assert wolfdesk("bench", "resume", 1) == (2, "", row["problem"] + "\n")


def test_a_japanese_terminal_is_told_of_progress_in_japanese(wolfdesk, monkeypatch, home, failing):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    monkeypatch.setattr("wolfdesk.cli.bench.run_benchmark._LOG_EVERY", 0)
    _, out, err = wolfdesk(*SMALL, "--json")
    assert ("4件中4件 · 失敗 2件 · 残り約" in err, json.loads(out)["status"]) == (True, "unfinished")
    words = re.findall("[A-Za-z]+", re.sub(r"`.*?`|/\S+", "", err))
    assert set(words) == {"logic", "random"}
    assert "途中" in wolfdesk("bench", "runs")[1]
