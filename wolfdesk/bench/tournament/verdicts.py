"""Significance tests between pairs of contestants, and how many more games an unsettled pair needs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from wolfdesk.bench.estimates import ALPHA, NORMAL, Floats
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tournament.results import Standings

POWER = 0.8
_EXACT_UP_TO = 400
K = TypeVar("K")


@dataclass(frozen=True)
class Comparison:
    leader: int
    trailer: int
    p: float
    """The p-value, corrected for all the pairs that were judged."""
    more_games: int | None
    """A rough estimate of the further games needed, if the true lead equals the observed lead.

    None if the pair is settled, or there is no lead.
    """

    @property
    def settled(self) -> bool:
        return self.p < ALPHA


def verdicts(standings: Standings) -> list[Comparison]:
    plan = standings.plan
    points = {(a, b): standings.duplicates(a, b) for a, b in plan.matchups if a != b}
    leads = {pair: lead(points, *pair) for pair in combinations(range(len(plan.entrants)), 2)}
    leads = {pair: each for pair, each in leads.items() if len(each)}
    found = []
    for (a, b), p in holm({pair: sign_flip(each) for pair, each in leads.items()}).items():
        each = leads[a, b]
        ahead, spread = float(each.mean()), math.sqrt(float(each @ each) / len(each))
        needed = None if p < ALPHA else deals_needed(ahead, spread, len(leads))
        more = needed and max(needed - len(each), 1) * len(plan.matchups)
        found.append(Comparison(*((a, b) if ahead >= 0 else (b, a)), p, more))
    return found


def lead(points: Mapping[Pair, Floats], one: int, other: int) -> Floats:
    """How many more games `one` won in each deal, against `other` and against the opponents they share.

    If the two are equally strong, each lead is as likely to have the other sign.
    """
    shared = [third for first, third in points if first == one and (other, third) in points]
    parts = [points[one, third] - points[other, third] for third in shared]
    parts += [2 * points[one, other] - 2] if (one, other) in points else []
    table = np.array(parts).reshape(len(parts), -1) if parts and len(parts[0]) else np.empty((0, 0))
    leads: Floats = np.nansum(table, axis=0)[~np.isnan(table).all(axis=0)]
    return leads


def sign_flip(leads: Floats) -> float:
    """The sign-flip test's mid-p: how often random signs give a total this large. Ties count half."""
    halves = np.rint(2 * leads[leads != 0]).astype(int)
    if len(halves) > _EXACT_UP_TO:
        return 2 * NORMAL.cdf(-abs(int(halves.sum())) / math.sqrt(int(halves @ halves)))
    chances = np.ones(1)
    for size in np.abs(halves):
        chances = np.convolve(chances, [0.5, *[0] * (size - 1), 0.5])
    seen = int(max(halves[halves > 0].sum(), -halves[halves < 0].sum()))
    return min(1.0, float(2 * chances[seen + 1 :].sum() + chances[seen]))


def holm(ps: Mapping[K, float]) -> dict[K, float]:
    """Holm's correction: the chance of even one false verdict among them all stays at 5%."""
    corrected, worst = {}, 0.0
    ordered: Sequence[K] = sorted(ps, key=ps.__getitem__)
    for rank, key in enumerate(ordered):
        corrected[key] = worst = min(1.0, max(worst, ps[key] * (len(ps) - rank)))
    return {key: corrected[key] for key in ps}


def detectable_errors(level: float) -> float:
    """How many standard errors of lead a two-sided test at this level detects with `POWER`."""
    return NORMAL.inv_cdf(1 - level / 2) + NORMAL.inv_cdf(POWER)


def deals_needed(ahead: float, spread: float, comparisons: int = 1) -> int | None:
    """The deals needed to detect a mean lead of `ahead` with `POWER`, given the per-deal SD `spread`."""
    if abs(ahead) < 1e-9:
        return None
    return math.ceil((detectable_errors(ALPHA / comparisons) * spread / ahead) ** 2)
