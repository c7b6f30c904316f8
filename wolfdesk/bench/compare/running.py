"""Runs a comparison: each contestant in turn, and then each listener, with one model in memory at a time."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from wolfdesk.bench.compare.askers import BotAsker, ModelAsker, forfeited
from wolfdesk.bench.compare.listener import Listener
from wolfdesk.bench.compare.plan import ComparePlan, plan_for
from wolfdesk.bench.compare.positions import as_vote, talked
from wolfdesk.bench.compare.store import GAME_EVERY, CompareLine, CompareStore
from wolfdesk.bench.probes.answers import ProbeAnswers
from wolfdesk.bench.probes.bot_games import drawn_cast
from wolfdesk.bench.probes.positions import Position, Task
from wolfdesk.bench.probes.running import TRIAL_UNITS, Asker, ProbeRunner
from wolfdesk.bench.probes.store import answers_key
from wolfdesk.bench.side import LOGIC, Side
from wolfdesk.bench.tournament.dispatch import STREAK
from wolfdesk.bench.tournament.failure import WordedFailure, in_both_languages
from wolfdesk.bench.tournament.job import GameJob, play
from wolfdesk.bench.tournament.results import GameResult
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.randomness import derive
from wolfdesk.game.view import Header, View
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.pool import LocalBackend
from wolfdesk.players.guard import LineCheck

_GREETING = Generation(Prompt("", "", "Hello.", "greeting"), Sampling(), 0, 1)


class CompareRunner(ProbeRunner):
    """A step of progress is one contestant's or one listener's work on one unit."""

    plan_type, store_type = ComparePlan, CompareStore
    plan_for = staticmethod(plan_for)  # type: ignore[assignment]
    plan: ComparePlan
    _store: CompareStore

    def unmatched(self) -> set[str]:
        games = CompareStore.of(self.run).games
        lone = (key for key in games if any((other, key[1]) not in games for other in self.plan.entrants))
        lines = (CompareLine(name=name, unit=unit, game=games[name, unit]) for name, unit in lone)
        return super().unmatched() | {line.key for line in lines}

    async def work(self) -> None:
        saved = CompareStore.of(self.run)
        # Units are heard in order, so those before a listener's last are done.
        self._listened = dict.fromkeys(self.plan.listeners, 0) | {name: unit for name, unit, _ in saved.heard}
        self.meter.announce(saved.forecast)
        await super().work()

    @property
    def _in_passes(self) -> bool:
        """Always, so that a broken model is found early and a stopped run has something to compare."""
        return True

    @property
    def _steps_a_unit(self) -> int:
        return len(self.plan.entrants) + len(self.plan.listeners)

    def _steps_done(self) -> int:
        return super()._steps_done() + sum(self._listened.values())

    def _recorded(self, record: View, seed: int) -> Iterable[Position]:
        return [vote for position in super()._recorded(record, seed) for vote in as_vote(position)]

    def _dealt(self, deal: int) -> list[Position]:
        """With no listener, only the first deals have speeches, for the report to show side by side."""
        plan, speaks = self.plan, deal < TRIAL_UNITS or self._store.following
        seed = derive(plan.seed, "talk", deal)
        positions = talked(plan.villages[deal % len(plan.villages)], plan.language, seed)
        return [*super()._dealt(deal), *(each for each in positions if speaks or each.task is Task.VOTE)]

    async def _do(self, units: int) -> None:
        await super()._do(units)
        for name in self._loaded_first(self.plan.listeners):
            await self._listen(name, units)
        if units <= TRIAL_UNITS:
            self.meter.announce(self._store.forecast)

    async def _asker(self, name: str) -> Asker:
        entrant, self._streak, self._saved_before = self.plan.entrants[name], 0, len(self._store.answers)
        if entrant.bot:
            return BotAsker(name, entrant.bot)
        backend, used = await self._load(name)
        if isinstance(backend, LocalBackend):
            await self.pool.peak_memory()  # Discards the peak of the model before.
        check = LineCheck(backend, self.plan.language)
        return ModelAsker(Side(entrant, used), backend, check, self.plan.generate)

    async def _answers(self, asker: Asker, position: Position) -> ProbeAnswers:
        """A position that fails twice is lost. Leaving it out would reward failing at the hard ones."""
        await asyncio.sleep(0)  # A bot never waits, and the run must be able to stop.
        for _ in range(2):
            try:
                given = await asker.ask(position)
            except WolfdeskError as error:
                failure = in_both_languages(error)
            else:
                self._streak = 0
                local = isinstance(asker, ModelAsker) and isinstance(asker.backend, LocalBackend)
                return replace(given, memory=await self.pool.peak_memory()) if local else given
        await self._check_alive(asker, failure)
        return forfeited(position, failure)

    async def _check_alive(self, asker: Asker, failure: tuple[str, str]) -> None:
        """Raises if the model cannot answer at all, or keeps failing, so that an outage is not its loss."""
        if isinstance(asker, ModelAsker):
            try:
                await asker.backend.generate(_GREETING)
            finally:
                asker.backend.release(_GREETING.prompt.owner)
        self._streak += 1
        if self._streak >= STREAK:
            answers = self._store.answers
            # Speeches that a listener has heard are settled, so only this turn's failures are set aside.
            lost = takewhile(lambda key: answers[key].failure, list(answers)[self._saved_before :][::-1])
            self.writer.supersede({answers_key(*key) for key in lost})
            raise WolfdeskError("bench.positions_failed", count=STREAK, failure=WordedFailure(*failure))

    async def _do_unit(self, name: str, asker: Asker, unit: int) -> None:
        await super()._do_unit(name, asker, unit)
        if not self._store.lacks_game(name, unit):
            return
        plan, side = self.plan, Side(self.plan.entrants[name], self._store.models.get(name))
        village = plan.villages[unit // GAME_EVERY % len(plan.villages)]
        header = Header(village, plan.language, drawn_cast(village.size, plan.language, plan.seed), None)
        job = GameJob(header, plan.seed, unit, (0, 1), side, LOGIC, mixed=True)
        played = await play(
            job, {side.model: asker.backend} if side.model and isinstance(asker, ModelAsker) else {}
        )
        if played.failure:
            await self._check_alive(asker, (played.failure, played.failure_ja))
        result = GameResult.of(job, played, self.library.create(played.record) if played.record else None)
        self._store.add(self.writer, CompareLine(name=name, unit=unit, game=result))

    async def _listen(self, name: str, units: int) -> None:
        store, listener = self._store, None
        try:
            if name not in store.cases:
                self.meter.begin(name)
                listener = Listener((await self._load(name))[0])
                passed = await listener.cases_passed(self.plan.language)
                store.add(self.writer, CompareLine(name=name, cases=passed))
            for unit in range(self._listened[name], units):
                if name in store.following and (numbers := store.unheard(name, unit)):
                    self.meter.begin(name)
                    listener = listener or Listener((await self._load(name))[0])
                    await self._hear(name, listener, unit, numbers)
                self._listened[name] += 1
                self.meter.advance()
        finally:
            if listener:
                listener.leave()

    async def _hear(self, name: str, listener: Listener, unit: int, numbers: Sequence[int]) -> None:
        store = self._store
        for number in numbers:
            speeches = {each: store.answers[each, unit, number].speech for each in self.plan.entrants}
            heard = await listener.hear(store.units[unit][number].position(self.library), speeches)
            store.add(self.writer, CompareLine(name=name, unit=unit, number=number, heard=heard))
