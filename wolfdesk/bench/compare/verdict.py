"""The leads between pairs of contestants, and the verdict that they add up to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import permutations
from statistics import stdev

from wolfdesk.bench.compare.forecast import verdict_level, visible_gap
from wolfdesk.bench.compare.skills import Rows, Skill, Skills
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.estimates import ALPHA, Statistic
from wolfdesk.bench.probes.estimates import by_luck, combined, mean
from wolfdesk.bench.probes.scores import by_game, paired
from wolfdesk.bench.tournament.verdicts import holm

FEWEST_FOR_EQUIVALENCE = 30
"""With fewer deals, two could agree by luck on all of them and still differ by more than the margin."""


class Verdict(StrEnum):
    BETTER = "better"
    EQUIVALENT = "equivalent"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Overall:
    """The average of some skills' scores, or of their differences, with each skill weighted equally."""

    skills: Mapping[Skill, Rows]
    estimate: Statistic
    p: float
    deals: int
    spread: float
    """The standard deviation of a single deal."""

    @classmethod
    def of(cls, skills: Mapping[Skill, Rows]) -> "Overall":
        scores = combined(by_game(rows) for rows in skills.values())
        spread = stdev(score for _, score in scores) if len(scores) > 1 else 0.0
        return cls(skills, mean(scores).within(-1.0, 1.0), by_luck(scores), len(scores), spread)

    @property
    def value(self) -> float:
        return self.estimate.value or 0.0

    def differing(self) -> dict[Skill, float]:
        """The skills whose own mean is not 0, after Holm's correction, with those means."""
        corrected = holm({skill: by_luck(by_game(rows)) for skill, rows in self.skills.items()})
        return {skill: self.mean_of(skill) for skill, p in corrected.items() if p < ALPHA}

    def mean_of(self, skill: Skill) -> float:
        return sum(self.skills[skill].values()) / len(self.skills[skill])

    def is_within(self, margin: float) -> bool:
        """Whether the whole interval is inside the margin, and no one skill is shown to be outside it."""
        ends = [abs(end) for end in self.estimate if end is not None]
        gaps = (*ends, *map(abs, self.differing().values()))
        return self.deals >= FEWEST_FOR_EQUIVALENCE and max(gaps) < margin


@dataclass(frozen=True)
class Lead:
    """How far `first` is ahead of `second`, on the positions that both have answered."""

    first: str
    second: str
    gap: Overall
    listeners: tuple[str, ...]
    verdict: Verdict
    """`BETTER` means that they differ, in the direction of the gap."""


def neutral_listeners(store: CompareStore, first: str, second: str) -> tuple[str, ...]:
    """The listeners that are neither contestant, and are a build of both or of neither."""
    plan = store.plan
    others = (
        each for each in store.following if not any(plan.same_weights(each, n) for n in (first, second))
    )
    return tuple(each for each in others if plan.same_model(each, first) == plan.same_model(each, second))


def juries(store: CompareStore, first: str, second: str) -> list[tuple[str, ...]]:
    """The groups of listeners that must each agree on a verdict. Both contestants have the same in each.

    The neutral listeners form one group. If there are none, each contestant's own model is a group, an empty
    one if it does not listen. So a model's effect on itself can never give it a lead.
    """
    if neutral := neutral_listeners(store, first, second):
        return [neutral]
    is_own = store.plan.same_weights if store.plan.same_model(first, second) else store.plan.same_model
    groups = (tuple(each for each in store.following if is_own(each, name)) for name in (first, second))
    return list(dict.fromkeys(groups))


def lead(skills: Skills, first: str, second: str, contestants: int) -> Lead:
    """The smallest lead that any group of listeners gives, with the largest p."""
    found = []
    for jury in juries(skills.store, first, second):
        ours, theirs = skills.of(first, jury), skills.of(second, jury)
        gaps = {skill: paired(rows, theirs.get(skill, {})) for skill, rows in ours.items()}
        found.append((Overall.of({skill: rows for skill, rows in gaps.items() if rows}), jury))
    gap, jury = min(found, key=lambda each: abs(each[0].value))
    agreed = len({each.value > 0 for each, _ in found}) == 1
    gap = replace(gap, p=max(each.p for each, _ in found) if agreed else 1.0)
    if gap.p < verdict_level(contestants):
        return Lead(first, second, gap, jury, Verdict.BETTER)
    within = all(each.is_within(skills.store.plan.margin) for each, _ in found)
    return Lead(first, second, gap, jury, Verdict.EQUIVALENT if within else Verdict.UNDECIDED)


class Outcome:
    """The contestants in order, their leads, and the verdict on them all."""

    def __init__(self, skills: Skills, names: Sequence[str]) -> None:
        leads = {pair: lead(skills, *pair, len(names)) for pair in permutations(names, 2)}
        self.order = sorted(
            names, key=lambda name: -sum(e.gap.value for e in leads.values() if e.first == name)
        )
        self.leads = [leads[a, b] for n, a in enumerate(self.order) for b in self.order[n + 1 :]]
        """Each pair once, with the higher in the order first."""
        self.over_chance = {name: Overall.of(skills.of(name)) for name in self.order}
        """Deduction and detection together, which are the skills that have a level of chance."""
        self.at_chance = [
            name for name, own in self.over_chance.items() if own.value <= 0 or own.p >= ALPHA / len(names)
        ]
        top = self.leads[: len(names) - 1]
        self.closest = max(top, key=lambda each: (each.gap.value <= 0, round(each.gap.p, 6), -each.gap.value))
        """The top contestant's least convincing lead."""
        ahead = self.closest.verdict is Verdict.BETTER and self.closest.gap.value > 0
        self.best = self.order[0] if ahead and self.order[0] not in self.at_chance else None
        alike = all(each.verdict is Verdict.EQUIVALENT for each in self.leads)
        self.verdict = Verdict.BETTER if self.best else Verdict.EQUIVALENT if alike else Verdict.UNDECIDED

    @property
    def visible_gap(self) -> float | None:
        """The gap that the run could have shown between the closest two, given how their scores varied."""
        gap = self.closest.gap
        return visible_gap(gap.deals, len(self.order), gap.spread) if gap.estimate.low is not None else None

    def deals_needed(self, margin: float) -> int | None:
        """Roughly the deals that would show the closest lead if it is real, or else rule out the margin."""
        if (visible := self.visible_gap) is None:
            return None
        gap = self.closest.gap
        wanted = max(abs(gap.value), margin - abs(gap.value))
        return max(FEWEST_FOR_EQUIVALENCE, math.ceil(gap.deals * max(1.5, (visible / wanted) ** 2)))
