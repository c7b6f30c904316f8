import numpy as np
import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Sampling
from wolfdesk.inference.engine.sampling import Sampler

CHANCES = np.array([0.15, 0.5, 0.05, 0.3], np.float32)
EVERY = np.ones(4, bool)


@pytest.mark.parametrize(
    ("sampling", "allowed", "expected"),
    [
        (Sampling(1, 1), EVERY, CHANCES),
        (Sampling(0.5, 1), EVERY, CHANCES**2),
        (Sampling(1, 0.75), EVERY, CHANCES * [0, 1, 0, 1]),
        (Sampling(1, 0.01), EVERY, [0, 1, 0, 0]),
        (Sampling(1e-9, 0.9), EVERY, [0, 1, 0, 0]),
        (Sampling(0), EVERY, [0, 1, 0, 0]),
        (Sampling(1, 1), np.array([True, False, True, False]), CHANCES * [1, 0, 1, 0]),
    ],
)
def test_tokens_are_drawn_as_often_as_the_settings_say(sampling, allowed, expected):
    sampler = Sampler(sampling, seed=3)
    shares = np.bincount([sampler.draw(np.log(CHANCES), allowed) for _ in range(2000)], minlength=4) / 2000
    expected = np.array(expected) / sum(expected)
    assert np.abs(shares - expected).max() < 0.03
    assert list(shares == 0) == list(expected == 0)


def test_equally_likely_tokens_can_all_be_drawn_under_any_top_p():
    assert Sampler(Sampling(1, 1e-9), 0).draw(np.zeros(4, np.float32), EVERY) in range(4)


@pytest.mark.parametrize("logits", [[2.0, 1.8, 0, 0], [-1.0, -1.1, -5, -5]])
def test_the_repetition_penalty_lowers_a_token_whatever_the_sign_of_its_logit(logits):
    sampler, logits = Sampler(Sampling(0, repetition_penalty=1.3), 0), np.array(logits, np.float32)
    assert (sampler.draw(logits, EVERY, said=[0]), sampler.draw(logits, EVERY)) == (1, 0)


def test_rounding_in_the_logits_does_not_change_the_draw():
    chance = np.random.default_rng(0)
    logits = chance.normal(size=20_000).astype(np.float32)
    rounded = logits + chance.normal(scale=1e-4, size=len(logits)).astype(np.float32)
    one, other, every = Sampler(Sampling(), 1), Sampler(Sampling(), 1), np.ones(len(logits), bool)
    assert all(one.draw(logits, every) == other.draw(rounded, every) for _ in range(50))


def test_logits_that_rule_out_every_token_are_an_error_and_never_a_token():
    with pytest.raises(WolfdeskError, match="rules out every token"):
        Sampler(Sampling(), 0).draw(np.full(4, -np.inf, np.float32), EVERY)
