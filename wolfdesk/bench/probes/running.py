"""Runs probes with one model in memory at a time, and saves the answers to each position."""

import asyncio
from collections.abc import Sequence

from wolfdesk.bench.probes.asker import ProbeAsker
from wolfdesk.bench.probes.plan import ProbePlan, opened, plan_for
from wolfdesk.bench.probes.positions import dealt, recorded
from wolfdesk.bench.probes.store import ProbeStore, answers_key
from wolfdesk.bench.running import KindRunner
from wolfdesk.bench.runs import Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.randomness import derive
from wolfdesk.library.store import Library

_TRIAL_UNITS = 3
"""In a run limited by hours, the units that every model does before the first time estimate."""


class ProbeRunner(KindRunner[ProbePlan]):
    """A step of progress is one model's work on one unit, which is a deal or a game."""

    plan_type = ProbePlan
    plan_for = staticmethod(plan_for)

    @staticmethod
    def recorded_models(run: Run) -> dict[str, ModelUsed]:
        return ProbeStore.of(run).models

    def unmatched(self) -> set[str]:
        answers = ProbeStore.of(self.run).answers
        return {
            answers_key(model, unit, number)
            for model, unit, number in answers
            if any((other, unit, number) not in answers for other in self.plan.models)
        }

    async def work(self) -> None:
        plan, models = self.plan, list(self.plan.models)
        self._store = store = ProbeStore.of(self.run)
        done = sum(store.is_done(model, unit) for model in models for unit in store.units)
        self.meter.start(done, sum(each.seconds for each in store.answers.values()))
        await self._copy_games()
        begun = max((unit + 1 for _, unit, _ in self._store.answers), default=0)
        units = min(plan.units, max(begun, _TRIAL_UNITS)) if plan.hours else plan.units
        self.meter.total = None if plan.hours else units * len(models)
        while True:
            for model in models:
                await self._ask_model(model, [u for u in range(units) if not self._store.is_done(model, u)])
            if (fitting := self._units_in_time(units)) == units:
                break
            self.meter.total = fitting * len(models)
            # An estimate from few units is rough, so grow at most fivefold and then estimate again.
            units = min(fitting, 5 * units)
            # Start the next pass with the model that is already loaded.
            models.reverse()

    def _units_in_time(self, done: int) -> int:
        """How many units every model can have done within the hours, at the pace so far."""
        if not self.plan.hours:
            return done
        return min(self.plan.units, max(done, self.meter.fitting(done, self.plan.hours)))

    async def _copy_games(self) -> None:
        """Copies the user's games at the start, so that they may be deleted while the run goes on."""
        for unit, game in enumerate(self.plan.games):
            if unit not in self._store.units:
                with Library() as own:
                    positions = recorded(opened(own, game), derive(self.plan.seed, "game", game))
                self._store.set_unit(self.writer, self.library, unit, positions)
                await asyncio.sleep(0)

    async def _ask_model(self, model: str, units: Sequence[int]) -> None:
        if not units:
            return
        plan, store = self.plan, self._store
        self.meter.begin(model)
        asker = await self._asker(model)
        try:
            for unit in units:
                if unit not in store.units:
                    deal = unit - len(plan.games)
                    positions = await asyncio.to_thread(dealt, plan.villages, plan.seed, deal, plan.languages)
                    store.set_unit(self.writer, self.library, unit, positions)
                for number, saved in enumerate(store.units[unit]):
                    if (model, unit, number) not in store.answers:
                        given = await asker.ask(saved.position(self.library))
                        store.set_answers(self.writer, model, unit, number, given)
                self.meter.advance()
        finally:
            asker.leave()

    async def _asker(self, model: str) -> ProbeAsker:
        before = self._store.models.get(model)
        backend, used = await self.load(self.plan.entries(self._store.models)[model], seats=1)
        if before is None:
            self._store.set_model(self.writer, model, used)
        elif (before.revision, before.quantization) != (used.revision, used.quantization):
            raise WolfdeskError("bench.model_changed", name=model)
        return ProbeAsker(used, backend, self.plan.generate)
