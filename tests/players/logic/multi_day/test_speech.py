from dataclasses import replace

import pytest

from tests.players.logic.multi_day.test_bot import turns
from tests.reasoning.scenes import Scene, said
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.village import Village
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.logic.multi_day import choices, speech
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.story import story
from wolfdesk.players.logic.voice import Remark

SEEDS = range(12)


def plans(scene, phase=Phase.TALK, round_=1, seeds=SEEDS):
    """Seat 1's, under several seeds."""
    return [LogicBot(seed).plan(scene.view(1), Speak(1, scene.day, phase, round_, PUBLIC)) for seed in seeds]


def always(scene, *statements, **when):
    return all(set(said(*statements)) <= set(plan.statements) for plan in plans(scene, **when))


def seer():
    return Scene().dealt(1, Role.SEER).add(ev.Divination(0, 1, 2, Species.HUMAN, granted=True))


def test_a_seer_counter_claims_at_once():
    assert always(seer().say(3, "COMINGOUT #3 SEER"), "COMINGOUT #1 SEER", "DIVINED #2 HUMAN")


def test_a_seer_who_finds_a_werewolf_says_so_and_votes_for_it():
    scene = seer().night(8, 9, [ev.Divination(1, 1, 3, Species.WEREWOLF)])
    assert always(scene, "DIVINED #3 WEREWOLF", "VOTE #3")


def test_a_seer_mends_a_result_that_came_out_wrong():
    assert always(seer().say(1, "DIVINED #3 HUMAN"), "RETRACT SEER", "COMINGOUT #1 SEER", "DIVINED #2 HUMAN")


def test_a_werewolf_stays_with_a_claim_that_it_never_planned():
    scene = Scene().dealt(1, Role.WEREWOLF, (1, 2)).say(1, "COMINGOUT #1 MEDIUM").night(8, 9)
    assert all(isinstance(plan.statements[0], st.Identified) for plan in plans(scene))


def test_a_bodyguard_hides_until_it_must_defend_itself():
    scene = Scene().dealt(1, Role.BODYGUARD).say(2, "INQUIRE #1 (COMINGOUT #1 ANY)")
    assert always(scene, "COMINGOUT #1 VILLAGER")
    scene.say(1, "COMINGOUT #1 VILLAGER").ballot({2: 1, 1: 2}).add(ev.Tied(1, (1, 2)))
    assert always(scene, "RETRACT VILLAGER", "COMINGOUT #1 BODYGUARD", phase=Phase.DEFENCE)


@pytest.mark.parametrize("role", [Role.WEREWOLF, Role.BODYGUARD])
def test_nobody_poses_as_a_villager_where_there_is_none(role):
    scene = Scene(Village(name="guards", roles={Role.WEREWOLF: 1, Role.BODYGUARD: 4})).dealt(1, role)
    assert always(scene.say(2, "INQUIRE #1 (COMINGOUT #1 ANY)"), "COMINGOUT #1 BODYGUARD")


def test_the_madman_varies_its_disguise_by_seed():
    claims = {
        next((s.role for s in plan.statements if isinstance(s, st.ComingOut)), None)
        for plan in plans(Scene().dealt(1, Role.MADMAN), seeds=range(40))
    }
    assert claims == {Role.SEER, Role.MEDIUM, None}


def test_a_madman_among_the_last_three_confesses_and_follows_the_werewolf():
    scene = Scene("aiwolf5").dealt(1, Role.MADMAN).night(4, 5)
    assert always(scene, "COMINGOUT #1 POSSESSED")
    assert always(scene.say(3, "COMINGOUT #3 WEREWOLF", "VOTE #2"), "VOTE #2")


@pytest.mark.parametrize(
    ("question", "answer"),
    [("VOTE ANY", st.Will), ("ESTIMATE ANY WEREWOLF", st.Estimate), ("COMINGOUT #1 ANY", st.ComingOut)],
)
def test_it_answers_what_it_is_asked(question, answer):
    scene = Scene().dealt(1, Role.VILLAGER).say(2, f"INQUIRE #1 ({question})")
    assert all(any(isinstance(s, answer) for s in plan.statements) for plan in plans(scene))


