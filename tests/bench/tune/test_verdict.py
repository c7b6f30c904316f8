from itertools import product
from math import comb

import numpy as np
import pytest

from wolfdesk.bench.tune.verdict import fewest_deals, judge


def passing(deals, attempts):
    """The exact chance that one test passes a no-op, if a coin settles each deal."""
    splits = ((won, np.array([2.0] * won + [-2.0] * (deals - won))) for won in range(deals + 1))
    return sum(comb(deals, won) for won, leads in splits if judge(leads, attempts).better) / 2**deals


@pytest.mark.parametrize("attempts", [1, 2, 3, 10, 20])
def test_however_many_attempts_a_run_accepts_a_no_op_at_most_one_time_in_twenty(attempts):
    # Deals that are split evenly carry no weight, so this covers every win rate.
    rates = [1 - (1 - passing(deals, attempts)) ** attempts for deals in (*range(1, 41), 75)]
    assert 0.02 < max(rates) <= 0.05


def test_drawn_games_do_not_raise_that_rate():
    sizes = np.array([1.0, 1, 1, 1, 2, 2, 2, 2, 2])
    assert 0 < np.mean([judge(sizes * signs, 1).better for signs in product((-1, 1), repeat=9)]) <= 0.05


@pytest.mark.parametrize("attempts", [1, 3, 20])
def test_the_fewest_deals_are_the_fewest_in_which_a_sweep_passes(attempts):
    fewest = fewest_deals(attempts)
    assert judge(np.full(fewest, 2.0), attempts).better
    assert not judge(np.full(fewest - 1, 2.0), attempts).better
    assert not judge(np.full(fewest, -2.0), attempts).better


def test_the_games_that_it_would_take_do_show_the_gain_about_four_times_in_five():
    seen = np.array([2.0] * 7 + [-2.0] * 3 + [0.0] * 10)
    verdict, chance = judge(seen, 3), np.random.default_rng(1)
    assert (verdict.gain, verdict.better) == (pytest.approx(0.2), False)
    shown = [judge(chance.choice(seen, verdict.games_needed // 2), 3).better for _ in range(300)]
    assert 0.72 < np.mean(shown) < 0.9
