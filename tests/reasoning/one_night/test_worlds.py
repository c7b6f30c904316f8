from collections import Counter

import pytest

from tests.games import ONE_NIGHT
from tests.reasoning.one_night.audit import agreement, soundness
from tests.reasoning.one_night.test_reports import table
from wolfdesk.game.roles import Role
from wolfdesk.reasoning.one_night.deductions import knowledge
from wolfdesk.reasoning.one_night.worlds import OneNightWorlds


def test_both_sets_and_their_chances_match_brute_force():
    assert sum(map(agreement, range(1, 14)), Counter()).keys() == {"views"}


def test_the_true_deal_and_swap_are_never_ruled_out_and_no_deduction_is_false():
    tally = sum(map(soundness, range(4, 24)), Counter())
    assert tally.keys() - {"with words set aside"} == {"views", "deductions"}


def test_the_chance_of_a_werewolf_is_the_villages():
    assert OneNightWorlds(ONE_NIGHT["one-night"]).odds().some_werewolf == pytest.approx(0.85)
    assert OneNightWorlds(ONE_NIGHT["one-night-box"]).odds().no_werewolf == pytest.approx(1 / 21)


def test_a_chance_of_one_proves_nothing_since_a_combination_can_be_chosen():
    village = ONE_NIGHT["one-night"].model_copy(update={"werewolf_chance": 1})
    assert OneNightWorlds(village).allows(
        [Role.VILLAGER, Role.VILLAGER, Role.SEER, Role.HUNTER, Role.MADMAN], None
    )


def test_silence_is_no_evidence():
    known = knowledge(table((1,), (2,)).view())
    assert known.honest.odds() == known.blank.odds()


def test_a_robbed_werewolf_and_its_thief_may_both_lie():
    known = knowledge(table((1, "STOLE #3 VILLAGER"), (2, "COMINGOUT #2 HUNTER")).view())
    deal = [Role.THIEF, Role.WEREWOLF, Role.VILLAGER, Role.VILLAGER, Role.SEER]
    assert [known.honest.allows(deal, robbed) for robbed in (2, 3, 4, None)] == [True, True, False, False]
