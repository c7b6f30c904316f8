"""Does a run of probes: one model in memory at a time, and each sheet saved as it is filled."""

import asyncio
from collections.abc import Sequence

from wolfdesk.awake import awake
from wolfdesk.bench.probes.examiner import Examiner
from wolfdesk.bench.probes.papers import Papers
from wolfdesk.bench.probes.positions import dealt, recorded
from wolfdesk.bench.probes.settings import Plan, Settings, opened, planned
from wolfdesk.bench.progress import Meter, OnProgress
from wolfdesk.bench.runs import Ledger, Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.chance import derive
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.library.store import Library
from wolfdesk.lobby.seating import model_used

_TRIAL = 3
"""The units that every model does before a run that is sized by hours makes its first estimate."""


def begin(settings: Settings) -> Run:
    """A run with nothing done yet, for `resume`."""
    plan = planned(settings)
    return Run.create("probes", ", ".join(plan.models), plan.model_dump(mode="json"))


async def downloads(run: Run, pool: ModelPool) -> list[Download]:
    if run.status == "finished":
        return []
    plan = run.plan(Plan)
    return [download for name in plan.models if (download := await pool.missing(plan.entry(name)))]


async def resume(run: Run, pool: ModelPool, on_progress: OnProgress | None = None) -> None:
    """A step of progress is one model's work on one deal or game."""
    if run.status == "finished":
        return
    with awake(), run.writing() as ledger:
        papers = Papers.of(run)
        await asyncio.to_thread(ledger.check_folders, map(papers.plan.entry, papers.plan.models))
        with Library(papers.library) as library:
            await _Sitting(papers, ledger, library, pool, on_progress).work()
        ledger.finish()


class _Sitting:
    def __init__(
        self, papers: Papers, ledger: Ledger, library: Library, pool: ModelPool, listener: OnProgress | None
    ) -> None:
        self._papers, self._plan = papers, papers.plan
        self._ledger, self._library, self._pool = ledger, library, pool
        done = sum(papers.is_done(model, unit) for model in papers.plan.models for unit in papers.units)
        self._meter = Meter(listener, None, done, earlier=sum(s.seconds for s in papers.sheets.values()))

    async def work(self) -> None:
        plan, models = self._plan, list(self._plan.models)
        await self._copy_games()
        begun = max((unit + 1 for _, unit, _ in self._papers.sheets), default=0)
        units = min(plan.units, max(begun, _TRIAL)) if plan.hours else plan.units
        self._meter.total = None if plan.hours else units * len(models)
        while True:
            for model in models:
                await self._examine(model, [u for u in range(units) if not self._papers.is_done(model, u)])
            if (fitting := self._fitting(units)) == units:
                break
            self._meter.total = fitting * len(models)
            # An estimate from few units is rough, so it is made again before the rest is promised.
            units = min(fitting, 5 * units)
            # The model that is loaded goes first.
            models.reverse()
        self._meter.total = self._meter.done
        self._meter.begin("")

    def _fitting(self, done: int) -> int:
        """How many units every model can have done within the hours, at the pace so far."""
        if not self._plan.hours:
            return done
        return min(self._plan.units, max(done, self._meter.fitting(done, self._plan.hours)))

    async def _copy_games(self) -> None:
        """All at the start, so that the user may delete them from the library while the run goes on."""
        for unit, game in enumerate(self._plan.games):
            if unit not in self._papers.units:
                with Library() as own:
                    positions = recorded(opened(own, game), derive(self._plan.seed, "game", game))
                self._papers.set_unit(self._ledger, self._library, unit, positions)
                await asyncio.sleep(0)

    async def _examine(self, model: str, units: Sequence[int]) -> None:
        if not units:
            return
        plan, papers = self._plan, self._papers
        self._meter.begin(model)
        examiner = await self._examiner(model)
        try:
            for unit in units:
                if unit not in papers.units:
                    deal = unit - len(plan.games)
                    positions = await asyncio.to_thread(dealt, plan.villages, plan.seed, deal, plan.languages)
                    papers.set_unit(self._ledger, self._library, unit, positions)
                for number, paper in enumerate(papers.units[unit]):
                    if (model, unit, number) not in papers.sheets:
                        sheet = await examiner.sit(paper.position(self._library))
                        papers.set_sheet(self._ledger, model, unit, number, sheet)
                self._meter.advance()
        finally:
            examiner.leave()

    async def _examiner(self, model: str) -> Examiner:
        entry, before = self._plan.entry(model), self._papers.models.get(model)
        if before and before.revision and not entry.on_server:
            entry = entry.model_copy(update={"revision": before.revision})
        entry = entry.model_copy(update={"resumed": before is not None})
        (loaded,) = await self._pool.load([entry], seats=1)
        used = model_used(entry, loaded)
        if before is None:
            self._papers.set_model(self._ledger, model, used)
        elif (before.revision, before.quantization) != (used.revision, used.quantization):
            raise WolfdeskError(f"{model} has changed since this run began. Put it back, or start a new run.")
        return Examiner(used, loaded.backend, self._plan.generate)
