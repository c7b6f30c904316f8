"""The smallest gap that a number of deals can show, and the words that announce it."""

import math

from wolfdesk.bench.estimates import ALPHA, FEWEST_DEALS
from wolfdesk.bench.tournament.verdicts import detectable_errors
from wolfdesk.errors import Message

USUAL_SPREAD = 0.2
"""The standard deviation of one deal's gap between two unrelated contestants: bots', rounded up."""


def verdict_level(contestants: int) -> float:
    """The p below which a lead counts: `ALPHA` shared among the pairs, and halved.

    A t-test at 5% is only approximately right on so few and lumpy scores, and 5% is to be a ceiling.
    """
    return ALPHA / 2 / math.comb(contestants, 2)


def visible_gap(deals: int, contestants: int, spread: float = USUAL_SPREAD) -> float:
    """The gap that this many deals turn into a verdict with the probability `POWER`."""
    return detectable_errors(verdict_level(contestants)) * spread / math.sqrt(deals)


def forecast(contestants: int, deals: int | None, hours: float | None = None) -> Message:
    """What a run can show. `deals` is None until a run that is sized by hours has been timed."""
    if deals is None:
        few, many = (100 * visible_gap(each, contestants) for each in (100, 400))
        return Message("bench.forecast_untimed", hours=hours, few=few, many=many)
    gap = Message("bench.forecast", deals=deals, gap=100 * visible_gap(deals, contestants))
    if deals < FEWEST_DEALS:
        gap = Message("bench.forecast_too_few", fewest=FEWEST_DEALS)
    return Message("bench.forecast_timed", hours=hours, deals=deals, gap=gap) if hours else gap
