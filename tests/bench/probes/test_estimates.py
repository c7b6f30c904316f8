import random

import pytest

from wolfdesk.bench.probes.estimates import by_luck, mean, share


@pytest.mark.parametrize("estimate", [mean, share])
def test_intervals_cover_the_truth_when_games_differ_in_difficulty(estimate):
    chance, covered = random.Random(1), 0
    for _ in range(400):
        eases = [chance.betavariate(3, 1) for _ in range(20)]
        scores = [
            (g, chance.random() < e) for g, e in enumerate(eases) for _ in range(chance.choice((8, 24)))
        ]
        found = estimate(scores)
        covered += found.low <= 0.75 <= found.high
    assert 0.91 <= covered / 400 <= 0.98


def test_asking_the_same_again_does_not_narrow_an_interval():
    scores = [(game, game % 3 == 0) for game in range(12)]
    assert share(scores * 10).low == pytest.approx(share(scores).low)


def test_a_clean_sweep_is_not_certainty_and_few_games_give_no_interval():
    assert 0.6 < share([(game, 1) for game in range(10)] * 20).low < 0.75
    assert share([(game, 1) for game in range(5)] * 20).low is None
    assert mean([]).value is None


def test_equal_models_are_called_different_about_one_time_in_twenty():
    chance, called = random.Random(2), 0
    for _ in range(400):
        leans = [chance.uniform(0.1, 0.9) for _ in range(15)]
        gaps = [(g, (chance.random() < lean) - 0.5) for g, lean in enumerate(leans) for _ in range(20)]
        called += by_luck(gaps) < 0.05
    assert 0.02 <= called / 400 <= 0.08
    assert by_luck([(game, 0) for game in range(30)]) == by_luck([(game, 1) for game in range(5)]) == 1
