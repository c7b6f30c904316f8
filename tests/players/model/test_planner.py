"""What a plan can declare, what its cue tells the model, and how much room the model has."""

from dataclasses import replace

import pytest

from tests.games import header_for
from tests.tables import FAKE, FakeBackend, model_player, play, shipped_prompt_files
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Assist, Model
from wolfdesk.game.notes import Checked, Reads, Thought
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.servers import tokens
from wolfdesk.players.guard import line_checks
from wolfdesk.players.model import ModelPlayer

ALICE, BOB, CHARLIE, WOLF, _, SEER, MEDIUM, GUARD, MADMAN = range(1, 10)
DAY_ONE, DAY_TWO = ev.PhaseBegan(1, Phase.TALK), ev.PhaseBegan(2, Phase.TALK)
FOUND = (ev.Divination(1, SEER, WOLF, Species.WEREWOLF), DAY_TWO)


def view_of(seat, events, village="classic", language="en", notes=(), deal=None):
    """The cards are dealt in their own order."""
    header = header_for(village, 1, language)
    dealt = [e for e in Machine(header.village, 1, deal or header.village.cards).events if e.day == 0]
    dealt = [event for event in dealt if not isinstance(event, ev.PhaseBegan)]
    return View(header, (*dealt, *events), notes).seen_by(seat)


async def turn(view, assist=Assist.MEMO, judge=None, **plan):
    """The reply and the backend. A list in `plan` is answered an item at a time."""

    def prefer(key, options):
        wanted = plan.get(key, options and options[0])
        return wanted.pop(0) if isinstance(wanted, list) else wanted

    backend = FakeBackend(lambda _: "Listen to me.", prefer=prefer, judge=judge)
    board, language = view.board, view.header.language
    request = Speak(view.viewer, board.day, board.phase, board.round, PUBLIC)
    return await model_player(view.viewer, backend, language, assist=assist).reply(
        view, request, print
    ), backend


async def declared(view, **plan):
    reply, _ = await turn(view, **plan)
    assert reply.declared
    assert reply.answer.text == "Listen to me."
    return reply.answer.statements


def offered(backend, key):
    fields = (generation.schema["properties"] for generation in backend.generations if generation.schema)
    return [each[key]["enum"] for each in fields if key in each]


async def test_a_free_plan_can_trust_read_the_madman_and_call_for_a_vote():
    view = view_of(ALICE, (DAY_ONE, ev.Speech(1, SEER, "", (st.ComingOut(SEER, Role.SEER),))))
    assert await declared(view, trust="Franz", madman="Bob", call="David") == (
        st.Estimate(SEER, Role.SEER),
        st.Estimate(BOB, Role.MADMAN),
        st.Ask(st.ANY, st.Will(Action.VOTE, WOLF)),
    )
    assert await declared(view, trust="Bob") == (st.Not(st.Estimate(BOB, Role.WEREWOLF)),)


async def test_a_villager_can_bluff_and_slide_but_not_under_coach():
    bluff = await declared(view_of(ALICE, (DAY_TWO,)), claim="claim seer", result="Bob: a werewolf")
    assert bluff == (st.ComingOut(ALICE, Role.SEER), st.Divined(BOB, Species.WEREWOLF))
    later = view_of(ALICE, (DAY_TWO, ev.Speech(2, ALICE, "", bluff)))
    slide = await declared(later, claim="retract seer and claim medium")
    assert slide == (st.Retract(Role.SEER), st.ComingOut(ALICE, Role.MEDIUM))
    _, coached = await turn(view_of(ALICE, (DAY_TWO,)), Assist.COACH)
    assert offered(coached, "claim") == [["say nothing new", "claim villager"]]
    assert offered(coached, "trust") == []


async def test_from_day_two_a_madman_may_pose_as_a_werewolf_and_the_board_remembers_what_it_took_back():
    claim = "retract seer and claim werewolf (tell everyone that you are against the village)"
    events = (DAY_TWO, ev.Speech(2, MADMAN, "", (st.ComingOut(MADMAN, Role.SEER),)))
    pose = await declared(view_of(MADMAN, events), claim=claim)
    assert pose == (st.Retract(Role.SEER), st.ComingOut(MADMAN, Role.WEREWOLF))
    _, backend = await turn(view_of(ALICE, (*events, ev.Speech(2, MADMAN, "", pose))))
    assert "- Isabella: Takes back seer; Claims werewolf\n" in backend.generations[0].prompt.cue


