"""Means and their intervals. The scores of one game rise and fall together, so games are what is counted."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeAlias

FEWEST = 6
"""The games that an interval takes. Fewer could all fall one way by luck more than one time in twenty."""

Scored: TypeAlias = Iterable[tuple[int, float]]
"""Each score with its game."""


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    low: float | None = None
    high: float | None = None


def mean(scored: Scored, risk: float = 0.05, within: tuple[float, float] = (-math.inf, math.inf)) -> Estimate:
    """Student's interval, with the standard error clustered by game."""
    value, variance, _, games = _moments(scored)
    if value is None or games < FEWEST:
        return Estimate(value)
    margin = student(1 - risk / 2, games - 1) * math.sqrt(variance)
    return Estimate(value, max(within[0], value - margin), min(within[1], value + margin))


def share(scored: Scored) -> Estimate:
    """Wilson's interval, on as many independent scores as would have the clustered variance.

    It stays within 0 and 1, and has a width even when every answer is right.
    """
    value, variance, count, games = _moments(scored)
    if value is None or games < FEWEST:
        return Estimate(value)
    spread = value * (1 - value)
    size = spread / max(variance, spread / count) if spread else games
    pull = student(0.975, games - 1) ** 2 / size
    centre, margin = value + pull / 2, math.sqrt(pull * spread + pull**2 / 4)
    low, high = ((centre + side * margin) / (1 + pull) for side in (-1, 1))
    return Estimate(value, max(0, min(low, value)), min(1, max(high, value)))


def student(probability: float, freedom: int) -> float:
    """A quantile of Student's t, by the Cornish-Fisher series: within 1% from five degrees of freedom."""
    z = NormalDist().inv_cdf(probability)
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96)
    last = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return float(sum(term / freedom**power for power, term in enumerate((*terms, last))))


def _moments(scored: Scored) -> tuple[float | None, float, int, int]:
    """The mean, its variance, and the numbers of scores and of games."""
    games: dict[int, list[float]] = defaultdict(list)
    for game, score in scored:
        games[game].append(score)
    if not (count := sum(map(len, games.values()))):
        return None, 0, 0, 0
    value = sum(map(sum, games.values())) / count
    squares = sum((sum(scores) - value * len(scores)) ** 2 for scores in games.values())
    return value, squares / count**2 * len(games) / max(1, len(games) - 1), count, len(games)
