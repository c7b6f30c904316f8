"""Replays some seats' recorded requests through a `generate` function, and times them."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TypeAlias

from wolfdesk.bench.backends import together
from wolfdesk.bench.speed.recording import RecordedTurn, Step
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Completion, Generation, Prompt, Usage

Generate: TypeAlias = Callable[[Generation, Callable[[str], None]], Awaitable[Completion]]


@dataclass(frozen=True)
class ReplayTiming:
    seconds: float
    usage: Usage
    waits: tuple[float, ...]
    """For each speech, the seconds from the start of its turn, plan included, to its first word."""
    lengths: Mapping[int, int]
    """The tokens generated, by each request's seed."""


async def replay(
    steps: Sequence[Step],
    seats: Collection[Seat],
    generate: Generate,
    on_turn: Callable[[], None],
    *,
    crowded: bool = False,
    before: Callable[[int], None] = lambda _: None,
) -> ReplayTiming:
    """Sends the seats' turns and times them. `before` is called with the index of each timed step.

    With `crowded`, the other seats send untimed stubs. These take their places in a server's cache that is
    limited by entries, but do not fill one that is limited by bytes.
    """
    seconds, usage, waits, lengths = 0.0, Usage(), list[float](), dict[int, int]()

    async def take(turn: RecordedTurn, began: float) -> None:
        nonlocal usage
        text_times: list[float] = []
        for call in turn.calls:
            text_times.clear()
            reply = await generate(call, lambda _: text_times.append(perf_counter()))
            usage += reply.usage
            lengths[call.seed] = reply.usage.generated
        if turn.spoken:
            waits.append(min(text_times, default=perf_counter()) - began)
        on_turn()

    timed = [at for at, step in enumerate(steps) if any(turn.seat in seats for turn in step)]
    for at in range(timed[0], timed[-1] + 1):
        if turns := [turn for turn in steps[at] if turn.seat in seats]:
            before(at)
            began = perf_counter()
            await together(take(turn, began) for turn in turns)
            seconds += perf_counter() - began
        for turn in steps[at] if crowded and at < timed[-1] else ():
            for call in turn.calls if turn.seat not in seats else ():
                await generate(_stub(call, turn.seat), lambda _: None)
    return ReplayTiming(seconds, usage, tuple(waits), lengths)


def _stub(call: Generation, seat: Seat) -> Generation:
    """A tiny request that, like `call`, shares the rules with other seats and a history with its own."""
    prompt = Prompt(call.prompt.shared, f"{seat}\n", str(call.seed % 1000), call.prompt.owner)
    return replace(call, prompt=prompt, max_tokens=1)
