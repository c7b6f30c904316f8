"""Estimates from (game, score) rows. A deal's two languages are one game. Few games give no interval."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from wolfdesk.bench import estimates
from wolfdesk.bench.estimates import FEWEST_DEALS, Sample, Statistic

Scored: TypeAlias = Iterable[tuple[int, float]]


def mean(scored: Scored) -> Statistic:
    sample = _sample(scored)
    return _if_enough(estimates.mean(sample), sample)


def share(scored: Scored) -> Statistic:
    sample = _sample(scored)
    return _if_enough(estimates.share(sample), sample)


def by_luck(differences: Scored) -> float:
    """The two-sided p-value of the mean difference, if the two models are equally good."""
    sample = _sample(differences)
    gap = estimates.gap(sample, sample._replace(counts=np.zeros_like(sample.counts)))
    if gap is None or gap.deals < FEWEST_DEALS or not gap.estimate.value:
        return 1.0
    # If every game has the same gap, there is no variance for a t-test, so use a sign test.
    return gap.p if gap.estimate.low is not None else 2.0 ** (1 - gap.deals)


def combined(parts: Iterable[Scored]) -> list[tuple[int, float]]:
    """One score a game, whose mean and standard error are those of the average of the parts' means.

    The error is the jackknife's, which is safer than a ratio's usual one when games are few and uneven.
    """
    samples = [sample for sample in map(_sample, parts) if len(sample.totals)]
    games = sorted({int(game) for sample in samples for game in sample.games})
    shifts, centre = np.zeros(max(games, default=-1) + 1), 0.0
    for counts, totals, _ in samples:
        centre += (ratio := counts.sum() / totals.sum())
        # How far the ratio falls when each game is left out.
        shifts[: len(totals)] += (counts - ratio * totals) / np.maximum(1, totals.sum() - totals)
    scores = centre + (len(games) - 1) * (shifts[games] - shifts.sum() / max(1, len(games)))
    return [(game, float(score) / len(samples)) for game, score in zip(games, scores, strict=True)]


def _sample(scored: Scored) -> Sample:
    rows = np.array(list(scored), dtype=float).reshape(-1, 2)
    games = rows[:, 0].astype(int)
    return Sample(
        np.bincount(games, rows[:, 1]).astype(float), np.bincount(games).astype(float), games.astype(np.int32)
    )


def _if_enough(estimate: Statistic, sample: Sample) -> Statistic:
    return estimate if np.count_nonzero(sample.totals) >= FEWEST_DEALS else Statistic(estimate.value)
