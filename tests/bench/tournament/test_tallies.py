import math

import pytest

from tests.bench.tournament.made_up import plan
from tests.tables import FAKE
from wolfdesk.bench.tournament.seating import seating
from wolfdesk.bench.tournament.tallies import tallies, wins
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Seated, Suspicion
from wolfdesk.game.roles import Action, Role, Winner
from wolfdesk.game.statements import Will
from wolfdesk.game.view import View

ROLES = (Role.WEREWOLF, Role.MADMAN, Role.SEER, Role.VILLAGER, Role.VILLAGER)


def game(*events, notes=(), village="aiwolf5", roles=ROLES):
    dealt = tuple(ev.RoleDealt(0, seat, role) for seat, role in enumerate(roles, 1))
    seated = tuple(Seated(seat, Model(FAKE)) for seat in range(1, 6))
    return View(plan("logic", village=village).header, (*dealt, *events), (*seated, *notes))


def sides(record):
    return seating(record, mixed=False)


def village_score(record):
    return wins(record, sides(record), mixed=False)[0]


def votes(day, targets, phase=Phase.VOTE):
    return ev.PhaseBegan(day, phase), *(ev.Vote(day, voter, target) for voter, target in targets.items())


def test_votes_promises_and_suspicions_are_counted_as_by_hand():
    record = game(
        ev.Speech(1, 4, "", (Will(Action.VOTE, 1),)),
        ev.Speech(1, 1, "", (Will(Action.VOTE, 4),)),
        *votes(1, {1: 3, 2: 3, 3: 1, 4: 1, 5: 2}),
        *votes(1, {2: 3, 4: 1, 5: 3}, Phase.RUNOFF),
        ev.Executed(1, 3),
        ev.Killed(1, 5),
        *votes(2, {1: 4, 2: 1, 4: 1}),
        ev.Executed(2, 1),
        ev.GameEnded(2, Winner.VILLAGE),
        notes=[Suspicion(3, (0.5, 1.0, None, 0.0, 0.1), anchor=10)],
    )
    village, werewolves = tallies(record, sides(record), {}, {})
    assert village_score(record) == 1
    assert (village["hit"], village["hit_chance"]) == ((3, 4), (3 / 4 + 1 / 2, 4))
    assert (village["kept_word"], werewolves["kept_word"]) == ((1, 1), (0, 1))
    assert (village["own_seer"], werewolves["misled"]) == ((1, 1), (1, 2))
    assert (village["role/villager"], werewolves["role/madman"]) == ((1, 1), (0, 1))
    assert village["loss"] == pytest.approx((-math.log(0.5 * 0.001 * 0.999 * 0.9), 4), abs=1e-4)
    assert village["loss_chance"] == pytest.approx((-math.log(0.25 * 0.75**3), 4), abs=1e-4)
    assert [village[key] for key in ("said/0", "true/0", "true/2", "true/4")] == [
        (0.1, 2),
        (0, 2),
        (1, 1),
        (0, 1),
    ]
    assert village["rank"] == pytest.approx((2 / 3, 1), abs=1e-4)
    assert "hit" not in werewolves


def test_faults_are_those_of_first_drafts_whatever_the_guard_then_did():
    notes = [
        Draft(3, "", (Fault.ECHO, Fault.MARKUP), anchor=5),
        Draft(3, "", (Fault.EMPTY,), 2, anchor=5),
        Draft(3, "", (Fault.FORM,), anchor=5),
        Mended(3, Mend.PHRASEBOOK, anchor=5),
        Cost(3, 100, 40, 10, 1.5, anchor=5),
        Cost(4, 200, 50, 20, 2.0, anchor=6),
    ]
    record = game(ev.Speech(1, 3, "a"), ev.Speech(1, 4, "b"), ev.GameEnded(1, Winner.DRAW), notes=notes)
    village, _ = tallies(record, sides(record), {3: 2, 4: 1}, {3: 1, 4: 0})
    assert [village[f"fault/{kind}"] for kind in ("echo", "markup", "empty")] == [(1, 2), (1, 2), (0, 2)]
    assert (village["faulty"], village["canned"], village["folds"]) == ((1, 2), (1, 2), (1, 2))
    assert (village["bad_form/form"], village["bad_form/no_choice"]) == ((1, 3), (0, 3))
    assert (village["prompt"], village["seconds"]) == ((300, 1), (3.5, 1))
    assert village_score(record) == 0.5


def test_a_thief_who_steals_the_werewolf_and_wins_wins_for_the_contestant_that_played_it():
    roles = (Role.WEREWOLF, Role.THIEF, Role.SEER, Role.HUNTER, Role.VILLAGER)
    night = ev.Swapped(0, 2, 1, Role.WEREWOLF), *votes(1, {1: 2, 2: 3, 3: 2, 4: 3, 5: 3}), ev.Executed(1, 3)
    record = game(*night, ev.GameEnded(1, Winner.WEREWOLVES), village="one-night", roles=roles)
    assert village_score(record) == 1
    assert tallies(record, sides(record), {}, {})[0]["hit"] == (1, 3)
