"""A tournament's results as they are stored, and gathered into columns of numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from wolfdesk.bench.estimates import Floats, Sample
from wolfdesk.bench.report.redaction import without_places
from wolfdesk.bench.runs import Run
from wolfdesk.bench.settings.tournament import Draws
from wolfdesk.bench.tournament.failure import WordedFailure
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.bench.tournament.plan import Pair, TournamentPlan
from wolfdesk.bench.tournament.tallies import Tally
from wolfdesk.errors import Message
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.library.store import GameId

WON = "won"
"""An extra tally key, for a contestant's result after the rule for draws is applied."""
_SCORE = "score"


class GameResult(BaseModel, frozen=True):
    """One attempt at one game."""

    deal: int = Field(ge=0)
    matchup: Pair
    game: GameId | None = None
    """The id in the run's library. A failed game is kept too, as far as it got."""
    failure: str = ""
    """The cause in English. It is empty for a game that was played to its end."""
    failure_ja: str = ""
    """The cause in Japanese, where that was known."""
    forfeit: int | None = Field(default=None, ge=0, le=1)
    """Which of the two failed, if that is known. It counts as the loser until the game is finished."""
    score: float = 0.0
    """The first contestant's result."""
    second_score: float | None = None
    """The second's. None means that it is the opposite of the first's."""
    hostile: tuple[bool, bool] = (False, True)
    """Whether each was on the werewolves' side."""
    tallies: tuple[Tally, Tally] = ({}, {})
    seconds: float = 0.0
    memory: int = 0
    clock: float = 0.0
    """The run's total seconds when this game ended, over all its sessions."""

    @classmethod
    def of(cls, job: GameJob, played: Played, game: GameId | None, clock: float = 0.0) -> Self:
        return cls(
            deal=job.deal,
            matchup=job.matchup,
            game=game,
            failure=without_places(played.failure),
            failure_ja=without_places(played.failure_ja),
            forfeit=played.forfeit,
            score=played.wins[0],
            second_score=played.wins[1] if job.mixed else None,
            hostile=played.hostile,
            tallies=played.tallies,
            seconds=round(played.seconds, 3),
            memory=played.memory,
            clock=round(clock, 3),
        )

    @property
    def wins(self) -> tuple[float, float]:
        return self.score, 1 - self.score if self.second_score is None else self.second_score

    @property
    def forfeiter(self) -> int | None:
        """The place in the plan of the contestant that failed, if that is known."""
        return None if self.forfeit is None else self.matchup[self.forfeit]

    @property
    def cause(self) -> Message:
        return WordedFailure(self.failure, self.failure_ja)


class ModelsUsed(BaseModel, frozen=True):
    """The models as they were first loaded, which every game of the run must match."""

    models: dict[int, ModelUsed]
    """The models by their places among the entrants."""


class DealsPlanned(BaseModel, frozen=True):
    """The number of deals that the run will finish, even if it goes over its hours."""

    deals: int


def rows(run: Run, **more: type[BaseModel]) -> Iterator[BaseModel]:
    """A run's results, each parsed by the class for its key's prefix. `more` adds prefixes."""
    schemas: dict[str, type[BaseModel]] = {"models": ModelsUsed, "stretch": DealsPlanned, **more}
    for key, data in run.results():
        schema = schemas.get(key.partition("/")[0], GameResult)
        yield validated(schema, data, Message("bench.damaged_at", run=run.id, place=key))


@dataclass(frozen=True)
class TallyKey:
    """Selects tallies: a contestant's, against one opponent or any other, on one side or both."""

    contestant: int
    opponent: int | None = None
    hostile: bool | None = None


