"""Does a run of speed: records the game, chooses the seats to time, and replays them one way at a time."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING

from wolfdesk.bench.progress import OnProgress, ProgressMeter
from wolfdesk.bench.runs import Run
from wolfdesk.bench.speed.recording import Step, calls_of, record
from wolfdesk.bench.speed.replay import ReplayTiming, replay
from wolfdesk.bench.speed.results import GAME, TIMED, RecordedGame, SpeedResults, Timed
from wolfdesk.bench.speed.settings import UNCACHED, WOLFDESK, SpeedPlan, SpeedSettings, plan_of, planned
from wolfdesk.bench.speed.token_counts import Count, by_seat, count, only, samples
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language
from wolfdesk.inference.backend import Generation, Prompt, Usage
from wolfdesk.inference.pool import Download, LocalBackend, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.lobby.seating import model_used

if TYPE_CHECKING:
    from wolfdesk.bench.speed.server_baseline import ServerBaseline

_TRIAL_TOKENS = 8
_DEPTH = 1.3
"""About how much slower a token is in mid-game than in the trial, which reads only the rules."""


def begin(settings: SpeedSettings, own_language: Language | None = None) -> Run:
    """A run with nothing done yet, for `resume`."""
    plan = planned(settings, own_language)
    return Run.create("speed", ", ".join((plan.model.name, *plan.servers)), plan.model_dump(mode="json"))


async def downloads(run: Run, pool: ModelPool) -> list[Download]:
    download = run.status != "finished" and await pool.missing(plan_of(run).model)
    return [download] if download else []


async def resume(run: Run, pool: ModelPool, on_progress: OnProgress | None = None) -> None:
    """A step of progress is a seat's turn. A way of running that was stopped halfway begins again."""
    if run.status == "finished":
        return
    plan = plan_of(run)
    with awake(), run.writing() as ledger:
        results, meter = SpeedResults.of(run), ProgressMeter(on_progress, None)
        game, timed = results.game, results.timed
        meter.begin(plan.model.name)
        await asyncio.to_thread(ledger.check_folders, [plan.model])
        entry = plan.model.model_copy(
            update={"revision": game.model.revision, "resumed": True} if game else {}
        )
        (loaded,) = await pool.load([entry], plan.header.village.size)
        backend, used = loaded.backend, model_used(entry, loaded)
        assert isinstance(backend, LocalBackend)
        # Now, so that one that is down is found out before any time is spent.
        rivals = {name: await _reached(plan, name, backend) for name in plan.servers if name not in timed}
        steps = await record(plan.header, used, plan.assist, backend)
        whole, trial = await asyncio.to_thread(count, steps, backend), await _warm_up(steps, backend)
        if game is None:
            seats = await asyncio.to_thread(_seats, plan, steps, backend, trial)
            game = RecordedGame(
                model=used, whole=whole, seats=seats, sample=count(only(steps, seats), backend)
            )
            ledger.append(GAME, game.model_dump(mode="json"))
        elif (game.model, game.whole) != (used, whole):
            raise WolfdeskError(
                "The model or the prompts have changed since this run began. Start a new run."
            )
        turns = sum(map(len, only(steps, game.seats)))
        meter = ProgressMeter(on_progress, turns * len(plan.names), turns * len(timed))
        for name in (name for name in plan.names if name not in timed):
            meter.begin(name)
            if name == WOLFDESK:
                timed[name] = await _through_wolfdesk(steps, game, pool, backend, meter.advance)
            else:
                alike = _as_long_as(steps, timed[WOLFDESK])
                timed[name] = await (
                    _uncached(alike, game, pool, backend, meter.advance)
                    if name == UNCACHED
                    else _served(alike, game, rivals[name], meter.advance)
                )
            ledger.append(TIMED + name, timed[name].model_dump(mode="json"))
        ledger.finish()


async def _reached(plan: SpeedPlan, name: str, backend: LocalBackend) -> "ServerBaseline":
    from wolfdesk.bench.speed.server_baseline import ServerBaseline

    rival = await asyncio.to_thread(ServerBaseline, plan.server(name), backend.chat.stops)
    await rival.reach()
    return rival


