"""Runs or resumes tuning: plays the games to learn from, then makes and tests each revision."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile

from wolfdesk.bench.settings.tournament import MOST_DEALS
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament.dispatch import GamesRunner, play_all
from wolfdesk.bench.tournament.job import GameJob, Played, key_of
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tune.output_folder import write_playbooks
from wolfdesk.bench.tune.plan import PLAYER, REVISER, TunePlan, plan_for
from wolfdesk.bench.tune.results import Attempt, AttemptEnded, TuneResults
from wolfdesk.bench.tune.reviser import Reviser, losers
from wolfdesk.bench.tune.verdict import fewest_deals, judge, leads_of
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.randomness import derive, draw
from wolfdesk.inference.backend import Backend
from wolfdesk.library.store import GameId
from wolfdesk.paths import home

STUDY_SHARE = 0.2
"""The largest share of a run's hours that goes on games to learn from."""
TRIES = 2
"""How many times a failing game is tried in one session."""


class TuneRunner(GamesRunner[TunePlan]):
    """The progress total includes every attempt, although the first that passes ends the run."""

    plan_type = TunePlan
    plan_for = staticmethod(plan_for)
    kept_local = (REVISER,)

    async def work(self) -> None:
        plan, saved = self.plan, self._saved()
        self.prepare(saved.standings)
        self.meter.start(saved.standings.games, saved.clock)
        if not plan.games.hours:
            self.meter.total = plan.study + 2 * plan.attempts * (plan.games.deals or 0)
        self.meter.begin(plan.player.name)
        if not self.models:
            await self._check_models()
        if not saved.attempts:
            await self._study()
        for number in range(1, plan.attempts + 1):
            if (saved := self._saved()).folder:
                break
            if number not in saved.closed:
                begun = saved.attempts[number - 1 :]
                if not (attempt := begun[0] if begun else await self._revise(number, saved)):
                    break
                await self._test(attempt)

    def save(self, job: GameJob, played: Played) -> None:
        """Both sides are the same model, so a failure is never the original's loss."""
        super().save(job, replace(played, forfeit=None))

    def advance(self, *, failed: bool) -> None:
        """A failed game does not leave the run unfinished: it is tried again, then counts as a loss."""
        self.meter.advance(int(not failed))

    def _saved(self) -> TuneResults:
        return TuneResults(self.run, self.plan)

    async def _check_models(self) -> None:
        """Loads both models before any game, so that a broken reviser is not found out hours later."""
        _, reviser = await self._load_reviser()
        player = await self._load_player()
        player = replace(player, context=min(player.context, self.games.context or player.context))
        self.record_models({PLAYER: player, REVISER: reviser})

    async def _load_player(self) -> ModelUsed:
        entry = self.plan.entries(self.models)[PLAYER]
        (used,) = await self.executor.load([entry], self.games.header.village.size)
        return self.unchanged(PLAYER, used)

    async def _load_reviser(self) -> tuple[Backend, ModelUsed]:
        backend, used = await self.load(self.plan.entries(self.models)[REVISER], seats=1)
        return backend, self.unchanged(REVISER, used)

    async def _study(self) -> None:
        plan, hours = self.plan, self.games.hours

        def in_time(deal: int) -> bool:
            return not hours or deal < 2 or self.meter.spent < STUDY_SHARE * hours * 3600

        side = Side(plan.player, self.models[PLAYER])
        for _ in range(TRIES):
            await self._play(
                self.jobs(takewhile(in_time, range(plan.study)), {(PLAYER, PLAYER): (side, side)})
            )
        if not (saved := self._saved()).studied:
            raise WolfdeskError("tune.every_game_failed", failure=saved.standings.failures[-1].cause)

    async def _revise(self, number: int, saved: TuneResults) -> Attempt | None:
        """Makes and saves the next attempt. None if time is up, or none of the run's roles lost a game."""
        plan, games = self.plan, self.games
        lost = self._lost(saved)
        late = games.hours and self._size(number, saved) < min(
            fewest_deals(plan.attempts), games.deals or MOST_DEALS
        )
        if not lost or (number > 1 and late):
            return None
        role = list(lost)[(number - 1) % len(lost)]
        self.meter.begin(games.names[REVISER])
        reviser = Reviser(
            *await self._load_reviser(), games.header, role, plan.player.playbooks[plan.file(role)]
        )
        order = draw(games.seed, "lessons", number).sample(lost[role], len(lost[role]))
        proposal = await reviser.propose(
            ((game, self.library.load(game)) for game in order),
            [each.revision for each in saved.attempts if each.role == role and each.revision],
            derive(games.seed, "revision", number),
        )
        attempt = Attempt(
            number=number,
            role=role,
            first=saved.attempts[-1].deals.stop if saved.attempts else plan.study,
            count=self._size(number, saved) if proposal.revision else 0,
            clock=round(self.meter.spent, 3),
            **vars(proposal),
        )
        self.writer.append(f"attempt/{number}", attempt.model_dump(mode="json"))
        return attempt

    def _lost(self, saved: TuneResults) -> dict[str, list[GameId]]:
        """The lost games by role, in the user's order or with the most losses first."""
        lost: dict[str, list[GameId]] = {role: [] for role in self.plan.roles}
        for game in filter(None, (result.game for result in saved.studied)):
            played = self.library.load(game)
            for role in (role for role in lost if losers(played, role)):
                lost[role].append(game)
        order = lost if self.plan.chosen else sorted(lost, key=lambda role: -len(lost[role]))
        return {role: lost[role] for role in order if lost[role]}

    def _size(self, number: int, saved: TuneResults) -> int:
        """The number of deals for a test: an even share of the time left, but `fewest_deals` if they fit."""
        plan, games = self.plan, self.games
        if not games.hours:
            return max(games.deals or 0, 1)
        played = saved.standings.games
        fitting = max(0, self.meter.fitting(played, games.hours) - played) // 2
        share = max(fitting // (plan.attempts - number + 1), min(fitting, fewest_deals(plan.attempts)), 1)
        return min(share, games.deals or MOST_DEALS)

    async def _test(self, attempt: Attempt) -> None:
        plan, number, folder = self.plan, attempt.number, None
        self.meter.total = (
            self.meter.done
            + sum(key_of(deal, each) not in self.writer for deal in attempt.deals for each in _pair(number))
            + 2 * (plan.attempts - number) * (attempt.count or plan.games.deals or 0)
        )
        if attempt.revision:
            texts = plan.player.playbooks | {plan.file(attempt.role): attempt.revision.text}
            revised = plan.player.model_copy(
                update={"name": f"{plan.player.name} r{number}", "playbooks": texts}
            )
            new, old = (Side(each, self.models[PLAYER]) for each in (revised, plan.player))
            sides = dict(zip(_pair(number), ((new, old), (old, new)), strict=True))
            self.meter.begin(f"{plan.player.name}, {revised.name}")
            for _ in range(TRIES):
                await self._play(self.jobs(attempt.deals, sides))
            if judge(leads_of(attempt, self._saved().standings), plan.attempts).better:
                wanted = plan.into or home().absolute() / "playbooks" / f"tuned-{self.run.id}"
                folder = write_playbooks(wanted, plan.games.header.language, texts)
        self.writer.append(
            f"closed/{number}", AttemptEnded(number=number, folder=folder).model_dump(mode="json")
        )

    async def _play(self, jobs: Iterator[GameJob]) -> None:
        if (first := next(jobs, None)) is None:
            return
        await self._load_player()
        await play_all(self.executor, chain([first], jobs), self.save)


def _pair(number: int) -> tuple[Pair, Pair]:
    return (number, PLAYER), (PLAYER, number)
