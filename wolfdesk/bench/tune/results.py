"""A tuning run's results as they are stored."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.results import GameResult, Standings, rows
from wolfdesk.bench.tune.plan import PLAYER, TunePlan
from wolfdesk.bench.tune.revision import Revision
from wolfdesk.library.store import GameId


class Attempt(BaseModel, frozen=True):
    """One revision and its test. It is saved before its games, so results cannot change the test's size."""

    number: int
    """The attempt's number, from 1. It is also the revision's place in a matchup; the original's is 0."""
    role: str
    read: tuple[GameId, ...]
    prompt: str
    refusals: tuple[str, ...]
    revision: Revision | None
    first: int
    count: int
    """The test uses `count` deals from deal `first`. No other attempt or studied game uses them."""
    clock: float

    @property
    def deals(self) -> range:
        return range(self.first, self.first + self.count)


class AttemptEnded(BaseModel, frozen=True):
    """Marks an attempt as finished."""

    number: int
    folder: Path | None = None
    """The folder to which the revision was written, if it was better."""


class TuneResults:
    def __init__(self, run: Run, plan: TunePlan) -> None:
        self.attempts: list[Attempt] = []
        self.closed: dict[int, AttemptEnded] = {}
        self.studied: list[GameResult] = []
        """The games that the original played against itself, by deal."""
        self.standings = Standings(plan.games, self._collect(run))
        self.studied.sort(key=lambda result: result.deal)

    @property
    def folder(self) -> Path | None:
        return next((each.folder for each in self.closed.values() if each.folder), None)

    @property
    def clock(self) -> float:
        return max([self.standings.clock, *(attempt.clock for attempt in self.attempts)])

    def _collect(self, run: Run) -> Iterator[BaseModel]:
        """Yields every result for `Standings`, and collects the attempts and studied games on the way."""
        for row in rows(run, attempt=Attempt, closed=AttemptEnded):
            match row:
                case Attempt():
                    self.attempts.append(row)
                case AttemptEnded():
                    self.closed[row.number] = row
                case GameResult(failure="") if row.matchup == (PLAYER, PLAYER):
                    self.studied.append(row)
            yield row
