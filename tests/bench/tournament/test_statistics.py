import math
from itertools import product

import numpy as np
import pytest

from tests.bench.tournament.made_up import plan, standings
from wolfdesk.bench.estimates import Sample, gap, mean, share, student, student_tail
from wolfdesk.bench.tournament.ratings import ELO, ratings
from wolfdesk.bench.tournament.results import WON, TallyKey
from wolfdesk.bench.tournament.verdicts import deals_needed, holm, sign_flip, verdicts


def sample(counts, totals):
    return Sample(np.array(counts, float), np.broadcast_to(totals, len(counts)).astype(float), np.array([]))


def by_strength(village, werewolves):
    chance = np.random.default_rng(0)
    return lambda deal, v, w: float(chance.random() < 1 / (1 + math.exp(werewolves[w] - village[v])))


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (120, 1.980)])
def test_students_t_is_as_tabulated(freedom, t):
    assert student(freedom) == pytest.approx(t, abs=1e-3)
    assert student_tail(0, freedom) == 1


def test_none_of_twenty_is_not_certain():
    assert share(sample([0] * 20, 1)) == pytest.approx((0, 0, 0.161), abs=1e-3)
    assert share(sample([0, 0], 0)).value is None


def test_repeating_a_decision_within_its_deal_adds_no_certainty():
    once = [1, 0, 1, 1, 0, 1, 0, 1]
    for how in (share, mean):
        assert how(sample(np.multiply(once, 50), 50)) == pytest.approx(how(sample(once, 1)))


def test_a_gap_is_a_paired_t_test_on_the_deals_that_both_have():
    found = gap(sample([11, 22, 33, 44, 9], 1), sample([10, 20, 30, 40, 0], np.array([1, 1, 1, 1, 0])))
    assert found.estimate == pytest.approx((2.5, 0.446, 4.554), abs=1e-3)
    assert found.p == pytest.approx(0.0305, abs=1e-4)


def test_the_sign_flip_test_agrees_with_trying_every_sign():
    leads = np.array([2, -1, 0.5, 4, 0, 2, -2, 3])
    totals = np.abs([leads @ signs for signs in product((1, -1), repeat=len(leads))])
    assert sign_flip(leads) == pytest.approx(np.mean(totals > 8.5) + np.mean(totals == 8.5) / 2)
    assert sign_flip(np.zeros(9)) == pytest.approx(1)
    assert sign_flip(np.repeat([1.0, -1.0], (221, 180))) == pytest.approx(
        sign_flip(np.repeat([1.0, -1.0], (220, 180))), abs=0.006
    )


def test_holms_correction_steps_down_and_keeps_the_order():
    assert holm({"a": 0.01, "b": 0.04, "c": 0.03}) == pytest.approx({"a": 0.03, "b": 0.06, "c": 0.06})


def test_a_ten_point_gap_in_win_rates_takes_about_390_games_each():
    assert deals_needed(0.1, math.sqrt(2 * 0.25)) == 393


def test_ratings_recover_known_strengths_whatever_the_villages_advantage():
    true = np.array([-0.5, 0, -1.5])
    found = ratings(standings(plan("logic:30", "logic", "random"), 600, by_strength(true + 1, true)))
    assert found.anchor == 1
    assert found.overall[1] == (1000, 1000, 1000)
    for place in (0, 2):
        assert found.overall[place].low < 1000 + ELO * true[place] < found.overall[place].high
        assert found.overall[place].high - found.overall[place].low < 60


def test_ratings_by_side_tell_a_good_village_from_good_werewolves():
    found = ratings(
        standings(
            plan("logic", "logic:30", schedule=["round-robin", "self-play"]),
            500,
            by_strength([0, 1], [0, -1]),
        )
    )
    assert found.village[1].low < 1000 + ELO < found.village[1].high
    assert found.werewolves[1].low < 1000 - ELO < found.werewolves[1].high
    assert found.overall[1].low < 1000 < found.overall[1].high


def test_two_alone_get_no_ratings_by_side_since_the_games_cannot_give_any():
    found = ratings(standings(plan("logic", "logic:30"), 30, by_strength([0, 1], [0, -1])))
    assert {each.value for each in (*found.village.values(), *found.werewolves.values())} == {None}


@pytest.mark.parametrize("deals", [1, 3, 40])
def test_a_clean_sweep_is_finite_and_still_uncertain(deals):
    swept = standings(plan("logic", "random"), deals, lambda deal, v, w: float(v == 0))
    value, low, high = ratings(swept).overall[1]
    assert -5000 < low < value < high
    assert value == pytest.approx(1000 - ELO * math.log((deals + 0.5) / 0.5), abs=0.1)
    assert verdicts(swept)[0].settled == (deals == 40)


def test_a_deal_that_decides_both_its_games_decides_nothing():
    (verdict,) = verdicts(standings(plan("logic", "random"), 200, lambda deal, v, w: float(deal % 3 > 0)))
    assert (verdict.p, verdict.more_games) == (1, None)


def test_a_game_whose_twin_is_missing_moves_no_rating():
    def score(deal, v, w):
        return float(deal % 2) if deal < 10 else 1.0 if v else None

    assert ratings(standings(plan("logic", "random"), 50, score)).overall[1].value == 1000


def test_two_that_never_met_are_judged_by_their_common_opponents():
    planned = plan("logic:10", "logic:20", schedule="anchors")
    found = verdicts(standings(planned, 60, by_strength([-1, 1, 0, 0], [-1, 1, 0, 0])))
    assert (0, 1) not in planned.pairs
    assert [each.settled for each in found if (each.leader, each.trailer) == (1, 0)] == [True]


def test_a_close_call_says_how_many_more_games_it_needs():
    def score(deal, v, w):
        return float((v == 0) == (deal % 5 < 3))

    (verdict,) = verdicts(standings(plan("logic", "random"), 20, score))
    assert not verdict.settled
    assert verdict.more_games == 2 * (math.ceil((1.96 + 0.8416) ** 2 / 0.2**2) - 20)


@pytest.mark.parametrize(("draws", "points"), [("half", 2), ("werewolves", 0)])
def test_a_draw_scores_as_the_run_says(draws, points):
    drawn = standings(plan("logic", "random", draws=draws), 4, lambda *_: 0.5)
    assert (drawn.draws, drawn.sample(WON, TallyKey(0, hostile=False)).counts.sum()) == (8, points)
