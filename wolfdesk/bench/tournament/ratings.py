"""Bradley-Terry ratings on Elo's scale, with a term for the village's advantage.

Intervals come from a Bayesian bootstrap, which reweights whole deals and the prior. The model assumes
that strength is transitive, so ratings are comparable only between runs with the same schedule.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from wolfdesk.bench.estimates import ALPHA, NORMAL, Floats, Statistic, student
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tournament.results import Standings

ELO = 400 / math.log(10)
SCALES = {"logic": 1000.0, "random": 0.0}
"""The first of these bots that has played is fixed at its rating. If neither has, the mean is 0."""
RESAMPLES = 2000
_RESAMPLE_BATCH = 50


class RatingFit:
    """A logistic regression of the village's score, fitted to the real games and to each resample."""

    def __init__(self, scores: Mapping[Pair, Floats], design: Floats, seed: int) -> None:
        """`design` has a row for each matchup, and a column for each unknown."""
        table = np.array(list(scores.values())).T
        table = table[~np.isnan(table).all(axis=1)]
        played, wins = (~np.isnan(table)).astype(float), np.nan_to_num(table)
        self._identifiable = np.linalg.pinv(design) @ design
        # Jeffreys's prior: half a win and half a loss per unknown, so a 100% win rate stays finite.
        prior = np.trace(self._identifiable).round() / len(design) / 2
        self._best = _solve(design, wins.sum(0)[None] + prior, (played - wins).sum(0)[None] + prior)[0]
        chance, draws = np.random.default_rng(seed), []
        for _ in range(RESAMPLES // _RESAMPLE_BATCH):
            # Resample the prior too, or a 100% win rate would give an interval of zero width.
            weights = chance.exponential(size=(_RESAMPLE_BATCH, len(table)))
            won, lost = chance.gamma(prior, size=(2, _RESAMPLE_BATCH, len(design)))
            draws.append(_solve(design, weights @ wins + won, weights @ (played - wins) + lost))
        self._draws = np.concatenate(draws)
        # Widen by t/z, since few deals underestimate the variance. Below five, the prior does that.
        self._widening = student(max(len(table), 5) - 1) / NORMAL.inv_cdf(1 - ALPHA / 2)

    def contrast(self, weights: Floats, origin: float = 0.0) -> Statistic:
        """A weighted sum of the ratings. It has no value if no chain of games links those compared."""
        if not np.allclose(self._identifiable @ weights, weights, atol=1e-6):
            return Statistic(None)
        value = float(self._best @ weights)
        low, high = np.quantile(self._draws @ weights, (ALPHA / 2, 1 - ALPHA / 2)) - value
        ends = (0.0, min(0.0, float(low)), max(0.0, float(high)))
        return Statistic(*(round(origin + ELO * (value + self._widening * end), 1) for end in ends))


@dataclass(frozen=True)
class Ratings:
    overall: dict[int, Statistic]
    """Ratings by place, for entrants that have played both games of a deal against another entrant."""
    village: dict[int, Statistic]
    werewolves: dict[int, Statistic]
    gaps: dict[Pair, Statistic]
    anchor: int | None


def ratings(standings: Standings) -> Ratings:
    """Overall ratings, and ratings by side.

    Ratings by side need whole sides, and a third contestant or self-play: with two alone, a strong village
    looks like weak werewolves.
    """
    plan, size = standings.plan, len(standings.plan.entrants)
    scores = {}
    for one, other in plan.matchups:
        # Use a game only if its side-swapped game was played too, so that the luck of the deal cancels.
        whole = np.where(np.isnan(standings.scores(other, one)), np.nan, standings.scores(one, other))
        if not np.isnan(whole).all():
            scores[one, other] = whole
    rivals = {(one, other): each for (one, other), each in scores.items() if one != other}
    rated = sorted({one for one, _ in rivals})
    if not rated:
        return Ratings({}, {}, {}, {}, None)
    anchors = ((place, origin) for bot, origin in SCALES.items() if (place := plan.anchor(bot)) in rated)
    anchor, origin = next(anchors, (None, 0.0))

    # Overall fit: the last unknown is the first seats' advantage. By side: two unknowns per entrant.
    unit, sided = np.eye(size + 1), np.eye(2 * size)
    overall = RatingFit(rivals, np.array([unit[v] - unit[w] + unit[size] for v, w in rivals]), plan.seed)

    def scale(fit: RatingFit, units: Floats) -> dict[int, Statistic]:
        zero = units[rated].mean(axis=0) if anchor is None else units[anchor]
        found = {place: fit.contrast(units[place] - zero, origin) for place in rated}
        known = any(each.value is not None for place, each in found.items() if place != anchor)
        return found if known else dict.fromkeys(rated, Statistic(None))

    gaps = {(a, b): overall.contrast(unit[a] - unit[b]) for a, b in permutations(rated, 2)}
    if plan.mixed:
        unknown = dict.fromkeys(rated, Statistic(None))
        return Ratings(scale(overall, unit), unknown, unknown, gaps, anchor)
    by_side = RatingFit(scores, np.array([sided[v] - sided[size + w] for v, w in scores]), plan.seed)
    return Ratings(
        scale(overall, unit), scale(by_side, sided[:size]), scale(by_side, sided[size:]), gaps, anchor
    )


def _solve(design: Floats, wins: Floats, losses: Floats) -> Floats:
    """Fits by Newton's method, one fit per row of `wins`. A small ridge keeps the Hessian invertible."""
    ridge, games = 1e-6, wins + losses
    unknowns = np.zeros((len(wins), design.shape[1]))
    for _ in range(200):
        chance = 0.5 + 0.5 * np.tanh(unknowns @ design.T / 2)
        gradient = (wins - games * chance) @ design - ridge * unknowns
        weights = games * chance * (1 - chance)
        hessian = (design.T * weights[:, None]) @ design + ridge * np.eye(design.shape[1])
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        unknowns += step / np.maximum(1, longest)
        if longest.max() < 1e-6:
            break
    return unknowns
