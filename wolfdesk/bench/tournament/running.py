"""Plays what is left of a tournament, and saves each game as it ends."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wolfdesk.bench.progress import OnProgress, ProgressMeter
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.bench.tournament.dispatch import discard_after, play_all, record
from wolfdesk.bench.tournament.executor import Executor, LocalExecutor
from wolfdesk.bench.tournament.job import GameJob, Played, Side, key_of
from wolfdesk.bench.tournament.model_groups import ModelGroup, entries_of, heats, size_of
from wolfdesk.bench.tournament.plan import TournamentPlan, plan_for
from wolfdesk.bench.tournament.results import DealsPlanned, GameResult, ModelsUsed, rows
from wolfdesk.bench.tournament.settings import MOST_DEALS, TournamentSettings
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.view import Language
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.library.store import Library

STREAK = 6
"""So many of one contestant's games failing in a row stop the run: its server is down, say."""


def begin(settings: TournamentSettings, own_language: Language | None = None) -> Run:
    """A run with nothing done yet, for `resume`."""
    plan = plan_for(settings, Catalogue.load(), own_language)
    return Run.create("tournament", ", ".join(plan.names), plan.model_dump(mode="json"))


async def downloads(run: Run, pool: ModelPool) -> list[Download]:
    weighed = next((row.models for row in rows(run) if isinstance(row, ModelsUsed)), {})
    entries = (
        ()
        if run.status == "finished"
        else dict.fromkeys(entries_of(run.plan(TournamentPlan), weighed).values())
    )
    return [download for entry in entries if (download := await pool.missing(entry))]


async def resume(
    run: Run, pool: ModelPool, on_progress: OnProgress | None = None, executor: Executor | None = None
) -> None:
    """A step of progress is a game. Those that failed before are tried again."""
    if run.status == "finished":
        return
    plan = run.plan(TournamentPlan)
    with awake(), run.writing() as ledger, Library(run.library) as library:
        await asyncio.to_thread(ledger.check_folders, entries_of(plan, {}).values())
        executor = executor or LocalExecutor(pool, plan.parallel)
        await _TournamentRunner(run, plan, ledger, library, executor, on_progress).work()


class _TournamentRunner:
    def __init__(
        self,
        run: Run,
        plan: TournamentPlan,
        ledger: ResultWriter,
        library: Library,
        executor: Executor,
        listener: OnProgress | None,
    ) -> None:
        self._plan, self._ledger, self._library, self._executor = plan, ledger, library, executor
        self._models: dict[int, ModelUsed] = {}
        self._streaks: Counter[int] = Counter()
        self._deals = played = newest = 0
        earlier = 0.0
        for row in rows(run):
            match row:
                case ModelsUsed():
                    self._models = row.models
                case DealsPlanned():
                    self._deals = row.deals
                case GameResult():
                    played += not row.failure
                    earlier, newest = max(earlier, row.clock), max(newest, row.game or 0)
        self._meter = ProgressMeter(listener, None, played, earlier=earlier)
        discard_after(library, newest)

    async def work(self) -> None:
        games = len(self._plan.matchups)
        self._meter.total = None if self._plan.hours else games * (self._plan.deals or 0)
        self._meter.begin(", ".join(self._plan.names))
        order, first = await self._heats(), 0
        while True:
            for heat in order if self._deals else ():
                await self._hold(heat, range(first, self._deals))
            # The models that are loaded go first.
            order, first = order[:: -1 if self._deals else 1], self._deals
            if (deals := self._next_stretch()) <= self._deals:
                break
            self._deals = deals
            self._ledger.append(f"stretch/{deals}", DealsPlanned(deals=deals).model_dump())
        self._meter.total = self._meter.done
        self._meter.begin("")
        if not self._meter.failed:
            self._ledger.finish()

    def _next_stretch(self) -> int:
        """Time decides only how many deals there are. Each is played out, so slow games are not left out."""
        plan, done, games = self._plan, self._deals, len(self._plan.matchups)
        most = plan.deals or MOST_DEALS
        if not plan.hours:
            return most
        if not done:
            return min(most, math.ceil(self._executor.width / games))
        fitting = max(0, min(most, self._meter.fitting(done, plan.hours)) - done)
        self._meter.total = (done + fitting) * games
        # An estimate from few deals is rough, so it is made again before all the rest is promised.
        return done + min(4 * done, math.ceil(0.8 * fitting))

    async def _heats(self) -> list[ModelGroup]:
        if not self._models and any(entrant.model for entrant in self._plan.entrants):
            await self._weigh_in()
        entries = entries_of(self._plan, self._models)
        weights = {place: entry.model for place, entry in entries.items() if not entry.on_server}
        # Whatever else than memory is wrong will be raised again by the heat that it concerns.
        with suppress(WolfdeskError):
            await self._load(list(entries))
            return [ModelGroup(self._plan.matchups)]
        return heats(self._plan.matchups, weights, {name: size_of(entries[p]) for p, name in weights.items()})

    async def _weigh_in(self) -> None:
        """Loads every model before any plays, to find a broken one early, and a context that all hold."""
        entries, seats = entries_of(self._plan, {}), self._plan.header.village.size
        distinct = sorted(dict.fromkeys(entries.values()), key=size_of)
        try:
            found = await self._executor.load(distinct, seats)
        except WolfdeskError:
            found = [(await self._executor.load([entry], seats))[0] for entry in distinct]
        budget = min(filter(None, (self._plan.context, *(model.context for model in found))))
        models = {place: replace(found[distinct.index(e)], context=budget) for place, e in entries.items()}
        self._ledger.append("models", ModelsUsed(models=models).model_dump(mode="json"))
        self._models = models

    async def _load(self, places: Sequence[int]) -> None:
        entries = {p: entry for p, entry in entries_of(self._plan, self._models).items() if p in places}
        distinct = list(dict.fromkeys(entries.values()))
        found = await self._executor.load(distinct, self._plan.header.village.size)
        for place, entry in entries.items():
            if found[distinct.index(entry)] != self._models[place]:
                raise WolfdeskError(
                    f"{entry.name} has changed since this run began. Put it back, or start a new run."
                )

    async def _hold(self, heat: ModelGroup, deals: range) -> None:
        if next(self._jobs(heat, deals), None) is None:
            return
        self._meter.begin(", ".join(self._plan.names[place] for place in heat.entrants))
        await self._load(heat.entrants)
        await play_all(self._executor, self._jobs(heat, deals), self._save)

    def _jobs(self, heat: ModelGroup, deals: range) -> Iterator[GameJob]:
        """A deal at a time, so that a run that is stopped early is still balanced."""
        plan = self._plan
        sides = [Side(entrant, self._models.get(place)) for place, entrant in enumerate(plan.entrants)]
        for deal in deals:
            for matchup in heat.matchups:
                if key_of(deal, matchup) not in self._ledger:
                    yield GameJob(plan.header, plan.seed, deal, matchup, sides[matchup[0]], sides[matchup[1]])

    def _save(self, job: GameJob, played: Played) -> None:
        attempt = record(self._ledger, self._library, job, played, self._meter.spent)
        self._meter.advance(failed=bool(played.failure))
        for place in {*job.matchup}:
            # A game that fails every time must not keep a resumed run from the games after it.
            self._streaks[place] = self._streaks[place] + (not attempt) if played.failure else 0
            if self._streaks[place] >= STREAK:
                raise WolfdeskError(f"{STREAK} games in a row failed. The last: {played.failure}")
