import pytest

from tests.reasoning.scenes import Scene, any_village, moments, talkative
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Species
from wolfdesk.reasoning.deal_table import Camp
from wolfdesk.reasoning.deductions import deduce, knowledge

CAMPS = {
    Role.WEREWOLF: Camp.WEREWOLF,
    Role.MADMAN: Camp.MADMAN,
    Role.FANATIC: Camp.MADMAN,
    Role.FOX: Camp.FOX,
}


def deductions(view):
    return deduce(view, knowledge(view))


def summary(view):
    return [(d.seats, d.verdict, d.each, d.certain, len(d.grounds)) for d in deductions(view)]


def follows(blank, deduction, grounds):
    worlds = blank.given(*grounds)
    if deduction.each:
        return not any(worlds.outside(seat, deduction.verdict) for seat in deduction.seats)
    for seat in deduction.seats:
        worlds = worlds.outside(seat, deduction.verdict)
    return not worlds


@pytest.mark.parametrize("seed", range(16))
def test_a_deduction_is_true_and_needs_each_of_its_grounds(seed):
    record = talkative(any_village(seed, 6 + seed % 4), seed)
    checked = 0
    for moment in moments(record):
        for viewer in moment.board.alive[:3]:
            view = moment.seen_by(viewer)
            known = knowledge(view)
            for found in deduce(view, known):
                truths = [
                    CAMPS.get(record.board.roles[seat], Camp.VILLAGE) in found.verdict for seat in found.seats
                ]
                assert truths
                assert (all if found.each else any)(truths)
                assert follows(known.blank, found, found.grounds)
                for spare in found.grounds:
                    assert not follows(known.blank, found, [g for g in found.grounds if g is not spare])
                checked += 1
    assert checked


def test_a_seer_sees_that_a_human_rival_is_the_madman_if_villagers_do_not_lie():
    scene = Scene().dealt(1, Role.SEER).add(ev.Divination(0, 1, 2, Species.HUMAN)).say(2, "COMINGOUT #2 SEER")
    assert summary(scene.view(1)) == [((2,), Camp.MADMAN, True, False, 3)]


def test_three_rivals_hold_a_werewolf():
    scene = Scene()
    for seat in (1, 2, 3):
        scene.say(seat, f"COMINGOUT #{seat} SEER")
    assert summary(scene.view()) == [((1, 2, 3), Camp.WEREWOLF, False, False, 3)]


def test_elimination_by_ones_own_results_is_certain():
    scene = Scene("aiwolf5").dealt(1, Role.SEER).add(ev.Divination(0, 1, 2, Species.HUMAN)).night(4, 5)
    assert summary(scene.view(1))[0][:4] == ((3,), Camp.WEREWOLF, True, True)


def test_what_a_viewer_was_simply_told_is_no_deduction():
    scene = Scene().dealt(1, Role.WEREWOLF, (1, 2)).dealt(3, Role.SEER)
    scene.night(8, 9, [ev.Divination(1, 3, 1, Species.WEREWOLF)])
    assert [deductions(scene.view(viewer)) for viewer in (1, 3, "public")] == [(), (), ()]


def test_a_record_that_breaks_the_rules_proves_nothing():
    assert deductions(Scene("aiwolf5").night(4).view()) == ()
