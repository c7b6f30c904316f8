import asyncio
import io
import json
import sys

import pytest
from prompt_toolkit import PromptSession
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from tests.cli.conftest import last
from tests.games import header_for
from tests.players.logic.talks import Talk
from wolfdesk.cli.keyboard_player import KeyboardPlayer
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.statements import ComingOut, Divined, VoteNow
from wolfdesk.game.view import View

SIT = ("play", "--model", "random", "--village", "classic", "--rounds", "1", "--lang", "en", "--seed", "2")
ANY_TARGET = "".join(f"{seat}\n" for seat in range(1, 10))


@pytest.fixture
def typing(wolfdesk, monkeypatch):
    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return wolfdesk(*arguments)

    return run


def mine(kind):
    return [
        e for e in last().events if isinstance(e, kind) and vars(e).get("speaker", vars(e).get("voter")) == 1
    ]


def test_a_persons_words_are_kept_as_typed_and_their_claims_shown(typing):
    words = "  I am the seer.  <b>ｗ</b> I divined Bob, and he is human. "
    out = typing(f"{words}\r\n", *SIT, "--human")[1]
    (speech,) = mine(ev.Speech)
    assert (speech.text, speech.statements) == (words, (ComingOut(1, Role.SEER), Divined(2, Species.HUMAN)))
    assert "seer" in next(line for line in out.splitlines() if line.startswith("Read as:"))


@pytest.mark.parametrize(
    ("suffix", "claims"), [(" /as", ()), ("　／ａｓ I am the medium", (ComingOut(1, Role.MEDIUM),))]
)
def test_a_person_can_correct_what_was_read(typing, suffix, claims):
    typing(f"I am the seer. /as hmm\nI am the seer.{suffix}\n", *SIT, "--human")
    assert [(speech.text, speech.statements) for speech in mine(ev.Speech)] == [("I am the seer.", claims)]


@pytest.mark.parametrize(
    "typed", ["3", "３", " charlie ", "ＣＨＡＲＬＩＥ", "@Charlie", "チャーリーさん", "ﾁｬｰﾘｰ"]
)
def test_a_target_is_a_number_or_a_name_and_a_wrong_one_asks_again(typing, typed):
    out = typing(f"\nAlice\n10\n\n{typed}\n", *SIT, "--human", "--order", "shuffled")[1]
    assert mine(ev.Vote) == [ev.Vote(1, 1, 3)]
    assert out.count("Choose one of these") == 3


def test_a_person_gets_an_open_floor_and_can_call_for_the_vote(typing):
    typing("\nHello.\n/VOTE\n3\n/quit\n", *SIT, "--human")
    assert last().header.village.has_open_floor
    assert [speech.statements for speech in mine(ev.Speech)] == [(), (VoteNow(),)]
    assert mine(ev.Vote) == [ev.Vote(1, 1, 3)]


def test_quitting_on_a_turn_tells_no_secret_and_resumes_at_that_turn(typing):
    code, out, err = typing("/quit\n", *SIT, "--role", "占い師", "--name", "Sam", "--json")
    stopped, result = last(), json.loads(out)
    assert (code, result["winner"]) == (0, None)
    assert [seat["role"] for seat in result["seats"]] == ["seer"] + [None] * 8
    assert "You are Sam, the seer." in err
    assert "(werewolf)" not in err
    typing("Back again.\n", "resume", "last", "--view", "all")
    assert last().events[len(stopped.events)] == ev.Speech(1, 1, "Back again.")


@pytest.mark.parametrize(
    ("language", "saved"), [("en", "Game 1 is saved."), ("ja", "ゲーム 1 は保存されています。")]
)
def test_the_way_back_is_told_in_the_games_language(typing, language, saved):
    last_line = typing("/quit\n", *SIT, "--human", "--lang", language)[2].splitlines()[-1]
    assert last_line.startswith(saved)
    assert "`wolfdesk resume 1`" in last_line


@pytest.mark.parametrize(("village", "role"), [("classic", "werewolf"), ("one-night", "thief")])
def test_secrets_come_only_after_the_end(typing, village, role):
    out = typing(ANY_TARGET * 60, *SIT, "--village", village, "--role", role)[1]
    before, after = out.split("The whole game, with every secret")
    record = last()
    hidden = [seat for seat in record.header.seats if seat not in record.seen_by(1).board.roles]
    tags = [f"{record.header.name(seat)} ({record.board.roles[seat]}" for seat in hidden]
    assert tags
    assert all(tag in after and tag not in before for tag in tags)
    assert ("You win." if record.board.has_won(1) else "You lose.") in after


async def test_early_keys_are_dropped_and_a_speech_past_500_characters_stays_in_the_editor(monkeypatch):
    header, shown = header_for("classic", 2), io.StringIO()
    machine = Machine(header.village, 2)
    (request,) = machine.requests
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with create_pipe_input() as keys:
        keyboard = KeyboardPlayer(shown)
        keyboard._session = PromptSession(input=keys, output=DummyOutput())
        keys.send_text("stray\r")
        asyncio.get_running_loop().call_soon(keys.send_text, "あ" * 501 + "\r\x7f\r")
        reply = await keyboard.reply(
            View(header, tuple(machine.events)).seen_by(request.seat), request, print
        )
    assert reply.answer.text == "あ" * 500
    assert "501 characters" in shown.getvalue()


@pytest.mark.parametrize(("before", "said"), [(Phase.TALK, "Early, and on."), (Phase.NIGHT, ", and on.")])
async def test_words_typed_ahead_on_an_open_floor_are_kept_unless_they_may_be_a_whisper(
    monkeypatch, before, said
):
    view = Talk().record.seen_by(1)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with create_pipe_input() as keys:
        keyboard = KeyboardPlayer(io.StringIO())
        keyboard._session = PromptSession(input=keys, output=DummyOutput())
        asyncio.get_running_loop().call_soon(keys.send_text, "First.\r")
        await keyboard.reply(view, Speak(1, 1, before, 1, PUBLIC if before is Phase.TALK else (1, 2)), print)
        keys.send_text("Early\r")
        asyncio.get_running_loop().call_soon(keys.send_text, ", and on.\r")
        reply = await keyboard.reply(view, Speak(1, 2, Phase.TALK, 1, PUBLIC), print)
    assert reply.answer.text == said


def test_input_that_is_not_utf_8_is_refused_and_nothing_of_it_is_saved(wolfdesk, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("占い師です\n".encode("cp932"))))
    code, _, err = wolfdesk(*SIT, "--human")
    assert (code, mine(ev.Speech)) == (2, [])
    assert "not UTF-8" in err
