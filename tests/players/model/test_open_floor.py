"""Model players on an open floor."""

import pytest

from tests.games import header_for
from tests.players.logic.talks import Talk, open_village
from tests.tables import FAKE, FakeBackend, Puppet, model_player, play, unsaved_table
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Assist, Model
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.state_machine import Machine
from wolfdesk.lobby.branch import forks, past
from wolfdesk.players.logic import LogicBot

OVER = st.Control.OVER


def answering(**prefer):
    return FakeBackend(lambda _: "Hear me.", prefer=lambda key, options: prefer.get(key))


async def turn(backend, *talked, round_=1):
    talk = Talk()
    for seat, *said in talked:
        talk.put(seat, *said)
    request = Speak(2, 1, Phase.TALK, round_, PUBLIC)
    return (await model_player(2, backend).reply(talk.record.seen_by(2), request, lambda _: None)).answer


@pytest.mark.parametrize(("more", "round_", "ready"), [("Yes", 1, False), ("No", 1, True), ("Yes", 3, True)])
async def test_a_model_says_whether_it_is_ready_until_it_has_had_its_share(more, round_, ready):
    assert (OVER in (await turn(answering(more=more), round_=round_)).statements) == ready


@pytest.mark.parametrize(("answer", "speaks"), [("No", False), ("Yes", True)])
async def test_a_model_that_was_ready_is_asked_one_short_question_after_a_new_claim(answer, speaks):
    backend = answering(speak=answer)
    words = await turn(backend, (2, OVER), (3, st.ComingOut(3, Role.SEER)), round_=2)
    assert (bool(words.text), len(backend.generations) > 1) == (speaks, speaks)


@pytest.mark.parametrize(
    "last", [(3, st.Inquire(2, st.Other())), (1,)], ids=["a question", "a person's line"]
)
async def test_but_it_always_answers(last):
    backend = answering(speak="No")
    assert (await turn(backend, (2, OVER), last, round_=2)).text


async def test_a_model_can_ask_why_and_propose_a_roller():
    backend = answering(ask="Eve", about="their reason", procedure="Execute every medium")
    words = await turn(backend, (5, st.ComingOut(5, Role.MEDIUM)), (6, st.ComingOut(6, Role.MEDIUM)))
    assert {st.Inquire(5, st.Why(st.Other())), st.Ask(st.ANY, st.Roller(st.ANY, Role.MEDIUM))} <= {
        *words.statements
    }


@pytest.mark.parametrize("assist", [Assist.MEMO, Assist.SCRIPT])
@pytest.mark.parametrize(("name", "language"), [("aiwolf5", "ja"), ("one-night", "en")])
async def test_models_play_an_open_game_that_can_be_branched_at_each_fork(name, language, assist):
    header = header_for(open_village(name, rounds=1), 2, language)
    players = {seat: model_player(seat, FakeBackend(), language, assist=assist) for seat in header.seats}
    record = await play(header, players)
    assert record.board.winner
    assert len(forks(record)) > 5
    for at in forks(record):
        assert Machine.replay(header.village, 2, past(record, at).events).requests


async def test_every_hidden_night_has_as_many_whispers_however_many_werewolves_live_or_argue():
    header, asked = header_for(open_village("standard"), 1), []

    class Counted(LogicBot):
        async def reply(self, view, request, say):
            is_decoy = request.audience == (request.seat,) or not request.audience
            reply = await (Puppet() if is_decoy else super()).reply(view, request, say)
            if isinstance(request, Speak) and request.phase is Phase.NIGHT and reply.answer.text:
                asked.append(request.day)
            return reply

    holders = dict.fromkeys(header.seats, Model(FAKE))
    table = unsaved_table(header, dict.fromkeys(header.seats, Counted(1)), holders=holders)
    table.watch(PUBLIC, lambda _: None)
    record = await table.run()
    nights = [event.day for event in record.events if isinstance(event, ev.Attack)]
    assert len({len(event.pack) for event in record.events if isinstance(event, ev.Attack)}) == 2
    assert [asked.count(night) for night in nights] == [6] * len(nights)
