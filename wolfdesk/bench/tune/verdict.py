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
"""The gain in win rate for which games are estimated where a revision shows none."""


@dataclass(frozen=True)
class RevisionTest:
    gain: float
    """The revision's win rate less the original's."""
    p: float
    """The p-value, corrected for every attempt that the run may make, made or not."""
    games_needed: int
    """The games that a new test needs to show the gain or, where there is none, one of `WORTH_FINDING`."""

    @property
    def better(self) -> bool:
        return self.gain > 0 and self.p < ALPHA


def leads_of(attempt: Attempt, standings: Standings) -> Floats:
    """How many more games the revision won in each deal. A missing game is one that it lost."""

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
        # A few deals say little of the spread, so it is that of two tossed coins, the widest there is.
        needed = deals_needed(2 * WORTH_FINDING, math.sqrt(2), attempts)
    else:
        needed = deals_needed(ahead, spread, attempts)
    deals = max(needed or 0, fewest_deals(attempts), len(leads) + 1 if ahead > 0 else 0)
    return RevisionTest(ahead / 2, min(1.0, attempts * sign_flip(leads)), 2 * deals)


def fewest_deals(attempts: int) -> int:
    """The fewest deals in which a revision that won every game would pass."""
    return math.floor(math.log2(attempts / ALPHA)) + 1
