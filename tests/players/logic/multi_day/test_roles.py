"""How the bot plays the mason, cat, witch, hunter, fanatic and fox, and plays against them."""

import pytest

from tests.players.logic.multi_day.test_bot import games
from tests.reasoning.scenes import Scene
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Instead, Role, Species
from wolfdesk.game.village import Village
from wolfdesk.players.logic import LogicBot
from wolfdesk.reasoning.ledger import Ledger

SEEDS = range(6)


def choices(scene, seat, action, options=None, instead=None):
    view = scene.view(seat)
    options = options or tuple(other for other in view.board.alive if other != seat)
    request = Choose(seat, scene.day, view.board.phase, 1, (seat,), action, options, instead)
    return {LogicBot(seed).choose(view, request).target for seed in SEEDS}


def speeches(scene, seat, phase=Phase.TALK):
    request = Speak(seat, scene.day, phase, 1, PUBLIC)
    return [LogicBot(seed).plan(scene.view(seat), request).statements for seed in SEEDS]


def nightfall(scene, executed, *secrets):
    return scene.add(ev.Executed(scene.day, executed), ev.PhaseBegan(scene.day, Phase.NIGHT), *secrets)


def test_masons_confirm_each_other():
    for record, _ in games():
        if masons := {seat for seat, role in record.board.roles.items() if role is Role.MASON}:
            named = {(r.seat, r.target) for r in Ledger(record).results if r.role is Role.MASON}
            spoke = masons & {e.speaker for e in record.events if isinstance(e, ev.Speech) and e.day}
            assert named == {(one, other) for one in spoke for other in masons - {one}}


def test_the_first_mason_leads_the_vote():
    scene = Scene("grand15").dealt(1, Role.MASON)
    scene.events.insert(2, ev.AlliesMet(0, (1, 2), Role.MASON))
    scene.say(1, "COMINGOUT #1 MASON", "COMINGOUT #2 MASON").say(
        2, "COMINGOUT #2 MASON", "COMINGOUT #1 MASON"
    )
    for said in speeches(scene, 1):
        call, pledge = said[-2:]
        assert call == st.Ask(st.ANY, pledge)
        assert pledge.target != 2


def test_werewolves_leave_a_claimed_cat_alone_and_attack_a_claimed_witch():
    prey = tuple(range(4, 9))
    cat = Scene("grand15").dealt(1, Role.WEREWOLF, (1, 2, 3)).say(4, "COMINGOUT #4 CAT")
    assert choices(nightfall(cat, 9), 1, Action.ATTACK, (4, 5)) == {5}
    witch = Scene("witch9").dealt(1, Role.WEREWOLF, (1, 2, 3)).say(4, "COMINGOUT #4 WITCH")
    assert choices(nightfall(witch, 9), 1, Action.ATTACK, prey) == {4}


def survived():
    """Seat 5 has outlived two attacks."""
    scene = Scene("fox12").dealt(1, Role.WEREWOLF, (1, 2, 3))
    return scene.night(12, secrets=[ev.Attack(1, (1, 2, 3), 5)]).night(
        11, secrets=[ev.Attack(2, (1, 2, 3), 5)]
    )


def test_werewolves_vote_for_a_fox_that_survived_them_and_stop_attacking_it():
    assert choices(survived(), 1, Action.VOTE) == {5}
    assert 5 not in choices(nightfall(survived(), 10), 1, Action.ATTACK, tuple(range(4, 10)))


def test_a_werewolf_exposes_the_fox_only_once_it_is_lost():
    exposure = {st.ComingOut(1, Role.WEREWOLF), st.Did(Action.ATTACK, 5), st.Estimate(5, Role.FOX)}
    assert all(exposure.isdisjoint(said[:2]) for said in speeches(survived(), 1))
    assert all(exposure <= set(said) for said in speeches(survived(), 1, Phase.LAST_WORDS))


