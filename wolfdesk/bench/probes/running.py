"""Runs probes with one model in memory at a time, and saves the answers to each position."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import ClassVar, Protocol

from wolfdesk.bench.probes.answers import ProbeAnswers
from wolfdesk.bench.probes.asker import ProbeAsker
from wolfdesk.bench.probes.plan import ProbePlan, opened, plan_for
from wolfdesk.bench.probes.positions import Position, dealt, recorded
from wolfdesk.bench.probes.store import ProbeStore, answers_key
from wolfdesk.bench.running import KindRunner
from wolfdesk.bench.runs import Run
from wolfdesk.bench.side import Side
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.randomness import derive
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Backend
from wolfdesk.library.store import Library

TRIAL_UNITS = 3
"""In a run of several passes, the units of the first."""


class Asker(Protocol):
    async def ask(self, position: Position) -> ProbeAnswers: ...

    def leave(self) -> None: ...


class ProbeRunner(KindRunner[ProbePlan]):
    """A step of progress is one model's work on one unit, which is a deal or a game."""

    plan_type: ClassVar[type[ProbePlan]] = ProbePlan
    store_type: ClassVar[type[ProbeStore]] = ProbeStore
    plan_for = staticmethod(plan_for)

    @classmethod
    def recorded_models(cls, run: Run) -> dict[str, ModelUsed]:
        return cls.store_type.of(run).models

    def unmatched(self) -> set[str]:
        answers = self.store_type.of(self.run).answers
        return {
            answers_key(model, unit, number)
            for model, unit, number in answers
            if any((other, unit, number) not in answers for other in self.plan.entrants)
        }

    async def work(self) -> None:
        plan, self._in_memory = self.plan, ""
        self._store = self.store_type.of(self.run)
        self.meter.start(self._steps_done(), self._store.seconds)
        await self._copy_games()
        begun = max((unit + 1 for _, unit, _ in self._store.answers), default=0)
        units = min(plan.units, max(begun, TRIAL_UNITS)) if self._in_passes else plan.units
        self.meter.total = None if plan.hours else plan.units * self._steps_a_unit
        while True:
            await self._do(units)
            if (fitting := self._units_in_time(units)) == units:
                break
            self.meter.total = fitting * self._steps_a_unit
            # An estimate from few units is rough, so grow at most fivefold and then estimate again.
            units = min(fitting, 5 * units)

    @property
    def _in_passes(self) -> bool:
        """Whether the models take several turns, which costs loading each again."""
        return bool(self.plan.hours)

    @property
    def _steps_a_unit(self) -> int:
        return len(self.plan.entrants)

    def _steps_done(self) -> int:
        return sum(
            self._store.is_done(name, unit) for name in self.plan.entrants for unit in self._store.units
        )

    def _units_in_time(self, done: int) -> int:
        """How many units every model can have done within the hours, at the pace so far."""
        if not self.plan.hours:
            return self.plan.units
        return min(self.plan.units, max(done, self.meter.fitting(done, self.plan.hours)))

    async def _copy_games(self) -> None:
        """Copies the user's games at the start, so that they may be deleted while the run goes on."""
        for unit, game in enumerate(self.plan.games):
            if unit not in self._store.units:
                with Library() as own:
                    positions = self._recorded(opened(own, game), derive(self.plan.seed, "game", game))
                self._store.set_unit(self.writer, self.library, unit, positions)
                await asyncio.sleep(0)

    def _recorded(self, record: View, seed: int) -> Iterable[Position]:
        return recorded(record, seed)

    def _dealt(self, deal: int) -> list[Position]:
        return dealt(self.plan.villages, self.plan.seed, deal, self.plan.languages)

    async def _do(self, units: int) -> None:
        """Has everyone finish the first `units` units."""
        for name in self._loaded_first(self.plan.entrants):
            if left := [unit for unit in range(units) if not self._store.is_done(name, unit)]:
                self.meter.begin(name)
                await self._ask(name, await self._asker(name), left)

    def _loaded_first(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: name != self._in_memory)

    async def _ask(self, name: str, asker: Asker, units: Sequence[int]) -> None:
        try:
            for unit in units:
                if unit not in self._store.units:
                    positions = await asyncio.to_thread(self._dealt, unit - len(self.plan.games))
                    self._store.set_unit(self.writer, self.library, unit, positions)
                await self._do_unit(name, asker, unit)
                self.meter.advance()
        finally:
            asker.leave()

    async def _do_unit(self, name: str, asker: Asker, unit: int) -> None:
        for number, saved in enumerate(self._store.units[unit]):
            if (name, unit, number) not in self._store.answers:
                given = await self._answers(asker, saved.position(self.library))
                self._store.set_answers(self.writer, name, unit, number, given)

    async def _answers(self, asker: Asker, position: Position) -> ProbeAnswers:
        return await asker.ask(position)

    async def _asker(self, name: str) -> Asker:
        backend, used = await self._load(name)
        return ProbeAsker(Side(self.plan.entrants[name], used), backend, self.plan.generate)

    async def _load(self, name: str) -> tuple[Backend, ModelUsed]:
        before = self._store.models.get(name)
        backend, used = await self.load(self.plan.entries(self._store.models)[name], seats=1)
        if before is None:
            self._store.set_model(self.writer, name, used)
        elif (before.revision, before.quantization) != (used.revision, used.quantization):
            raise WolfdeskError("bench.model_changed", name=name)
        self._in_memory = name
        return backend, used
