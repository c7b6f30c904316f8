from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import SHIPPED, contest_villages, played
from tests.library.aiwolf.samples import LOGS, from_log, of_kind
from tests.library.specimens import cut, saturated, specimen, theft, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf.writer import write
from wolfdesk.library.store import Library


@pytest.mark.parametrize("name", LOGS)
def test_a_log_comes_back_the_same_through_the_library_and_json_lines(name):
    with Library() as library:
        stored = library.load(library.add(from_log(LOGS[name]))[0])
    assert write(jsonl.parse(jsonl.write(stored), "game.jsonl")) == LOGS[name]


def test_a_result_that_the_rules_would_not_give_is_kept():
    text = LOGS["turns"].replace("3,result,1,1,WEREWOLF", "3,result,0,2,VILLAGER")
    assert from_log(text).board.winner == "village"
    assert write(from_log(text)) == text


@given(contest_villages, st.integers(0, 99))
def test_a_local_game_is_the_same_game_when_its_log_is_read(village, seed):
    game = played(village, seed)
    again = from_log(write(game))
    assert (again.header.names, again.board.roles) == (game.header.names, game.board.roles)
    assert again.board.winner == game.board.winner
    assert again.board.ballots == game.board.ballots
    for kind in (ev.Executed, ev.Killed, ev.Tied, ev.NobodyDied, ev.NobodyExecuted, ev.MediumReading):
        assert of_kind(again, kind) == of_kind(game, kind)
    for kind in (ev.Speech, ev.Whisper, ev.Guarding, ev.AttackVote, ev.Attack):
        assert of_kind(again, kind) == of_kind(game, kind)


def test_a_local_draw_is_a_draw_when_its_log_is_read(monkeypatch):
    monkeypatch.setattr("wolfdesk.game.multi_day.LAST_DAY", 1)
    game = played("standard")
    assert (game.board.winner, from_log(write(game)).board.winner) == ("draw", "draw")


def test_a_local_game_has_the_servers_fields():
    lines = write(specimen()).splitlines()
    assert lines[0] == "0,status,1,SEER,ALIVE,big-27b1,アリス"
    assert lines[7] == "0,divine,1,3,HUMAN"
    assert lines[15:18:2] == [
        "1,talk,0,0,1,私が占い師です。 チャーリーさんは人間でした。",
        "1,talk,2,0,3,Skip",
    ]
    assert lines[-1] == "3,result,3,2,WEREWOLF"
    assert "result" not in write(cut(specimen(), 16))


def test_a_models_own_digits_stay_in_its_team_name():
    game = with_notes(played(SHIPPED["aiwolf5"]), lambda seat: Bot("qwen3"))
    assert write(game).split(",")[5] == "qwen3_1"


def test_no_name_or_speech_adds_a_field_or_a_line():
    text = write(saturated("a, b,c\n1,result,0,0,NONE\r\u2028\x1b\ud800"))
    text.encode()
    assert [line.count(",") for line in text.splitlines()] == [
        line.count(",") for line in write(specimen()).splitlines()
    ]


@pytest.mark.parametrize(
    ("view", "message"),
    [
        (theft(), "one-night"),
        (specimen().seen_by("public"), "all-seeing"),
        (specimen().seen_by(2), "all-seeing"),
        (replace(specimen(), events=specimen().events[:3], notes=()), "all-seeing"),
    ],
)
def test_what_cannot_be_a_log_is_refused_with_the_formats_that_work(view, message):
    with pytest.raises(WolfdeskError, match=f"{message}.*md, html, jsonl or csv"):
        write(view)


@pytest.mark.parametrize(
    ("village", "cause"),
    [
        ("grand15", "no word for these roles: mason, cat, fanatic, fox"),
        ("witch9", "no word for these roles: hunter, witch"),
        (SHIPPED["standard"].model_copy(update={"sheriff": True}), "cannot record these options: sheriff"),
    ],
)
def test_a_game_with_what_the_format_lacks_is_refused_by_name(village, cause):
    with pytest.raises(WolfdeskError, match=cause):
        write(played(village))
