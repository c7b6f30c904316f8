"""The test that a revision has to pass."""

import math
from dataclasses import dataclass

import numpy as np

from wolfdesk.bench.estimates import ALPHA, Floats
from wolfdesk.bench.tournament.results import Standings
from wolfdesk.bench.tournament.verdicts import deals_needed, sign_flip
from wolfdesk.bench.tune.plan import PLAYER
from wolfdesk.bench.tune.results import Attempt

WORTH_FINDING = 0.1
"""The gain in win rate to assume in `games_needed` when a revision shows no gain."""


@dataclass(frozen=True)
class RevisionTest:
    gain: float
    """The revision's win rate minus the original's."""
    p: float
    """The p-value, corrected for the most attempts that the run is allowed."""
    games_needed: int
    """The games that a new test needs to detect `gain`, or `WORTH_FINDING` if there was no gain."""

    @property
    def better(self) -> bool:
        return self.gain > 0 and self.p < ALPHA


def leads_of(attempt: Attempt, standings: Standings) -> Floats:
    """The revision's wins minus the original's in each deal. A missing game counts as its loss."""

    def village_scores(village: int, werewolves: int, missing: float) -> Floats:
        scores = standings.scores(village, werewolves)[attempt.first : attempt.deals.stop]
        return np.pad(
            np.nan_to_num(scores, nan=missing), (0, attempt.count - len(scores)), constant_values=missing
        )

    return 2 * (village_scores(attempt.number, PLAYER, 0) - village_scores(PLAYER, attempt.number, 1))


def judge(leads: Floats, attempts: int) -> RevisionTest:
    """Tests a revision by the sign-flip test, with Bonferroni's correction for `attempts`.

    The two-sided mid-p is never below the exact one-sided p, so a revision that changes nothing passes in at
    most `ALPHA` of runs.
    """
    ahead, spread = float(leads.mean()), math.sqrt(float(leads @ leads) / len(leads))
    if ahead <= 0:
        # Few deals estimate the variance poorly, so assume the largest for equal players: two coin tosses.
        needed = deals_needed(2 * WORTH_FINDING, math.sqrt(2), attempts)
    else:
        needed = deals_needed(ahead, spread, attempts)
    deals = max(needed or 0, fewest_deals(attempts), len(leads) + 1 if ahead > 0 else 0)
    return RevisionTest(ahead / 2, min(1.0, attempts * sign_flip(leads)), 2 * deals)


def fewest_deals(attempts: int) -> int:
    """The fewest deals in which a revision that won every game would pass."""
    return math.floor(math.log2(attempts / ALPHA)) + 1
