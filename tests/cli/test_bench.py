import json

from tests.cli.conftest import last
from wolfdesk.language.phrases import phrases
from wolfdesk.library.store import Library

SMALL = ("bench", "tournament", "--model", "logic:60", "--model", "random", "--deals", "２", "--rounds", 1)


def test_a_tournament_prints_json_alone_and_leaves_the_library_empty(wolfdesk, home, tmp_path):
    code, out, err = wolfdesk(*SMALL, "--json", "-o", tmp_path / "r.csv")
    ratings = json.loads(out)["ratings"]
    assert (code, {each["contestant"] for each in ratings}) == (0, {"logic:60", "random"})
    assert all(each["low"] <= each["rating"] <= each["high"] for each in ratings)
    assert "0 of 4" in err
    assert "ratings" in (tmp_path / "r.csv").read_text()
    assert (home / "runs" / "1" / "report.html").exists()
    with Library() as library:
        assert library.games() == []


def test_a_run_is_listed_reported_resumed_and_repeated_alike(wolfdesk):
    first = json.loads(wolfdesk(*SMALL, "--json")[1])
    assert json.loads(wolfdesk("bench", "report", "last", "--json")[1]) == first
    assert json.loads(wolfdesk("bench", "resume", 1, "--json")[1]) == first
    again = json.loads(wolfdesk("bench", "repeat", 1, "--json")[1])
    assert (again["run"], again["tables"]["votes"]) == (2, first["tables"]["votes"])
    assert [each["status"] for each in json.loads(wolfdesk("bench", "runs", "--json")[1])] == ["finished"] * 2
    assert "logic:60, random" in wolfdesk("bench", "runs")[1]
    assert "レーティング" in wolfdesk("bench", "report", 1, "--lang", "ja")[1]
    assert wolfdesk("bench", "report", 1, "--format", "HTML")[1].startswith("<!doctype html>")


def test_a_runs_game_can_be_kept_in_the_library(wolfdesk):
    wolfdesk(*SMALL)
    assert wolfdesk("bench", "keep", "last", 3)[:2] == (0, "It is game 1 in your library.\n")
    assert last().board.winner
    assert "has no game '9'" in wolfdesk("bench", "keep", "last", 9)[2]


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
    assert "a tanner's too" in " ".join(wolfdesk(*SMALL, "--village", "one-night")[1].split())


def test_no_interval_over_chance_reaches_past_what_is_possible(wolfdesk):
    rows = json.loads(wolfdesk(*SMALL, "--seed", 1, "--json")[1])["tables"]["votes"]["rows"]
    assert max(abs(row[-1][end] or 0) for row in rows for end in ("low", "high")) == 1


def test_speed_takes_deals_and_says_that_it_times_one(wolfdesk, monkeypatch):
    begun = []
    monkeypatch.setattr("wolfdesk.cli.bench.speed.carry_out", lambda run, *_: begun.append(run.kind))
    speed = ("bench", "speed", "--model", "smollm2-135m", "--deals")
    assert wolfdesk(*speed, 1) == (0, "", "")
    assert "times one deal" in wolfdesk(*speed, 3)[2]
    assert (wolfdesk(*speed, 0)[0], begun) == (2, ["speed", "speed"])


def test_both_languages_have_the_same_words():
    english, japanese = (
        {name: [*table] for name, table in phrases(each, "bench").items()} for each in ("en", "ja")
    )
    assert english == japanese