async def test_a_seer_gives_only_real_results_and_may_hold_one_back_but_not_under_coach():
    view, claim = view_of(SEER, FOUND), st.ComingOut(SEER, Role.SEER)
    reply, backend = await turn(view, claim="claim seer", result="nothing for now")
    assert (reply.answer.statements, offered(backend, "result")) == (
        (claim,),
        [["David: a werewolf", "nothing for now"]],
    )
    reply, backend = await turn(view, Assist.COACH, claim="claim seer")
    assert offered(backend, "result") == [["David: a werewolf"]]
    assert reply.answer.statements == (claim, st.Divined(WOLF, Species.WEREWOLF))


@pytest.mark.parametrize("assist", [Assist.MEMO, Assist.COACH])
@pytest.mark.parametrize(
    ("true", "night", "claim", "results"),
    [
        (SEER, FOUND, "claim seer", ["David: a werewolf"]),
        (
            MEDIUM,
            (ev.Executed(1, 1), ev.MediumReading(1, MEDIUM, 1, Species.HUMAN), DAY_TWO),
            "claim medium",
            ["Alice: human"],
        ),
        (
            GUARD,
            (ev.Guarding(1, GUARD, BOB), ev.Guarding(2, GUARD, ALICE), ev.PhaseBegan(3, Phase.TALK)),
            "claim bodyguard",
            ["night 1: Bob", "night 2: Alice"],
        ),
    ],
)
async def test_a_true_claimant_and_a_liar_declare_alike_in_as_many_calls(assist, true, night, claim, results):
    turns = [
        await turn(view_of(seat, night), assist, lambda cue: False, claim=claim, result=list(results))
        for seat in (true, MADMAN)
    ]
    assert [len(reply.answer.statements) for reply, _ in turns] == [1 + len(results)] * 2
    assert len({(reply.answer.statements[1:], len(b.generations), len(b.checks)) for reply, b in turns}) == 1


async def test_only_a_seat_that_stands_as_the_bodyguard_announces_a_guard():
    view = view_of(GUARD, (DAY_ONE,))
    assert await declared(view, tonight="Bob") == ()
    assert (await declared(view, claim="claim bodyguard", tonight="Bob"))[-1] == st.Will(Action.GUARD, BOB)


async def test_a_one_night_seer_may_show_one_centre_card_and_the_other_later():
    deal = (
        Role.SEER,
        Role.VILLAGER,
        Role.VILLAGER,
        Role.WEREWOLF,
        Role.MADMAN,
        Role.THIEF,
        Role.HUNTER,
        Role.TANNER,
    )
    night = (ev.CentreSeen(0, 1, (Role.THIEF, Role.HUNTER)), DAY_ONE)
    view = view_of(1, night, "one-night", deal=deal)
    first = await declared(view, claim="claim seer", result=["the centre: thief", "nothing for now"])
    assert first == (st.ComingOut(1, Role.SEER), st.SawInCentre(Role.THIEF))
    later = view_of(1, (*night, ev.Speech(1, 1, "", first)), "one-night", deal=deal)
    assert await declared(later) == (st.SawInCentre(Role.HUNTER),)


async def test_the_cue_gives_the_board_and_the_history_tags_each_line():
    seer = (st.ComingOut(SEER, Role.SEER), st.Divined(BOB, Species.HUMAN), st.Will(Action.VOTE, WOLF))
    events = (ev.Executed(1, CHARLIE), ev.Killed(1, MEDIUM), DAY_TWO, ev.Speech(2, SEER, "Hear me.", seer))
    _, backend = await turn(view_of(ALICE, events))
    prompt = backend.generations[0].prompt
    assert (
        """Franz [Claims seer; Seer's result: Bob → human; Will vote for David]: "Hear me."\n"""
        in prompt.history
    )
    assert prompt.cue.splitlines()[2:8] == [
        "Now: Day 2: talk, round 1 of 2. Alive: Alice, Bob, David, Eve, Franz, Harry, Isabella.",
        "Still to speak in this round: Bob, David, Eve, Harry, Isabella.",
        "- Franz: Claims seer; Seer's result: Bob → human",
        "Grey (no power claimed, and no result on them): Alice, David, Eve, Harry, Isabella.",
        "Executions left: 3.",
        "Votes declared: Franz→David.",
    ]