def test_the_seer_divines_a_player_whom_a_werewolf_has_called_the_fox():
    scene = Scene("fox12").dealt(1, Role.SEER).say(2, "COMINGOUT #2 WEREWOLF", "ESTIMATE #7 FOX")
    assert choices(nightfall(scene, 2), 1, Action.DIVINE) == {7}


def test_the_village_spares_the_last_werewolf_until_the_fox_is_dead():
    scene = Scene(Village(name="den", roles={"werewolf": 1, "fox": 1, "seer": 1, "villager": 5}))
    scene.dealt(1, Role.SEER).night(8, 7, [ev.Divination(1, 1, 2, Species.WEREWOLF)])
    assert 2 not in choices(scene, 1, Action.VOTE)


def test_the_witch_cures_a_friend_and_poisons_only_with_a_reason():
    def witch(*claims):
        scene = Scene("witch12").dealt(1, Role.WITCH)
        for seat, claim in claims:
            scene.say(seat, claim)
        return nightfall(scene, 12, ev.VictimSeen(1, 1, 2))

    assert choices(witch(), 1, Action.CURE, (2,), Instead.NOBODY) == {2}
    assert choices(witch(), 1, Action.POISON, instead=Instead.NOBODY) == {Instead.NOBODY}
    assert choices(witch((5, "COMINGOUT #5 WITCH")), 1, Action.POISON, instead=Instead.NOBODY) == {5}


@pytest.mark.parametrize(
    ("claim", "target"), [("COMINGOUT #5 HUNTER", 5), ("COMINGOUT #5 VILLAGER", Instead.NOBODY)]
)
def test_the_hunter_shoots_only_with_a_reason(claim, target):
    village = Village(name="lodge", roles={"werewolf": 2, "hunter": 1, "villager": 9})
    scene = Scene(village).dealt(1, Role.HUNTER).say(5, claim)
    scene.add(ev.Executed(1, 1), ev.TookAim(1, 1, Role.HUNTER), ev.PhaseBegan(1, Phase.SHOT))
    assert choices(scene, 1, Action.SHOOT, instead=Instead.NOBODY) == {target}


def test_the_badge_goes_to_a_trusted_seer_or_else_to_a_partner():
    scene = Scene("witch12").say(4, "DIVINED #5 HUMAN")
    assert choices(scene.dealt(1, Role.VILLAGER), 1, Action.ELECT) == {4}
    assert choices(scene.dealt(2, Role.WEREWOLF, (2, 7, 8, 9)), 2, Action.NAME_HEIR) <= {7, 8, 9}


def test_a_fanatic_fakes_no_black_result_on_a_werewolf():
    results = []
    for seed in range(30):
        scene = Scene("grand15").dealt(1, Role.FANATIC).night(15, 14)
        scene.events.insert(2, ev.PackSeen(0, 1, (2, 3, 4)))
        said = LogicBot(seed).plan(scene.view(1), Speak(1, 2, Phase.TALK, 1, PUBLIC)).statements
        results += [
            each.target for each in said if isinstance(each, st.Divined) and each.species is Species.WEREWOLF
        ]
    assert results
    assert not {2, 3, 4} & {*results}


def test_the_village_spares_a_claimed_cat_whose_rival_died_without_revenge():
    scene = Scene("grand15").dealt(1, Role.VILLAGER).say(2, "COMINGOUT #2 CAT").say(3, "COMINGOUT #3 CAT")
    assert choices(scene, 1, Action.VOTE) <= {2, 3}
    scene.night(2, 15).say(4, "VOTE #3").say(5, "VOTE #3")
    assert 3 not in choices(scene, 1, Action.VOTE)


def test_the_crowd_does_not_pull_the_village_onto_a_cured_player():
    scene = Scene("witch12").dealt(1, Role.VILLAGER).night(12).say(2, "CURED #3")
    for seat in range(4, 10):
        scene.say(seat, "VOTE #3")
    assert 3 not in choices(scene, 1, Action.VOTE)
