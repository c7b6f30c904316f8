"""Plays what is left of a tournament, and saves each game as it ends."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wolfdesk.bench.settings.tournament import MOST_DEALS
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament.dispatch import GamesRunner, play_all
from wolfdesk.bench.tournament.job import key_of
from wolfdesk.bench.tournament.model_groups import ModelGroup, model_groups, size_of
from wolfdesk.bench.tournament.plan import TournamentPlan, plan_for
from wolfdesk.bench.tournament.results import DealsPlanned, Standings, rows
from wolfdesk.errors import WolfdeskError


class TournamentRunner(GamesRunner[TournamentPlan]):
    """Games that failed in an earlier session are tried again, a forfeited one from where it stopped."""

    plan_type = TournamentPlan
    plan_for = staticmethod(plan_for)

    def unmatched(self) -> set[str]:
        plan = self.plan
        with_models = [pair for pair in plan.matchups if any(plan.entrants[place].model for place in pair)]
        deals = range(Standings(plan, rows(self.run)).deals)
        games = ([key_of(deal, pair) for pair in with_models] for deal in deals)
        again = {key for keys in games if not all(each in self.writer for each in keys) for key in keys}
        failed = (key for key, result in self.run.results() if result.get("forfeit") is not None)
        return again | {*failed}

    async def work(self) -> None:
        plan, saved = self.plan, Standings(self.plan, rows(self.run))
        self.prepare(saved)
        self.meter.start(saved.games, saved.clock)
        self.meter.total = None if plan.hours else len(plan.matchups) * (plan.deals or 0)
        self.meter.begin(plan.title)
        groups, first, planned = await self._groups(), 0, saved.planned
        while True:
            if planned:
                for group in groups:
                    await self._play(group, range(first, planned))
                # Start the next batch with the models that are already loaded.
                groups.reverse()
            first, planned = planned, self._deals_after(planned)
            if planned <= first:
                break
            self.writer.append(f"stretch/{planned}", DealsPlanned(deals=planned).model_dump())

    def _deals_after(self, done: int) -> int:
        """The total number of deals that will have been played after the next batch.

        The time limit only sets the number of deals. Each is finished, so slow games are not left out.
        """
        plan, games = self.plan, len(self.plan.matchups)
        most = plan.deals or MOST_DEALS
        if not plan.hours:
            return most
        if not done:
            return min(most, math.ceil(self.executor.width / games))
        fitting = max(0, min(most, self.meter.fitting(done, plan.hours)) - done)
        self.meter.total = (done + fitting) * games
        # An estimate from few deals is rough, so commit to only part of the rest and then estimate again.
        return done + min(4 * done, math.ceil(0.8 * fitting))

    async def _groups(self) -> list[ModelGroup]:
        """One group if all the models fit in memory together, and otherwise one for each pair."""
        if not self.models and any(entrant.model for entrant in self.plan.entrants):
            await self._check_models()
        entries = self.plan.entries(self.models)
        weights = {place: entry.model for place, entry in entries.items() if not entry.on_server}
        # A problem other than memory is raised again when the group that it concerns is loaded.
        with suppress(WolfdeskError):
            await self._load(list(entries))
            return [ModelGroup(self.plan.matchups)]
        sizes = {name: size_of(entries[place]) for place, name in weights.items()}
        return model_groups(self.plan.matchups, weights, sizes)

    async def _check_models(self) -> None:
        """Loads every model before any game, to find a broken one early and to choose a common context."""
        entries, seats = self.plan.entries({}), self.plan.seats
        distinct = sorted(dict.fromkeys(entries.values()), key=size_of)
        try:
            found = await self.executor.load(distinct, seats)
        except WolfdeskError:
            found = [(await self.executor.load([entry], seats))[0] for entry in distinct]
        budget = min(filter(None, (self.plan.context, *(model.context for model in found))))
        self.record_models({p: replace(found[distinct.index(e)], context=budget) for p, e in entries.items()})

    async def _load(self, places: Sequence[int]) -> None:
        entries = {p: entry for p, entry in self.plan.entries(self.models).items() if p in places}
        distinct = list(dict.fromkeys(entries.values()))
        found = await self.executor.load(distinct, self.plan.seats)
        for place, entry in entries.items():
            self.unchanged(place, found[distinct.index(entry)])

    async def _play(self, group: ModelGroup, deals: range) -> None:
        each = [Side(entrant, self.models.get(place)) for place, entrant in enumerate(self.plan.entrants)]
        sides = {(one, other): (each[one], each[other]) for one, other in group.matchups}
        if any(self.jobs(deals, sides)):
            self.meter.begin(", ".join(self.plan.names[place] for place in group.entrants))
            await self._load(group.entrants)
            await play_all(self.executor, self.jobs(deals, sides), self.save)
