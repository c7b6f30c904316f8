"""A speed run: records a game, chooses seats, and times them through Wolfdesk and each baseline."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING

from wolfdesk.bench.plan import own_entry
from wolfdesk.bench.running import KindRunner
from wolfdesk.bench.runs import Run
from wolfdesk.bench.speed.plan import WOLFDESK, SpeedPlan, plan_for
from wolfdesk.bench.speed.recording import Step, calls_of, record
from wolfdesk.bench.speed.replay import ReplayTiming, replay
from wolfdesk.bench.speed.results import GAME, TIMED, RecordedGame, SpeedResults, Timed
from wolfdesk.bench.speed.token_counts import Count, by_seat, count, only, samples
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Generation, Prompt, Usage
from wolfdesk.inference.pool import LocalBackend

if TYPE_CHECKING:
    from wolfdesk.bench.speed.server_baseline import ServerBaseline

_TRIAL_TOKENS = 8
_MID_GAME_SLOWDOWN = 1.3
"""About how much slower a token is in mid-game than in the trial, which reads only the rules."""


class SpeedRunner(KindRunner[SpeedPlan]):
    """A step of progress is a seat's turn. A replay that was stopped halfway begins again."""

    plan_type = SpeedPlan
    plan_for = staticmethod(plan_for)

    @classmethod
    def recorded_models(cls, run: Run) -> dict[str, ModelUsed]:
        game = SpeedResults.of(run).game
        return {WOLFDESK: game.model} if game else {}

    async def work(self) -> None:
        plan, results = self.plan, SpeedResults.of(self.run)
        game, timed = results.game, results.timed
        self.meter.begin(plan.model.name)
        entry = plan.entries(self.recorded_models(self.run))[WOLFDESK]
        backend, used = await self.load(entry, plan.header.village.size)
        assert isinstance(backend, LocalBackend)
        if game and game.model != used:
            raise WolfdeskError("bench.model_changed", name=entry.name)
        steps = await record(plan.header, used, plan.assist, backend)
        whole = await asyncio.to_thread(count, steps, backend)
        if game and game.whole != whole:
            # Timings of other prompts, as before an upgrade, cannot be compared with new ones.
            self.writer.supersede({GAME, *(TIMED + name for name in timed)})
            game, timed = None, {}
        # Connect now, so that a server that is down is found before any time is spent.
        servers = {name: await _connect(plan, name, backend) for name in plan.servers if name not in timed}
        trial = await _warm_up(steps, backend)
        if game is None:
            seats = await asyncio.to_thread(_seats, plan, steps, backend, trial)
            game = RecordedGame(
                model=used, whole=whole, seats=seats, sample=count(only(steps, seats), backend)
            )
            self.writer.append(GAME, game.model_dump(mode="json"))
        turns = sum(map(len, only(steps, game.seats)))
        self.meter.total = turns * len(plan.names)
        self.meter.start(turns * len(timed))
        for name in (name for name in plan.names if name not in timed):
            self.meter.begin(name)
            replayed = steps if name == WOLFDESK else _with_lengths_of(steps, timed[WOLFDESK])
            if name in servers:
                timed[name] = await self._time_server(replayed, game, servers[name])
            else:
                timed[name] = await self._time_local(replayed, game, backend, cached=name == WOLFDESK)
            self.writer.append(TIMED + name, timed[name].model_dump(mode="json"))

    async def _time_local(
        self, steps: Sequence[Step], game: RecordedGame, backend: LocalBackend, *, cached: bool
    ) -> Timed:
        """Times MLX after resetting the cache and peak memory. Without `cached`, it uses plain mlx-lm."""
        await self.pool.forget()
        await self.pool.peak_memory()
        if cached:
            timing = await _replay_cached(steps, game.seats, backend, self.meter.advance)
        else:
            timing = await replay(steps, game.seats, backend.generate_plainly, self.meter.advance)
        known = {
            "peak_memory": await self.pool.peak_memory(),
            "reading": timing.usage.seconds - timing.usage.writing,
            "writing": timing.usage.writing,
            "lengths": timing.lengths if cached else {},
        }
        return _timed(timing, game.model.quantization).model_copy(update=known)

    async def _time_server(
        self, steps: Sequence[Step], game: RecordedGame, server: "ServerBaseline"
    ) -> Timed:
        # Connect again, since a server may have unloaded its model while the others ran.
        await server.reach()
        timing = await replay(steps, game.seats, server.generate, self.meter.advance, crowded=True)
        timed = _timed(timing, server.quantization)
        return timed if server.tells_cached else timed.model_copy(update={"evaluated": None})


