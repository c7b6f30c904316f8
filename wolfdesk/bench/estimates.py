"""Estimates with 95% intervals. Standard errors are clustered by deal, since its decisions correlate."""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
ALPHA = 0.05
NORMAL = NormalDist()
FEWEST_DEALS = 6
"""The fewest deals for a verdict. With fewer, all could favour the same side by luck with p > 0.05."""


class Sample(NamedTuple):
    """A count and its total for each deal, and the ids of the games that had anything to count."""

    counts: Floats
    totals: Floats
    games: NDArray[np.int32]


class Statistic(NamedTuple):
    """A value and its 95% interval. Each is None where the data gives none."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def within(self, least: float, most: float = math.inf) -> "Statistic":
        """Clips the interval to the possible range, which an interval from few deals can exceed."""
        return Statistic(self.value, self.low and max(least, self.low), self.high and min(most, self.high))


class Gap(NamedTuple):
    """The difference of two ratios over the same deals."""

    estimate: Statistic
    p: float
    deals: int
    spread: float
    """The standard deviation of the difference in a single deal."""


def student_tail(t: float, degrees_of_freedom: int) -> float:
    """The two-sided p of Student's `t`, by the finite series for whole degrees of freedom."""
    if degrees_of_freedom > 1000:
        return 2 * NORMAL.cdf(-abs(t))
    angle, odd = math.atan(abs(t) / math.sqrt(degrees_of_freedom)), degrees_of_freedom % 2
    steps = np.arange(odd + 2, degrees_of_freedom, 2)
    terms = np.cumprod((steps - 1) / steps * math.cos(angle) ** 2)
    series = math.sin(angle) * math.cos(angle) ** odd * (1 + float(terms.sum())) * (degrees_of_freedom > 1)
    return max(0.0, 1 - ((angle + series) * 2 / math.pi if odd else series))


@cache
def student(degrees_of_freedom: int) -> float:
    """The critical value of Student's t: the half-width of a 95% interval, in standard errors."""
    low, high = 0.0, 1 / ALPHA  # Even one degree of freedom gives less than 1 / ALPHA.
    while high - low > 1e-5:
        middle = (low + high) / 2
        low, high = (middle, high) if student_tail(middle, degrees_of_freedom) > ALPHA else (low, middle)
    return high


def share(sample: Sample) -> Statistic:
    """A proportion with Wilson's interval, using the effective number of trials given the clustering."""
    deals, total = int(np.count_nonzero(sample.totals)), float(sample.totals.sum())
    if not deals:
        return Statistic(None)
    rate = min(1.0, float(sample.counts.sum()) / total)
    variance = _error(_influence(sample), deals) ** 2 if deals > 1 else 0.0
    # With no variance between deals, the correlation within a deal is unknown: count each as one trial.
    trials = min(total, rate * (1 - rate) / variance) if variance > 1e-12 else deals
    z = student(deals - 1) if variance > 1e-12 else NORMAL.inv_cdf(1 - ALPHA / 2)
    centre = rate + z * z / (2 * trials)
    margin = z * math.sqrt(rate * (1 - rate) / trials + (z / (2 * trials)) ** 2)
    scale = 1 + z * z / trials
    return Statistic(
        rate, min(rate, max(0, (centre - margin) / scale)), max(rate, min(1, (centre + margin) / scale))
    )


def mean(sample: Sample) -> Statistic:
    """A mean with Student's interval."""
    deals = int(np.count_nonzero(sample.totals))
    if not deals:
        return Statistic(None)
    return _around(float(sample.counts.sum() / sample.totals.sum()), _influence(sample), deals)


def amount(sample: Sample) -> Statistic:
    """The mean of a quantity that cannot be negative."""
    return mean(sample).within(0.0)


def less(sample: Sample, baseline: Sample) -> Sample:
    """The difference of two counts over the same decisions."""
    return sample._replace(counts=sample.counts - baseline.counts)


def gap(first: Sample, second: Sample) -> Gap | None:
    """A paired t-test on the deals that both samples have. None if they share no deal."""
    both = (first.totals > 0) & (second.totals > 0)
    if not (deals := int(both.sum())):
        return None
    first, second = (Sample(each.counts[both], each.totals[both], each.games) for each in (first, second))
    value = float(first.counts.sum() / first.totals.sum() - second.counts.sum() / second.totals.sum())
    influence = _influence(first) - _influence(second)
    error = _error(influence, deals) if deals > 1 else 0.0
    p = student_tail(value / error, deals - 1) if error > 1e-9 else 1.0
    return Gap(_around(value, influence, deals), p, deals, error * math.sqrt(deals))


def _influence(sample: Sample) -> Floats:
    """Each deal's contribution to the error of the ratio."""
    total = float(sample.totals.sum())
    return (sample.counts - float(sample.counts.sum()) / total * sample.totals) / total


def _error(influence: Floats, deals: int) -> float:
    return math.sqrt(deals / (deals - 1) * float(influence @ influence))


def _around(value: float, influence: Floats, deals: int) -> Statistic:
    """A value with Student's interval, or with none if the deals show no spread."""
    if deals < 2 or (error := _error(influence, deals)) < 1e-9:
        return Statistic(value)
    margin = student(deals - 1) * error
    return Statistic(value, value - margin, value + margin)
