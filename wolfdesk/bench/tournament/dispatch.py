"""Playing a run's games: keeps an executor busy, and saves each game as it ends."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count

from wolfdesk.bench.running import KindRunner, PlanT
from wolfdesk.bench.runs import Run
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament.executor import Executor, LocalExecutor
from wolfdesk.bench.tournament.job import GameJob, Played, key_of
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tournament.results import GameResult, ModelsUsed, Standings
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed

STREAK = 6
"""The run stops after this many consecutive failures of one contestant, as when its server is down."""
_GLANCE = 1.0
"""Seconds between checks of the executor's width, which grows when a worker joins a cluster."""


async def play_all(
    executor: Executor, jobs: Iterator[GameJob], save: Callable[[GameJob, Played], None]
) -> None:
    async def play_jobs() -> None:
        for job in jobs:
            save(job, await executor.play(job))

    try:
        async with asyncio.TaskGroup() as group:
            tasks: list[asyncio.Task[None]] = []
            while not any(task.done() for task in tasks):
                tasks += [group.create_task(play_jobs()) for _ in range(executor.width - len(tasks))]
                await asyncio.wait(tasks, timeout=_GLANCE, return_when=asyncio.FIRST_COMPLETED)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from failures.exceptions[0].__cause__


class GamesRunner(KindRunner[PlanT]):
    """The base of the runners that play whole games. A step of progress is a game."""

    @classmethod
    def recorded_models(cls, run: Run) -> dict[int, ModelUsed]:
        source = Message("bench.damaged_at", run=run.id, place="models")
        stored = (validated(ModelsUsed, data, source) for key, data in run.results() if key == "models")
        return next((each.models for each in stored), {})

    def prepare(self, saved: Standings) -> None:
        self.games, self.models = saved.plan, saved.models
        self.executor = self.cluster or LocalExecutor(self.pool, self.games.parallel)
        self._forfeited = {(each.deal, each.matchup): each.game for each in saved.forfeits}
        self._streaks: Counter[int] = Counter()
        # Delete library games that have no result line, as after a crash. They will be played again.
        newest = max([saved.newest_game, *(result.get("game", 0) for result in self.run.superseded())])
        if unrecorded := [game for game in self.library.matching() if game > newest]:
            self.library.delete(unrecorded)
            self.library.erase(unrecorded)

    def record_models(self, models: dict[int, ModelUsed]) -> None:
        self.writer.append("models", ModelsUsed(models=models).model_dump(mode="json"))
        self.models = models

    def unchanged(self, place: int, used: ModelUsed) -> ModelUsed:
        """Returns `used`. Raises if the run has recorded a different model for the entrant at `place`."""
        if used != self.models.get(place, used):
            raise WolfdeskError("bench.model_changed", name=used.name)
        return used

    def jobs(self, deals: Iterable[int], sides: Mapping[Pair, tuple[Side, Side]]) -> Iterator[GameJob]:
        """The unplayed games, a deal at a time, so that a run that is stopped early is still balanced."""
        plan = self.games
        for deal in deals:
            for matchup, both in sides.items():
                if key_of(deal, matchup) not in self.writer:
                    game = self._forfeited.get((deal, matchup))
                    begun = self.library.load(game) if game else None
                    yield GameJob(plan.header, plan.seed, deal, matchup, *both, plan.mixed, begun)

    def advance(self, *, failed: bool) -> None:
        self.meter.advance(failed=failed)

    def save(self, job: GameJob, played: Played) -> None:
        game = self.library.create(played.record) if played.record else None
        result = GameResult.of(job, played, game, self.meter.spent)
        attempt = next(n for n in count() if f"failed/{job.key}/{n}" not in self.writer)
        key = f"failed/{job.key}/{attempt}" if played.failure else job.key
        self.writer.append(key, result.model_dump(mode="json", exclude_defaults=True))
        self.advance(failed=bool(played.failure))
        # A contestant that answered before it failed is not down, and just loses that game.
        down = (
            job.matchup if played.forfeit is None else [job.matchup[played.forfeit]] * (not played.answered)
        )
        for place in {*job.matchup}:
            # Only first attempts count, so that games that always fail do not block a resumed run.
            is_down = played.failure and place in down
            self._streaks[place] = self._streaks[place] + (not attempt) if is_down else 0
            if self._streaks[place] >= STREAK:
                raise WolfdeskError("bench.failures_in_a_row", count=STREAK, failure=result.cause)