async def _connect(plan: SpeedPlan, name: str, backend: LocalBackend) -> "ServerBaseline":
    from wolfdesk.bench.speed.server_baseline import ServerBaseline

    server = await asyncio.to_thread(ServerBaseline, own_entry(plan.servers[name]), backend.chat.stops)
    await server.reach()
    return server


async def _warm_up(steps: Sequence[Step], backend: LocalBackend) -> Usage:
    """Warms up plain mlx-lm and Wolfdesk's engine. Returns a trial's usage, for estimating token rates."""
    call = calls_of(steps)[0]
    rules = Prompt("", "", call.prompt.shared, "speed/trial")
    trial = Generation(rules, call.sampling, 0, _TRIAL_TOKENS, endless=True)
    await backend.generate_plainly(replace(trial, prompt=replace(rules, cue="Hello"), max_tokens=2))
    return (await backend.generate(trial)).usage


def _seats(plan: SpeedPlan, steps: Sequence[Step], backend: LocalBackend, trial: Usage) -> tuple[Seat, ...]:
    """The seats to time: as many as fit in the hours, and at least one. Servers count as uncached.

    With fewer seats, fewer votes are batched together, which understates Wolfdesk's lead.
    """
    choices = list(samples(by_seat(steps, backend)))
    if plan.seats:
        return choices[: plan.seats][-1][0]
    read, write = (trial.seconds - trial.writing) / trial.evaluated, trial.writing / trial.generated

    def seconds(part: Count) -> float:
        tokens = part.evaluated + part.prompt * (len(plan.names) - 1)
        return _MID_GAME_SLOWDOWN * (read * tokens + write * part.generated * len(plan.names))

    return max(
        (seats for seats, part in choices if seconds(part) <= plan.hours * 3600),
        key=len,
        default=choices[0][0],
    )


def _with_lengths_of(steps: Sequence[Step], first: Timed) -> list[Step]:
    """The steps limited to Wolfdesk's reply lengths, since a reply with a schema may end early."""

    def alike(call: Generation) -> Generation:
        return replace(call, max_tokens=first.lengths.get(call.seed, call.max_tokens))

    return [tuple(replace(turn, calls=tuple(map(alike, turn.calls))) for turn in step) for step in steps]


async def _replay_cached(
    steps: Sequence[Step], seats: Sequence[Seat], backend: LocalBackend, on_turn: Callable[[], None]
) -> ReplayTiming:
    owners = [{call.prompt.owner for call in calls_of([step])} for step in steps]
    everyone = set[str]().union(*owners)

    def foresee(now: int) -> None:
        """Tells the cache when each seat is next needed, and frees finished seats, as `Table` does."""
        for owner in everyone:
            wait = next((wait for wait, asking in enumerate(owners[now:]) if owner in asking), None)
            backend.release(owner) if wait is None else backend.expect(owner, wait)

    try:
        return await replay(steps, seats, backend.generate, on_turn, before=foresee)
    finally:
        foresee(len(steps))


def _timed(timing: ReplayTiming, quantization: str) -> Timed:
    return Timed(
        seconds=timing.seconds,
        prompt=timing.usage.prompt,
        evaluated=timing.usage.evaluated,
        generated=timing.usage.generated,
        first_word=median(timing.waits) if timing.waits else None,
        quantization=quantization,
    )
