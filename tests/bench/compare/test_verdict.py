"""Verdicts on made-up scores. `benchmarks/compare_validation.py` checks them on real runs."""

import random
from statistics import fmean
from types import SimpleNamespace

import pytest

from wolfdesk.bench.compare.forecast import verdict_level
from wolfdesk.bench.compare.plan import plan_for
from wolfdesk.bench.compare.skills import Skill
from wolfdesk.bench.compare.verdict import Outcome, Overall, juries
from wolfdesk.bench.probes.scores import Probe
from wolfdesk.bench.settings.compare import CompareSettings


def planned(*models, **settings):
    return plan_for(CompareSettings(contestants=[f"test/{each}" for each in models], lang="en", **settings))


def rows(mean, spread, deals, chance):
    """Some deals have several scores, which share the deal's luck, and some have none."""
    found = {}
    for deal in range(deals):
        luck = chance.gauss(0, spread)
        found |= {
            (Probe(deal, 0, 0), n): mean + luck + chance.gauss(0, spread) for n in range(chance.randrange(4))
        }
    return found


def outcome(judgement, speech=None, deals=100, spread=0.02, following=(), seed=0):
    """`judgement` has each model's (deduction, detection), and `speech` its effect on each listener."""
    chance, plan = random.Random(seed), planned(*judgement)
    own = {
        name: {skill: rows(mean, spread, deals, chance) for skill, mean in zip(Skill, means, strict=False)}
        for name, means in judgement.items()
    }
    heard = {key: rows(mean, spread, deals, chance) for key, mean in (speech or {}).items()}

    def of(name, listeners=()):
        return own[name] | ({Skill.PERSUASION: heard[name, listeners[0]]} if listeners else {})

    return Outcome(
        SimpleNamespace(of=of, store=SimpleNamespace(plan=plan, following=following)), list(judgement)
    )


def test_twins_are_seldom_called_different_and_intervals_cover():
    chance = random.Random(0)
    runs = [Overall.of({skill: rows(0, 0.1, 30, chance) for skill in Skill}) for _ in range(1000)]
    assert fmean(each.p < verdict_level(2) for each in runs) <= 0.05
    assert 0.93 <= fmean(each.estimate.low <= 0 <= each.estimate.high for each in runs) <= 0.97


def test_each_skill_weighs_the_same_however_many_scores_it_has():
    many = {(Probe(deal, 0, 0), n): 0.4 for deal in range(10) for n in range(50)}
    few = {(Probe(deal, 0, 0), 0): 0.0 for deal in range(3)}
    assert Overall.of({Skill.DEDUCTION: many, Skill.DECEIT: few}).value == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("judgement", "deals", "verdict", "best"),
    [
        ({"a": (0.2, 0.2), "b": (0.3, 0.3)}, 100, "better", "b"),
        ({"a": (0.2, 0.2), "b": (0.3, 0.3)}, 5, "undecided", None),
        ({"a": (0.3, 0.3), "b": (0.3, 0.3)}, 100, "equivalent", None),
        ({"a": (0.3, 0.3), "b": (0.3, 0.3)}, 25, "undecided", None),
        ({"a": (0.4, 0.2), "b": (0.2, 0.4)}, 100, "undecided", None),
        ({"a": (0.0, 0.0), "b": (-0.2, -0.2)}, 100, "undecided", None),
        ({"a": (0.3, 0.3), "b": (0.3, 0.3), "c": (0.1, 0.1)}, 100, "undecided", None),
        ({"a": (0.2, 0.2), "b": (0.2, 0.2), "c": (0.3, 0.3)}, 100, "better", "c"),
    ],
    ids=["lead", "too few", "alike", "alike but few", "a trade", "at chance", "a shared top", "ahead of all"],
)
def test_the_verdict(judgement, deals, verdict, best):
    found = outcome(judgement, deals=deals, seed=1)
    assert (found.verdict, found.best) == (verdict, best)


@pytest.mark.parametrize(
    ("following", "on_b", "best"), [(("a", "b"), 0.0, None), (("a",), 0.0, None), (("a", "b"), 0.1, "a")]
)
def test_a_models_effect_on_itself_never_gives_it_the_lead(following, on_b, best):
    speech = {("a", "a"): 0.9, ("b", "a"): 0.0, ("a", "b"): on_b, ("b", "b"): 0.0}
    found = outcome({"a": (0.3, 0.3), "b": (0.3, 0.3)}, speech, following=following, seed=1)
    assert found.best == best
    assert found.closest.gap.value < 0.05


def test_a_third_model_is_the_listener_for_a_pair_unless_it_is_a_build_of_only_one():
    plan = planned("gemma-4bit", "gemma-8bit", "qwen", "llama")
    store = SimpleNamespace(plan=plan, following=plan.listeners)
    assert juries(store, "gemma-4bit", "qwen") == [("llama",)]
    assert juries(store, "gemma-4bit", "gemma-8bit") == [("qwen", "llama")]
    store.following = ["gemma-8bit"]
    assert juries(store, "gemma-4bit", "qwen") == [("gemma-8bit",), ()]
    assert juries(store, "gemma-4bit", "gemma-8bit") == [(), ("gemma-8bit",)]


def test_a_third_build_is_a_fair_listener_between_two_others():
    plan = planned("m-4bit", "m-8bit", listeners="test/m-bf16")
    assert juries(SimpleNamespace(plan=plan, following=plan.listeners), "m-4bit", "m-8bit") == [("m-bf16",)]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("gemma-3-27b-it-4bit", "gemma-3-27b-it-qat-8bit", True),
        ("Qwen3-32B-bf16", "Qwen3-32B-MLX-4bit-DWQ", True),
        ("gpt-oss-120b-MXFP4-Q8", "gpt-oss-120b", True),
        ("llama-70b-Q4_K_M", "llama-70b-Q8_0", True),
        ("gemma-3-27b-it-4bit", "gemma-3-12b-it-4bit", False),
        ("Qwen3-8B-4bit", "Qwen3-4B-8bit", False),
    ],
)
def test_builds_of_one_model_are_told_by_their_names(one, other, same):
    assert planned(one, other).same_model(one, other) == same
