"""Does what is left of a tuning run: the games to learn from, then each revision and its test."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, takewhile

from wolfdesk.bench.progress import OnProgress, ProgressMeter
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.bench.tournament.dispatch import discard_after, play_all, record
from wolfdesk.bench.tournament.executor import Executor, LocalExecutor
from wolfdesk.bench.tournament.job import GameJob, Played, Side, key_of
from wolfdesk.bench.tournament.model_groups import entries_of
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tournament.results import ModelsUsed
from wolfdesk.bench.tournament.running import STREAK
from wolfdesk.bench.tournament.settings import MOST_DEALS
from wolfdesk.bench.tune.output_folder import shelve
from wolfdesk.bench.tune.plan import PLAYER, REVISER, TunePlan, plan_of
from wolfdesk.bench.tune.results import Attempt, AttemptEnded, TuneResults, fewest_deals, judge, leads_of
from wolfdesk.bench.tune.reviser import Reviser, losers
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.randomness import derive, draw
from wolfdesk.inference.backend import Backend
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby.seating import model_used
from wolfdesk.paths import home

STUDY_SHARE = 0.2
"""Of a run that is sized by hours, the most that goes on games to learn from."""
TRIES = 2
"""Of a game that fails, in one sitting."""


async def downloads(run: Run, pool: ModelPool, places: Iterable[int] = (PLAYER, REVISER)) -> list[Download]:
    """With a cluster, only the reviser is needed here."""
    if run.status == "finished":
        return []
    plan = plan_of(run)
    entries = entries_of(plan.games, TuneResults(run, plan).models)
    distinct = {entries[place].model: entries[place] for place in places}
    return [download for entry in distinct.values() if (download := await pool.missing(entry))]


async def resume(
    run: Run, pool: ModelPool, on_progress: OnProgress | None = None, executor: Executor | None = None
) -> None:
    """A step of progress is a game. The total counts every attempt, though the first to pass ends the run."""
    if run.status == "finished":
        return
    plan = plan_of(run)
    with awake(), run.writing() as ledger, Library(run.library) as library:
        await asyncio.to_thread(ledger.check_folders, entries_of(plan.games, {}).values())
        executor = executor or LocalExecutor(pool, plan.games.parallel)
        await _TuneRunner(run, plan, ledger, library, pool, executor, on_progress).work()


class _TuneRunner:
    def __init__(
        self,
        run: Run,
        plan: TunePlan,
        ledger: ResultWriter,
        library: Library,
        pool: ModelPool,
        executor: Executor,
        listener: OnProgress | None,
    ) -> None:
        self._run, self._plan, self._ledger, self._library = run, plan, ledger, library
        self._pool, self._executor = pool, executor
        saved = self._saved()
        self._models, self._streak = saved.models, 0
        self._meter = ProgressMeter(listener, None, saved.standings.games, earlier=saved.clock)
        discard_after(library, max((result.get("game", 0) for _, result in run.results()), default=0))

    async def work(self) -> None:
        plan, saved = self._plan, self._saved()
        if not plan.games.hours:
            self._meter.total = plan.study + 2 * plan.attempts * (plan.games.deals or 0)
        self._meter.begin(plan.player.name)
        if not self._models:
            await self._weigh_in()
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
        self._meter.total = self._meter.done
        self._meter.begin("")
        self._ledger.finish()

    def _saved(self) -> TuneResults:
        return TuneResults(self._run, self._plan)

    async def _weigh_in(self) -> None:
        """Loads both models before any game, so that a broken reviser is not found out hours later."""
        games = self._plan.games
        _, reviser = await self._reviser()
        player = await self._player()
        player = replace(player, context=min(player.context, games.context or player.context))
        self._models = {PLAYER: player, REVISER: reviser}
        self._ledger.append("models", ModelsUsed(models=self._models).model_dump(mode="json"))

    async def _player(self) -> ModelUsed:
        games = self._plan.games
        (used,) = await self._executor.load(
            [entries_of(games, self._models)[PLAYER]], games.header.village.size
        )
        return self._unchanged(PLAYER, used)

    async def _reviser(self) -> tuple[Backend, ModelUsed]:
        entry = entries_of(self._plan.games, self._models)[REVISER]
        (loaded,) = await self._pool.load([entry], 1)
        return loaded.backend, self._unchanged(REVISER, model_used(entry, loaded))

    def _unchanged(self, place: int, used: ModelUsed) -> ModelUsed:
        if used != self._models.get(place, used):
            raise WolfdeskError(
                f"{used.name} has changed since this run began. Put it back, or start a new run."
            )
        return used

    async def _study(self) -> None:
        plan, hours = self._plan, self._plan.games.hours

        def in_time(deal: int) -> bool:
            return not hours or deal < 2 or self._meter.spent < STUDY_SHARE * hours * 3600

        side = Side(plan.player, self._models[PLAYER])
        for _ in range(TRIES):
            await self._play(
                self._jobs(takewhile(in_time, range(plan.study)), {(PLAYER, PLAYER): (side, side)})
            )
        if not (saved := self._saved()).studied:
            raise WolfdeskError(f"Every game failed. The last: {saved.standings.failures[-1].failure}")

    async def _revise(self, number: int, saved: TuneResults) -> Attempt | None:
        """None if time is up, or no game was lost by a role whose playbook may be revised."""
        plan, games = self._plan, self._plan.games
        lost = self._lost(saved)
        late = games.hours and self._size(number, saved) < min(
            fewest_deals(plan.attempts), games.deals or MOST_DEALS
        )
        if not lost or (number > 1 and late):
            return None
        role = list(lost)[(number - 1) % len(lost)]
        self._meter.begin(games.names[REVISER])
        reviser = Reviser(*await self._reviser(), games.header, role, plan.player.playbooks[plan.file(role)])
        order = draw(games.seed, "lessons", number).sample(lost[role], len(lost[role]))
        proposal = await reviser.propose(
            ((game, self._library.load(game)) for game in order),
            [each.revision for each in saved.attempts if each.role == role and each.revision],
            derive(games.seed, "revision", number),
        )
        attempt = Attempt(
            number=number,
            role=role,
            first=saved.attempts[-1].deals.stop if saved.attempts else plan.study,
            count=self._size(number, saved) if proposal.revision else 0,
            clock=round(self._meter.spent, 3),
            **vars(proposal),
        )
        self._ledger.append(f"attempt/{number}", attempt.model_dump(mode="json"))
        return attempt

    def _lost(self, saved: TuneResults) -> dict[str, list[GameId]]:
        """By role, in the user's order or with the most losses first."""
        lost: dict[str, list[GameId]] = {role: [] for role in self._plan.roles}
        for game in filter(None, (result.game for result in saved.studied)):
            played = self._library.load(game)
            for role in (role for role in lost if losers(played, role)):
                lost[role].append(game)
        order = lost if self._plan.chosen else sorted(lost, key=lambda role: -len(lost[role]))
        return {role: lost[role] for role in order if lost[role]}

    def _size(self, number: int, saved: TuneResults) -> int:
        """The deals for a test: an even share of the time left, unless that is too few to show anything."""
        plan, games = self._plan, self._plan.games
        if not games.hours:
            return max(games.deals or 0, 1)
        played = saved.standings.games
        fitting = max(0, self._meter.fitting(played, games.hours) - played) // 2
        share = max(fitting // (plan.attempts - number + 1), min(fitting, fewest_deals(plan.attempts)), 1)
        return min(share, games.deals or MOST_DEALS)

    async def _test(self, attempt: Attempt) -> None:
        plan, number, folder = self._plan, attempt.number, None
        self._meter.total = (
            self._meter.done
            + sum(key_of(deal, each) not in self._ledger for deal in attempt.deals for each in _pair(number))
            + 2 * (plan.attempts - number) * (attempt.count or plan.games.deals or 0)
        )
        if attempt.revision:
            texts = plan.player.playbooks | {plan.file(attempt.role): attempt.revision.text}
            revised = plan.player.model_copy(
                update={"name": f"{plan.player.name} r{number}", "playbooks": texts}
            )
            new, old = (Side(each, self._models[PLAYER]) for each in (revised, plan.player))
            sides = dict(zip(_pair(number), ((new, old), (old, new)), strict=True))
            self._meter.begin(f"{plan.player.name}, {revised.name}")
            for _ in range(TRIES):
                await self._play(self._jobs(attempt.deals, sides))
            if judge(leads_of(attempt, self._saved().standings), plan.attempts).better:
                wanted = plan.into or home().absolute() / "playbooks" / f"tuned-{self._run.id}"
                folder = shelve(wanted, plan.games.header.language, texts)
        self._ledger.append(
            f"closed/{number}", AttemptEnded(number=number, folder=folder).model_dump(mode="json")
        )

    def _jobs(self, deals: Iterable[int], sides: dict[Pair, tuple[Side, Side]]) -> Iterator[GameJob]:
        games = self._plan.games
        for deal in deals:
            for matchup, both in sides.items():
                if key_of(deal, matchup) not in self._ledger:
                    yield GameJob(games.header, games.seed, deal, matchup, *both)

    async def _play(self, jobs: Iterator[GameJob]) -> None:
        if (first := next(jobs, None)) is None:
            return
        await self._player()
        await play_all(self._executor, chain([first], jobs), self._save)

    def _save(self, job: GameJob, played: Played) -> None:
        tried = record(self._ledger, self._library, job, played, self._meter.spent)
        self._meter.advance(int(not played.failure))
        # A game that fails every time must not keep a resumed run from the games after it.
        self._streak = self._streak + (not tried) if played.failure else 0
        if self._streak >= STREAK:
            raise WolfdeskError(f"{STREAK} games in a row failed. The last: {played.failure}")


def _pair(number: int) -> tuple[Pair, Pair]:
    return (number, PLAYER), (PLAYER, number)