async def _warm_up(steps: Sequence[Step], backend: LocalBackend) -> Usage:
    """Neither side is to pay for a first pass. What it takes gives the machine's rates."""
    call = calls_of(steps)[0]
    rules = Prompt("", "", call.prompt.shared, "speed/trial")
    trial = Generation(rules, call.sampling, 0, _TRIAL_TOKENS, endless=True)
    await backend.generate_plainly(replace(trial, prompt=replace(rules, cue="Hello"), max_tokens=2))
    return (await backend.generate(trial)).usage


def _seats(plan: SpeedPlan, steps: Sequence[Step], backend: LocalBackend, trial: Usage) -> tuple[Seat, ...]:
    """As many as fit in the hours, if no server is slower than having no cache, and at least one."""
    choices = list(samples(by_seat(steps, backend)))
    if plan.seats:
        return choices[: plan.seats][-1][0]
    read, write = (trial.seconds - trial.writing) / trial.evaluated, trial.writing / trial.generated

    def seconds(part: Count) -> float:
        tokens = part.evaluated + part.prompt * (len(plan.names) - 1)
        return _DEPTH * (read * tokens + write * part.generated * len(plan.names))

    return max(
        (seats for seats, part in choices if seconds(part) <= plan.hours * 3600),
        key=len,
        default=choices[0][0],
    )


def _as_long_as(steps: Sequence[Step], first: Timed) -> list[Step]:
    """A reply under a schema takes the tokens that it takes, so the others follow Wolfdesk's."""

    def alike(call: Generation) -> Generation:
        return replace(call, max_tokens=first.lengths.get(call.seed, call.max_tokens))

    return [tuple(replace(turn, calls=tuple(map(alike, turn.calls))) for turn in step) for step in steps]


async def _through_wolfdesk(
    steps: Sequence[Step],
    game: RecordedGame,
    pool: ModelPool,
    backend: LocalBackend,
    on_turn: Callable[[], None],
) -> Timed:
    owners = [{call.prompt.owner for call in calls_of([step])} for step in steps]
    everyone = set[str]().union(*owners)

    def foresee(now: int) -> None:
        """As the table does: it says who is needed when, and frees the dead."""
        for owner in everyone:
            wait = next((wait for wait, asking in enumerate(owners[now:]) if owner in asking), None)
            backend.release(owner) if wait is None else backend.expect(owner, wait)

    await pool.forget()
    await pool.peak_memory()
    try:
        timing = await replay(steps, game.seats, backend.generate, on_turn, before=foresee)
    finally:
        foresee(len(steps))
    return (await _local(timing, game, pool)).model_copy(update={"lengths": timing.lengths})


async def _uncached(
    steps: Sequence[Step],
    game: RecordedGame,
    pool: ModelPool,
    backend: LocalBackend,
    on_turn: Callable[[], None],
) -> Timed:
    await pool.forget()
    await pool.peak_memory()
    return await _local(await replay(steps, game.seats, backend.generate_plainly, on_turn), game, pool)


async def _served(
    steps: Sequence[Step], game: RecordedGame, rival: "ServerBaseline", on_turn: Callable[[], None]
) -> Timed:
    # Again, since a server may have unloaded its model while the others ran.
    await rival.reach()
    timed = _timed(await replay(steps, game.seats, rival.generate, on_turn, crowded=True), rival.quantization)
    return timed if rival.tells_cached else timed.model_copy(update={"evaluated": None})


async def _local(timing: ReplayTiming, game: RecordedGame, pool: ModelPool) -> Timed:
    usage, peak = timing.usage, await pool.peak_memory()
    known = {"peak_memory": peak, "reading": usage.seconds - usage.writing, "writing": usage.writing}
    return _timed(timing, game.model.quantization).model_copy(update=known)


def _timed(timing: ReplayTiming, quantization: str) -> Timed:
    return Timed(
        seconds=timing.seconds,
        prompt=timing.usage.prompt,
        evaluated=timing.usage.evaluated,
        generated=timing.usage.generated,
        first_word=median(timing.waits) if timing.waits else None,
        quantization=quantization,
    )
