"""A tournament's results as they are stored, and gathered into columns of numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from wolfdesk.bench.estimates import Floats, Sample
from wolfdesk.bench.runs import Run
from wolfdesk.bench.settings.tournament import Draws
from wolfdesk.bench.tournament.failure import WordedFailure
from wolfdesk.bench.tournament.plan import Pair, TournamentPlan
from wolfdesk.bench.tournament.tallies import Tally
from wolfdesk.errors import Message
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.library.store import GameId

WON = "won"
"""An extra tally key, for the side's score after the rule for draws is applied."""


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
    score: float = 0.0
    tallies: tuple[Tally, Tally] = ({}, {})
    seconds: float = 0.0
    memory: int = 0
    clock: float = 0.0
    """The run's total seconds when this game ended, over all its sessions."""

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

    def scores(self, village: int, werewolves: int) -> Floats:
        """The village's score in each deal, or NaN where the game is missing."""
        won = self.sample(WON, TallyKey(village, werewolves, hostile=False))
        return np.where(won.totals > 0, won.counts, np.nan)

    def duplicates(self, one: int, other: int) -> Floats:
        """`one`'s points from each deal's two games, from 0 to 2, or NaN unless both were played."""
        return self.scores(one, other) + 1 - self.scores(other, one)

    def fixture(self, game: GameId) -> tuple[int, Pair]:
        """The deal and the matchup of a game in the run's library."""
        fixtures = np.frombuffer(self._game_rows, np.intc).reshape(-1, 4)
        _, deal, village, werewolves = fixtures[fixtures[:, 0] == game][-1].tolist()
        return deal, (village, werewolves)

    @property
    def newest_game(self) -> GameId:
        """The highest id in the run's library that a result refers to, or 0."""
        return max(self._game_rows[::4], default=0)

    @property
    def unplayed(self) -> list[GameResult]:
        """The last failure of each game that has not been played since."""
        last = {(each.deal, each.matchup): each for each in self.failures}
        scores = {matchup: self.scores(*matchup) for _, matchup in last}
        return [each for each in last.values() if np.isnan(scores[each.matchup][each.deal])]

    def _add(self, result: GameResult) -> None:
        self.deals = max(self.deals, result.deal + 1)
        self.clock, self.memory = max(self.clock, result.clock), max(self.memory, result.memory)
        self._game_rows.extend((result.game or 0, result.deal, *result.matchup))
        if result.failure:
            self.failures.append(result)
            return
        drawn = result.score == 0.5
        self.games, self.draws = self.games + 1, self.draws + drawn
        score = 0.0 if drawn and self.plan.draws is Draws.WEREWOLVES else result.score
        for hostile, tally in zip((False, True), result.tallies, strict=True):
            who = (result.matchup[hostile], result.matchup[not hostile], hostile)
            for key, counted in (*tally.items(), (WON, (1 - score if hostile else score, 1))):
                column = self._columns[key].setdefault(who, array("f"))
                column.extend((result.deal, result.game or 0, *counted))
