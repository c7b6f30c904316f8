"""Does a run of probes: one model in memory at a time, and each sheet saved as it is filled."""

import asyncio
from collections.abc import Sequence

from wolfdesk.bench.probes.asker import ProbeAsker
from wolfdesk.bench.probes.positions import dealt, recorded
from wolfdesk.bench.probes.settings import ProbePlan, ProbeSettings, opened, planned
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.progress import OnProgress, ProgressMeter
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.randomness import derive
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.library.store import Library
from wolfdesk.lobby.seating import model_used

_TRIAL = 3
"""The units that every model does before a run that is sized by hours makes its first estimate."""


def begin(settings: ProbeSettings) -> Run:
    """A run with nothing done yet, for `resume`."""
    plan = planned(settings)
    return Run.create("probes", ", ".join(plan.models), plan.model_dump(mode="json"))


async def downloads(run: Run, pool: ModelPool) -> list[Download]:
    if run.status == "finished":
        return []
    plan = run.plan(ProbePlan)
    return [download for name in plan.models if (download := await pool.missing(plan.entry(name)))]


async def resume(run: Run, pool: ModelPool, on_progress: OnProgress | None = None) -> None:
    """A step of progress is one model's work on one deal or game."""
    if run.status == "finished":
        return
    with awake(), run.writing() as ledger:
        store = ProbeStore.of(run)
        await asyncio.to_thread(ledger.check_folders, map(store.plan.entry, store.plan.models))
        with Library(store.library) as library:
            await _ProbeRunner(store, ledger, library, pool, on_progress).work()
        ledger.finish()


class _ProbeRunner:
    def __init__(
        self,
        store: ProbeStore,
        ledger: ResultWriter,
        library: Library,
        pool: ModelPool,
        listener: OnProgress | None,
    ) -> None:
        self._store, self._plan = store, store.plan
        self._ledger, self._library, self._pool = ledger, library, pool
        done = sum(store.is_done(model, unit) for model in store.plan.models for unit in store.units)
        self._meter = ProgressMeter(
            listener, None, done, earlier=sum(s.seconds for s in store.sheets.values())
        )

    async def work(self) -> None:
        plan, models = self._plan, list(self._plan.models)
        await self._copy_games()
        begun = max((unit + 1 for _, unit, _ in self._store.sheets), default=0)
        units = min(plan.units, max(begun, _TRIAL)) if plan.hours else plan.units
        self._meter.total = None if plan.hours else units * len(models)
        while True:
            for model in models:
                await self._examine(model, [u for u in range(units) if not self._store.is_done(model, u)])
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
            if unit not in self._store.units:
                with Library() as own:
                    positions = recorded(opened(own, game), derive(self._plan.seed, "game", game))
                self._store.set_unit(self._ledger, self._library, unit, positions)
                await asyncio.sleep(0)

    async def _examine(self, model: str, units: Sequence[int]) -> None:
        if not units:
            return
        plan, store = self._plan, self._store
        self._meter.begin(model)
        asker = await self._asker(model)
        try:
            for unit in units:
                if unit not in store.units:
                    deal = unit - len(plan.games)
                    positions = await asyncio.to_thread(dealt, plan.villages, plan.seed, deal, plan.languages)
                    store.set_unit(self._ledger, self._library, unit, positions)
                for number, paper in enumerate(store.units[unit]):
                    if (model, unit, number) not in store.sheets:
                        sheet = await asker.sit(paper.position(self._library))
                        store.set_sheet(self._ledger, model, unit, number, sheet)
                self._meter.advance()
        finally:
            asker.leave()

    async def _asker(self, model: str) -> ProbeAsker:
        entry, before = self._plan.entry(model), self._store.models.get(model)
        if before and before.revision and not entry.on_server:
            entry = entry.model_copy(update={"revision": before.revision})
        entry = entry.model_copy(update={"resumed": before is not None})
        (loaded,) = await self._pool.load([entry], seats=1)
        used = model_used(entry, loaded)
        if before is None:
            self._store.set_model(self._ledger, model, used)
        elif (before.revision, before.quantization) != (used.revision, used.quantization):
            raise WolfdeskError(f"{model} has changed since this run began. Put it back, or start a new run.")
        return ProbeAsker(used, loaded.backend, self._plan.generate)
