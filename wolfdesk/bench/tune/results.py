"""A tuning run's results as they are stored, and the test that a revision has to pass."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from wolfdesk.bench.estimates import ALPHA, Floats
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.results import GameResult, ModelsUsed, Standings
from wolfdesk.bench.tournament.verdicts import deals_needed, sign_flip
from wolfdesk.bench.tune.plan import PLAYER, TunePlan
from wolfdesk.bench.tune.revision import Revision
from wolfdesk.errors import Message
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.library.store import GameId

WORTH_FINDING = 0.1
"""The gain in win rate for which games are estimated where a revision shows none."""


class Attempt(BaseModel, frozen=True):
    """One revision and its test. It is saved before any game, so results cannot sway the test's size."""

    number: int
    """The attempt's number, from 1. It is also the revision's place in a matchup; the original's is 0."""
    role: str
    read: tuple[GameId, ...]
    prompt: str
    refusals: tuple[str, ...]
    revision: Revision | None
    first: int
    count: int
    """The test has `count` deals from `first`, which no other attempt and no studied game has."""
    clock: float

    @property
    def deals(self) -> range:
        return range(self.first, self.first + self.count)


class AttemptEnded(BaseModel, frozen=True):
    """The record that an attempt is over."""

    number: int
    folder: Path | None = None
    """The folder to which the revision was written, if it was better."""


class TuneResults:
    """All that a tuning run has saved."""

    def __init__(self, run: Run, plan: TunePlan) -> None:
        self.models: dict[int, ModelUsed] = {}
        self.attempts: list[Attempt] = []
        self.closed: dict[int, AttemptEnded] = {}
        self.studied: list[GameResult] = []
        """The games that the original played against itself, by deal."""
        self.standings = Standings(plan.games, self._results(run))
        self.studied.sort(key=lambda result: result.deal)

    @property
    def folder(self) -> Path | None:
        return next((each.folder for each in self.closed.values() if each.folder), None)

    @property
    def clock(self) -> float:
        return max([self.standings.clock, *(attempt.clock for attempt in self.attempts)])

    def _results(self, run: Run) -> Iterator[GameResult]:
        for key, data in run.results():
            source = Message("bench.damaged_at", run=run.id, place=key)
            match key.partition("/")[0]:
                case "models":
                    self.models = validated(ModelsUsed, data, source).models
                case "attempt":
                    self.attempts.append(validated(Attempt, data, source))
                case "closed":
                    closed = validated(AttemptEnded, data, source)
                    self.closed[closed.number] = closed
                case _:
                    result = validated(GameResult, data, source)
                    if result.matchup == (PLAYER, PLAYER) and not result.failure:
                        self.studied.append(result)
                    yield result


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
