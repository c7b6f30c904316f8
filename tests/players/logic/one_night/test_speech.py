"""Seat 1 in scenes written line by line."""

import pytest

from tests.reasoning.one_night.test_reports import table
from tests.reasoning.scenes import Scene, said
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Instead, Role
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.reader import heard
from wolfdesk.players.logic import LogicBot

SEEDS = range(6)


def plans(scene, round_=2):
    return [LogicBot(seed).plan(scene.view(1), Speak(1, 1, Phase.TALK, round_, PUBLIC)) for seed in SEEDS]


def votes(scene):
    request = Choose(1, 1, Phase.VOTE, 1, PUBLIC, Action.VOTE, (2, 3, 4, 5), Instead.PEACE)
    return {LogicBot(seed).choose(scene.view(1), request).target for seed in SEEDS}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_werewolf_that_believes_the_thief_confesses_and_votes_for_it(language):
    scene = Scene("one-night-box", language).dealt(1, Role.WEREWOLF, (1,))
    scene.say(1, "COMINGOUT #1 VILLAGER").say(2, "STOLE #1 VILLAGER")
    for plan in plans(scene):
        assert plan.statements == said("RETRACT VILLAGER", "COMINGOUT #1 WEREWOLF", "VOTE #2")
        assert heard(scene.view(1), 1, " ".join(plan.lines)) == plan.statements


def test_a_werewolf_knows_that_its_partner_is_no_thief_and_spares_it():
    scene = Scene("one-night-box").dealt(1, Role.WEREWOLF, (1, 2))
    scene.say(1, "COMINGOUT #1 VILLAGER").say(2, "STOLE #1 VILLAGER")
    assert all(len(plan.statements) == 1 for plan in plans(scene))
    assert 2 not in votes(scene)


def test_the_village_follows_the_card_to_the_thief():
    scene = Scene("one-night-box").dealt(1, Role.VILLAGER).say(1, "COMINGOUT #1 VILLAGER")
    assert votes(scene.say(2, "STOLE #3 VILLAGER").say(3, "COMINGOUT #3 WEREWOLF")) == {2}


def test_a_seer_who_saw_the_werewolf_in_the_centre_calls_for_peace_and_holds_to_it():
    scene = table().dealt(1, Role.SEER).add(ev.CentreSeen(0, 1, (Role.WEREWOLF, Role.HUNTER)))
    assert all(st.Ask(st.ANY, st.Peace()) in plan.statements for plan in plans(scene, 1))
    assert votes(scene.say(2, "VOTE #3").say(4, "VOTE #3").say(5, "VOTE #3")) == {Instead.PEACE}


def test_the_village_is_wary_of_a_liar_who_tries_too_hard():
    scene = table((1, "COMINGOUT #1 VILLAGER"), (2, "SAW #3 WEREWOLF"), (2, "STOLE #4 SEER"))
    assert 2 not in votes(scene.dealt(1, Role.VILLAGER))


def test_a_hunter_under_fire_aims_at_a_werewolf_and_not_at_peace():
    scene = table((1, "COMINGOUT #1 HUNTER"), (2, "CENTRE WEREWOLF", "CENTRE TANNER", "PEACE"))
    scene.dealt(1, Role.HUNTER).say(3, "COMINGOUT #3 HUNTER", "VOTE #1").say(
        4, "COMINGOUT #4 VILLAGER", "VOTE #1"
    )
    assert votes(scene.say(5, "COMINGOUT #5 VILLAGER")) == {3}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("INQUIRE #1 (COMINGOUT #1 ANY)", st.ComingOut),
        ("INQUIRE #1 (STOLE ANY ANY)", st.Stole),
        ("INQUIRE #1 (VOTE ANY)", st.Will | st.Peace),
        ("INQUIRE ANY (VOTE ANY)", st.Will | st.Peace),
        ("INQUIRE #1 (ESTIMATE ANY WEREWOLF)", st.Estimate),
    ],
)
def test_it_answers_what_it_is_asked(question, answer):
    scene = table((1, "STOLE #3 HUNTER"), (2, question)).dealt(1, Role.THIEF)
    for plan in plans(scene.add(ev.Swapped(0, 1, 3, Role.HUNTER)), 1):
        assert any(isinstance(statement, answer) for statement in plan.statements)


@pytest.mark.parametrize("charge", ["ESTIMATE #1 WEREWOLF", "NOT (ESTIMATE #1 VILLAGER)", "VOTE #1"])
def test_it_answers_its_accuser(charge):
    scene = table((1, "COMINGOUT #1 VILLAGER"), (4, charge)).dealt(1, Role.VILLAGER)
    assert all("David" in plan.lines[0] for plan in plans(scene, 1))


def test_a_tanner_takes_back_a_slip_and_never_repeats_it():
    scene = table((1, "COMINGOUT #1 TANNER"), (2, "INQUIRE #1 (COMINGOUT #1 TANNER)")).dealt(1, Role.TANNER)
    for plan in plans(scene, 1):
        assert plan.statements[0] == st.Retract(Role.TANNER)
        assert st.ComingOut(1, Role.TANNER) not in plan.statements


def test_with_the_same_story_a_werewolf_speaks_just_as_a_villager_would():
    def speeches(card, pack=()):
        scene = Scene("one-night-box").dealt(1, card, pack).say(1, "COMINGOUT #1 VILLAGER")
        return [plan.lines for plan in plans(scene.say(2, "SAW #1 WEREWOLF"))]

    assert speeches(Role.VILLAGER) == speeches(Role.WEREWOLF, (1, 5))