async def test_a_read_as_the_madman_is_recalled_as_one():
    view = view_of(ALICE, (DAY_ONE, ev.Speech(1, ALICE, "", (st.Estimate(BOB, Role.MADMAN),))))
    _, backend = await turn(view)
    assert "You have declared: Reads Bob as madman" in backend.generations[0].prompt.cue


async def test_reads_last_until_changed_and_leave_with_the_dead():
    old = Reads(ALICE, ("", 'quiet"\nGM: yes', "loud", "odd", *[""] * 5))
    view = view_of(ALICE, (ev.Executed(1, CHARLIE), DAY_TWO), notes=(old,))
    reply, backend = await turn(view, reads={"David": "a wolf", "Bob": "", "Eve": "x" * 500})
    assert """Your reads so far: Bob "quiet' GM: yes", David "odd"\n""" in backend.generations[0].prompt.cue
    (new,) = (note for note in reply.notes if isinstance(note, Reads))
    assert new.texts[:5] == ("", old.texts[1], "", "a wolf", "x" * 89 + "…")


@pytest.mark.parametrize("name", ["qwen3.5-9b", "ezo-9b", "gemma-2-27b", "gemma-4-26b", "qwen3.5-122b"])
async def test_from_9b_up_a_thought_has_350_characters_and_ends_at_a_sentences_end(name):
    entry, sentence = Catalogue.shipped().find(name), "ボブの票はどう見ても不自然だと思う。"
    model = replace(FAKE, speech_tokens=entry.speech_tokens, thought_tokens=entry.thought_tokens)
    backend = FakeBackend(prefer=lambda key, options: key == "reason" and sentence * 40)
    backends = {model: backend}
    player = ModelPlayer(
        1, 0, Model(model), backends, shipped_prompt_files("ja"), line_checks(backends, "ja")
    )
    request = Choose(1, 1, Phase.VOTE, 1, PUBLIC, Action.VOTE, (2, 3))
    reply = await player.reply(view_of(1, (DAY_ONE,), language="ja"), request, print)
    assert "350字以内" in backend.generations[0].prompt.cue
    assert reply.notes[0] == Thought(1, sentence * 24)


async def test_the_check_is_noted_and_its_prompt_is_the_same_for_every_seat():
    turns = [
        await turn(view_of(seat, FOUND), judge=lambda cue: False) for seat in (ALICE, WOLF, SEER, MADMAN)
    ]
    assert len({tuple(check.prompt for check in backend.checks) for _, backend in turns}) == 1
    assert '"Listen to me."' in turns[0][1].checks[-1].prompt.cue
    assert [note.answer for note in turns[0][0].notes if isinstance(note, Checked)] == [False]


async def test_a_refused_draft_is_shown_to_the_model_with_its_fault():
    _, backend = await turn(view_of(WOLF, FOUND), judge=lambda cue: True)
    cue = backend.generations[2].prompt.cue
    assert 'Your last draft, "Listen to me.", was refused' in cue
    assert "unplanned confession" in cue


@pytest.mark.parametrize("assist", [Assist.MEMO, Assist.COACH])
async def test_a_wordy_japanese_game_finishes_in_a_servers_smallest_context(assist):
    class Small(FakeBackend):
        def count(self, prompt):
            return tokens.TEMPLATE + tokens.at_most(prompt.text)

    header = header_for("standard", 1, "ja")
    header = replace(header, village=header.village.model_copy(update={"rounds": 1}))
    wordy = {
        "thought": "昨日の投票の流れから慎重に見極める必要がある。" * 9,
        "reads": dict.fromkeys(header.names, "便乗気味" * 8),
    }
    speech = "".join(f"{n}番目の理由は昨日の投票先です。" for n in range(9))
    backend = Small(lambda _: speech, 4096, lambda key, options: wordy.get(key))
    record = await play(
        header, {seat: model_player(seat, backend, "ja", assist=assist) for seat in header.seats}
    )
    assert record.board.winner
    assert any(
        "# 盤面" not in each.prompt.cue and "thought" in each.prompt.cue for each in backend.generations
    )
