"""What the server's way with commas, mentions and numbers must not change."""

import asyncio
import random
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from tests.aiwolf.entrants import SMALLEST, bots, contest, models
from tests.aiwolf.referee import Config
from tests.library.aiwolf.samples import from_log, of_kind
from tests.library.specimens import specimen
from tests.tables import FakeBackend
from wolfdesk.aiwolf import live_packets
from wolfdesk.aiwolf.game_state import ContestState
from wolfdesk.aiwolf.team import ContestTeam
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.holder import Assist, Bot
from wolfdesk.game.roles import Action
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.language.phrases import phrases
from wolfdesk.library.aiwolf.writer import write
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.players.logic.voice import Voice

CAST = {"Rin": "SEER", "Emma": "VILLAGER", "Asuka": "WEREWOLF", "Kenji": "VILLAGER", "Clara": "POSSESSED"}
"""In the server's order."""


def state_after(*lines):
    """Rin's, once Kenji has said these."""
    info = {"day": 0, "agent": "Rin", "status_map": dict.fromkeys(CAST, "ALIVE"), "role_map": {"Rin": "SEER"}}
    talk = [{"idx": n, "day": 0, "turn": 0, "agent": "Kenji", "text": text} for n, text in enumerate(lines)]
    packet = live_packets.LivePacket(
        request="DAILY_INITIALIZE", info=info, setting=Config().setting(), talk_history=talk
    )
    state = ContestState(packet.info, packet.setting, "en", Bot("logic"))
    state.hear(packet)
    return state


async def test_stated_votes_are_worded_in_many_ways():
    referee, _ = await contest([(bots(), 9)], talks=2, games=2)
    talk = " ".join(t["text"] for game in referee.games for day in game.days.values() for t in day["TALK"])
    cores = (max(line.split("{name}"), key=len) for line in phrases("en", "phrasebook")["flat"]["will_vote"])
    counts = Counter({core: talk.count(core.rpartition(", ")[2]) for core in cores})
    assert counts.total() >= 15
    assert max(counts.values()) <= 0.3 * counts.total()


def test_a_question_that_went_out_as_a_mention_is_not_asked_again_in_the_same_words():
    state = state_after(" @Emma  who will you vote for?")
    request, question = state.speak(False, 1), st.Inquire(3, st.Will(Action.VOTE, st.ANY))
    lines = {Voice(state.view, request, random.Random(n)).plan([], [question]).lines[0] for n in range(60)}
    assert len(lines) > 4
    assert "Emma, who will you vote for?" not in lines


async def test_a_model_reads_ordinary_commas_and_the_library_keeps_what_was_sent():
    backend = FakeBackend(lambda _: f"Well, I counted {len(backend.generations)} crows.")
    _, heard = await contest([(models(backend), 2), (bots("random"), 3)], talks=1)
    prompt = backend.generations[-1].prompt.text
    assert ("Well, I counted" in prompt, "，" in prompt) == (True, False)
    assert any(e.text.startswith("Well，I") for e in of_kind(heard.of("model1").record, ev.Speech))


@pytest.mark.parametrize(
    "line",
    ["I will vote for Agent[02].", "VOTE Agent[02]", "Ａｇｅｎｔ［０２］に投票します。", "I vote agent2."],
)
def test_a_number_means_the_same_player_live_and_in_the_servers_log(line):
    log = [f"0,status,{n},{role},ALIVE,owls{n},{name}" for n, (name, role) in enumerate(CAST.items(), 1)]
    for view in (state_after(line).record, from_log("\n".join([*log, f"0,talk,0,0,4,{line}"]))):
        (speech,) = of_kind(view, ev.Speech)
        assert (speech.text, [view.header.name(said.target) for said in speech.statements]) == (
            line,
            ["Clara"],
        )


def test_a_number_in_a_local_game_is_exported_as_that_seats_name():
    game = specimen()
    events = tuple(replace(e, text="Agent[02]?") if isinstance(e, ev.Speech) else e for e in game.events)
    assert f",{game.header.name(2)}?" in write(replace(game, events=events))


async def test_no_local_path_is_sent_or_saved(tmp_path):
    private = tmp_path / "Users" / "hanako"
    (private / "books").mkdir(parents=True)
    (private / "books" / "seer.md").write_text("## always\nClaim early.\n")
    setup = Setup(
        model=str(write_model(private / "tiny", changes=SMALLEST)),
        playbooks=private / "books",
        assist=Assist.SCRIPT,
        sampling={"speech_tokens": 16},
    )
    with closing(Lobby()) as lobby:
        team = await ContestTeam.load("tiny", setup, 1, lobby)
        referee, heard = await contest([(team, 1), (bots("random"), 4)], talks=1, action=200, max_day=0)
    (game,) = referee.games
    sent = repr([(g.connection, g.socket.request.headers) for g in game.guests]) + repr(game.days)
    saved = repr(heard.of("tiny1").record)
    assert "books" in saved
    assert "hanako" not in sent + saved
    stored = await asyncio.to_thread(lambda: [p.read_bytes() for p in (tmp_path / "home").glob("library*")])
    assert stored
    assert b"hanako" not in b"".join(stored)