class Standings:
    """All of a run's tallies, kept compactly as rows of (deal, game, count, total)."""

    def __init__(self, plan: TournamentPlan, stored: Iterable[BaseModel]) -> None:
        self.plan = plan
        self.deals = self.games = self.draws = self.memory = self.planned = 0
        self.clock = 0.0
        self.models: dict[int, ModelUsed] = {}
        self.failures: list[GameResult] = []
        self.unplayed: dict[tuple[int, Pair], GameResult] = {}
        """The last failure of each game that has not been finished since, by deal and matchup."""
        self._columns: dict[str, dict[tuple[int, int, bool], array[float]]] = defaultdict(dict)
        self._game_rows = array("i")
        for row in stored:
            match row:
                case ModelsUsed():
                    self.models = row.models
                case DealsPlanned():
                    self.planned = row.deals
                case GameResult():
                    self._add(row)
        self.forfeits = [each for each in self.unplayed.values() if each.forfeit is not None]
        for each in self.forfeits:
            self._count(each)

    def sample(self, key: str, *whose: TallyKey, culprits: bool = False) -> Sample:
        """The selected tallies summed by deal. With `culprits`, it lists only games with a count above 0."""
        parts = [
            np.frombuffer(column, np.float32).reshape(-1, 4)
            for (contestant, opponent, hostile), column in self._columns.get(key, {}).items()
            if any(
                contestant == each.contestant
                and (opponent != contestant if each.opponent is None else opponent == each.opponent)
                and each.hostile in (None, hostile)
                for each in whose
            )
        ]
        deal, game, count, total = np.concatenate(parts or [np.empty((0, 4), np.float32)]).T
        by_deal = (np.bincount(deal.astype(int), each, self.deals).astype(float) for each in (count, total))
        return Sample(
            next(by_deal), next(by_deal), np.unique(game[(count if culprits else total) > 0].astype(np.int32))
        )

    def scores(self, first: int, second: int) -> Floats:
        """The first contestant's score in each deal, or NaN where the game is missing.

        It is 1 if only the first won, 0 if only the second did, and otherwise a half.
        """
        score = self.sample(_SCORE, TallyKey(first, second))
        return np.where(score.totals > 0, score.counts, np.nan)

    def duplicates(self, one: int, other: int) -> Floats:
        """`one`'s points from each deal's two games, from 0 to 2, or NaN unless both were played."""
        return self.scores(one, other) + 1 - self.scores(other, one)

    def fixture(self, game: GameId) -> tuple[int, Pair]:
        """The deal and the matchup of a game in the run's library."""
        fixtures = np.frombuffer(self._game_rows, np.intc).reshape(-1, 4)
        _, deal, first, second = fixtures[fixtures[:, 0] == game][-1].tolist()
        return deal, (first, second)

    @property
    def newest_game(self) -> GameId:
        """The highest id in the run's library that a result refers to, or 0."""
        return max(self._game_rows[::4], default=0)

    def _add(self, result: GameResult) -> None:
        self.deals = max(self.deals, result.deal + 1)
        self.clock, self.memory = max(self.clock, result.clock), max(self.memory, result.memory)
        self._game_rows.extend((result.game or 0, result.deal, *result.matchup))
        if result.failure:
            self.failures.append(result)
            self.unplayed[result.deal, result.matchup] = result
        else:
            self.unplayed.pop((result.deal, result.matchup), None)
            self.games += 1
            self._count(result)

    def _count(self, result: GameResult) -> None:
        drawn = result.wins == (0.5, 0.5)
        self.draws += drawn
        wins = result.hostile if drawn and self.plan.draws is Draws.WEREWOLVES else result.wins
        extras: tuple[Tally, Tally] = ({_SCORE: ((1 + wins[0] - wins[1]) / 2, 1)}, {})
        for n, tally in enumerate(result.tallies):
            who = (result.matchup[n], result.matchup[1 - n], result.hostile[n])
            for key, counted in (tally | extras[n] | {WON: (wins[n], 1)}).items():
                column = self._columns[key].setdefault(who, array("f"))
                column.extend((result.deal, result.game or 0, *counted))
