import numpy as np
import pytest

from wolfdesk.inference.backend import Sampling
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.sampling import Choice, Fault, draw, mask_of

CHANCES = np.array([0.15, 0.5, 0.05, 0.3], np.float32)
EVERY = np.ones(4, bool)


def choice(sampling, allowed=EVERY, said=(), seed=3, position=0):
    return Choice(sampling, seed, position, mask_of(allowed), mask_of(np.isin(range(len(allowed)), said)))


def drawn(logits, choices):
    """The token of each choice. They all get the same logits, unless there is a row for each."""
    rows = np.broadcast_to(np.array(logits, np.float32), (len(choices), np.shape(logits)[-1]))
    tokens, faults = draw(mx.array(rows.copy()), choices)
    assert not faults.any()
    return tokens.tolist()


@pytest.mark.parametrize("varied", ["seed", "position"])
@pytest.mark.parametrize(
    ("sampling", "allowed", "expected"),
    [
        (Sampling(1, 1), EVERY, CHANCES),
        (Sampling(0.5, 1), EVERY, CHANCES**2),
        (Sampling(1, 0.75), EVERY, CHANCES * [0, 1, 0, 1]),
        (Sampling(1, 0.81), EVERY, CHANCES * [1, 1, 0, 1]),
        (Sampling(1, 1e-9), EVERY, [0, 1, 0, 0]),
        (Sampling(1e-9, 0.9), EVERY, [0, 1, 0, 0]),
        (Sampling(0), EVERY, [0, 1, 0, 0]),
        (Sampling(1, 1), np.array([True, False, True, False]), CHANCES * [1, 0, 1, 0]),
        (Sampling(1, 0.7), np.array([True, False, True, False]), [1, 0, 0, 0]),
    ],
)
def test_tokens_are_drawn_as_often_as_the_settings_say(sampling, allowed, expected, varied):
    tokens = drawn(np.log(CHANCES), [choice(sampling, allowed, **{varied: n}) for n in range(3000)])
    shares, expected = np.bincount(tokens, minlength=4) / 3000, np.array(expected) / sum(expected)
    assert np.abs(shares - expected).max() < 0.03
    assert list(shares == 0) == list(expected == 0)


def test_equally_likely_tokens_are_all_drawn_under_any_top_p_and_only_the_first_at_temperature_0():
    assert set(drawn([0] * 4, [choice(Sampling(1, 1e-9), seed=n) for n in range(50)])) == {0, 1, 2, 3}
    assert set(drawn([0] * 4, [choice(Sampling(0), seed=n) for n in range(50)])) == {0}


@pytest.mark.parametrize("logits", [[2.0, 1.8, 0, 0], [-1.0, -1.1, -5, -5]])
def test_the_repetition_penalty_lowers_a_token_whatever_the_sign_of_its_logit(logits):
    sampling = Sampling(0, repetition_penalty=1.3)
    assert drawn(logits, [choice(sampling, said=[0]), choice(sampling)]) == [1, 0]


def test_rounding_in_the_logits_does_not_change_the_draw():
    chance = np.random.default_rng(0)
    logits = chance.normal(size=20_001)
    choices = [choice(Sampling(), np.ones(len(logits), bool), position=n) for n in range(50)]
    assert drawn(logits, choices) == drawn(logits + chance.normal(scale=1e-4, size=len(logits)), choices)


def test_a_rows_token_does_not_depend_on_the_other_rows():
    chance = np.random.default_rng(0)
    logits, settings = chance.normal(size=(30, 99)), [Sampling(0), Sampling(1, 1, 2), Sampling(2, 0.5)] * 10
    choices = [choice(s, chance.random(99) < 0.5, range(n), -n, n) for n, s in enumerate(settings)]
    assert drawn(logits, choices) == [
        drawn(row, [each])[0] for row, each in zip(logits, choices, strict=True)
    ]


def test_logits_that_are_no_numbers_or_rule_out_every_token_are_a_fault_of_their_row_alone():
    logits = mx.array([[0, np.nan, 0, 0], [0, 0, np.inf, 0], [-np.inf] * 4, [-np.inf, 0, -np.inf, -np.inf]])
    tokens, faults = draw(logits, [choice(Sampling())] * 4)
    assert faults.tolist() == [Fault.NOT_A_NUMBER, Fault.NOT_A_NUMBER, Fault.NOTHING_POSSIBLE, Fault.NONE]
    assert tokens[3] == 1