def test_an_answer_that_is_also_its_own_point_is_given_once():
    scene = Scene().dealt(1, Role.VILLAGER).say(2, "COMINGOUT #2 SEER").say(3, "COMINGOUT #3 SEER")
    scene.say(4, "INQUIRE #1 (ESTIMATE #2 ANY)", "INQUIRE #1 (ESTIMATE #2 ANY)")
    scene.say(2, "DIVINED #2 HUMAN")
    assert all(len(set(plan.statements)) == len(plan.statements) > 0 for plan in plans(scene))


def test_it_answers_its_accuser_by_name():
    scene = Scene().dealt(1, Role.VILLAGER).say(2, "ESTIMATE #1 WEREWOLF")
    assert all("Bob" in plan.lines[0] for plan in plans(scene))


def test_it_says_so_when_it_changes_its_vote():
    scene = Scene("aiwolf9").dealt(1, Role.VILLAGER).say(1, "VOTE #2").say(3, "DIVINED #4 WEREWOLF")
    assert always(scene, "VOTE #4", round_=2)
    vote = Choose(1, 1, Phase.VOTE, 1, PUBLIC, Action.VOTE, tuple(range(2, 10)))
    assert LogicBot(1).choose(scene.view(1), vote).target == 2


def test_it_does_not_follow_a_crowd_onto_a_lone_bodyguard():
    scene = Scene().dealt(1, Role.VILLAGER)
    for seat in (3, 4, 5, 6):
        scene.say(seat, "VOTE #2")
    assert always(scene, "VOTE #2", round_=2)
    scene.say(2, "COMINGOUT #2 BODYGUARD")
    assert not any(st.Will(Action.VOTE, 2) in plan.statements for plan in plans(scene, round_=2))


def test_a_werewolf_attacks_whom_its_partner_urged_last():
    scene = Scene().dealt(1, Role.WEREWOLF, (1, 2)).add(ev.PhaseBegan(1, Phase.NIGHT))
    scene.add(ev.Whisper(1, (1, 2), 1, "…", said("ATTACK #4")))
    scene.add(ev.Whisper(1, (1, 2), 2, "…", said("REQUEST ANY (ATTACK #5)")))
    attack = Choose(1, 1, Phase.NIGHT, 1, (1,), Action.ATTACK, tuple(range(3, 10)))
    assert {LogicBot(seed).choose(scene.view(1), attack).target for seed in SEEDS} == {5}


def test_a_reason_cites_the_real_ballot():
    scene = Scene().dealt(1, Role.VILLAGER).say(2, "VOTE #5").ballot({2: 7}).night(8, 9)
    reasons = [line for plan in plans(scene, round_=2) for line in plan.lines if "Grace" in line]
    assert reasons
    assert all(line.index("Bob") < line.index("Eve") < line.index("Grace") for line in reasons)


def belief(scene):
    return MultiDayPrivateState(1, scene.view(1), Speak(1, scene.day, Phase.TALK, 2, PUBLIC)).belief.werewolf


def test_a_reported_guard_speaks_for_its_target_only_after_a_night_without_a_death():
    saved, unsaved = (
        belief(Scene().dealt(1, Role.VILLAGER).night(8, victim).say(2, "GUARDED #3")) for victim in (None, 9)
    )
    assert saved[3] < saved[4] / 2
    assert unsaved[3] == unsaved[4]


def test_silence_is_no_evidence():
    scene = Scene().dealt(1, Role.VILLAGER).say(2, "DIVINED #3 HUMAN")
    before = belief(scene)
    assert belief(scene.say(4).say(5).say(4)) == before


def test_given_its_claims_and_its_target_anyone_would_speak_the_same_words(monkeypatch):
    """So the words hold nothing of a role, a pack, a whisper or a result that was not meant to be told."""
    checked = 0
    for turn in turns()[::3]:
        view, request = turn.view, turn.request
        role = view.board.roles[request.seat]
        if request.audience != PUBLIC or role is Role.VILLAGER:
            continue
        stranger = replace(
            view, events=(ev.RoleDealt(0, request.seat, Role.VILLAGER), *view.seen_by(PUBLIC).events)
        )
        told = story(MultiDayPrivateState(1, view, request))
        monkeypatch.setattr(speech, "story", lambda private, told=told: told)
        monkeypatch.setattr(choices, "vote", lambda private, public, seats: (seats[0], Remark("listen")))
        assert LogicBot(1).plan(view, request).lines == LogicBot(1).plan(stranger, request).lines
        checked += role.side is Winner.WEREWOLVES
    assert checked > 100
