"""The engine against mlx-lm, on the same weights in one run: python -m benchmarks.engine_race [MODEL...]

A MODEL is one of `shapes.SHAPES`, or a downloaded model. The engine is always set up as on a GPU. Without
one, a shape is narrowed, and only the host's time is judged, since it does not depend on the matrices' sizes.
"""

import argparse
import asyncio
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter, thread_time
from typing import Any
from unittest.mock import patch

from benchmarks import shapes
from benchmarks.speed_targets import ENTRY, judge, weights_of
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.engine import network
from wolfdesk.inference.engine.decoding import Decoder
from wolfdesk.inference.engine.runtime import ON_GPU, mx
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.pool import LocalBackend, ModelPool

LINES, REPLY = (110, 64) if ON_GPU else (1, 20)
"""On a GPU, a prompt has about 2,000 tokens."""
SAMPLING = Sampling(0.7, 0.95, 1.05)
SCHEMA = {
    "type": "object",
    "properties": {"thought": {"type": "string", "minLength": 3 * REPLY}},
    "required": ["thought"],
    "additionalProperties": False,
}
_SETTLING_STEPS = 3


@dataclass(frozen=True)
class Step:
    """The seconds of one step in which every row writes a token."""

    wall: float
    host: float
    """Processor time of the thread that drives MLX: building the step, and handling its tokens."""


class Clock:
    """Times steps. While `running`, time inside MLX's evaluation does not count as the host's."""

    def __init__(self) -> None:
        self._ticks: list[tuple[float, float]] = []
        self._evaluating = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        def discounted(evaluate: Callable[..., None]) -> Callable[..., None]:
            def timed(*arrays: Any) -> None:
                began = thread_time()
                evaluate(*arrays)
                bytes(5000)  # glibc tidies up a freed graph at the next large allocation, whoever makes it.
                self._evaluating += thread_time() - began

            return timed

        # On a CPU the passes would compete with the host, so both sides wait for them.
        queue = mx.async_eval if ON_GPU else mx.eval
        with patch.multiple(mx, eval=discounted(mx.eval), async_eval=discounted(queue)):
            yield

    def tick(self) -> None:
        self._ticks.append((perf_counter(), thread_time() - self._evaluating))

    def step(self) -> Step:
        """The mean step, without the first few, in which rows join, and the last, which queue nothing."""
        ticks = self._ticks[_SETTLING_STEPS:-_SETTLING_STEPS]
        if len(ticks) < 2:
            raise RuntimeError("The replies were not written together. They may not fit in memory.")
        return Step(
            *((last - first) / (len(ticks) - 1) for first, last in zip(ticks[0], ticks[-1], strict=True))
        )


def prompt(seat: int) -> Prompt:
    talk = "".join(f"Line {n}: I have listened, and I still cannot trust Bob.\n" for n in range(LINES))
    return Prompt(f"You are player {seat}.\n", "Well. " * (seat % 5) + talk, "Speak.", str(seat))


async def ours(backend: LocalBackend, rows: int, schema: dict[str, Any] | None) -> Step:
    clock, step = Clock(), Decoder.step

    def timed(decoder: Decoder) -> int:
        if len(decoder._rows) == rows:
            clock.tick()
        return step(decoder)

    generations = (Generation(prompt(n), SAMPLING, n, REPLY, schema, endless=not schema) for n in range(rows))
    with patch.object(Decoder, "step", timed), clock.running():
        await asyncio.gather(*map(backend.generate, generations))
    return clock.step()


def theirs(backend: LocalBackend, rows: int) -> Step:
    """mlx-lm's own loop, in free text with no repetition penalty, which is the least that it can do."""
    from mlx_lm.generate import BatchGenerator, generate_step
    from mlx_lm.sample_utils import make_sampler

    clock, model = Clock(), backend._engine().network.model
    prompts = [backend.chat.encode(prompt(seat)).ids for seat in range(rows)]
    settings = {"sampler": make_sampler(SAMPLING.temperature, SAMPLING.top_p)}
    if rows == 1:
        with clock.running():
            for _ in generate_step(mx.array(prompts[0]), model, max_tokens=REPLY, **settings):
                clock.tick()
        return clock.step()
    # It admits eight rows a step, so the first need a few more tokens to overlap with the last.
    stream = mx.default_stream(mx.default_device())
    batch = BatchGenerator(model, max_tokens=REPLY + rows // 4, stream=stream, **settings)
    with closing(batch), clock.running():
        batch.insert(prompts)
        while replies := batch.next_generated():
            if len(replies) == rows:
                clock.tick()
    return clock.step()


async def reading(backend: LocalBackend, *, plainly: bool) -> float:
    """The seconds to a cold prompt's first token, through mlx-lm if `plainly`."""
    from mlx_lm.generate import generation_stream

    generate = backend.generate_plainly if plainly else backend.generate
    began = perf_counter()
    await generate(Generation(prompt(0), SAMPLING, 0, 1, endless=True))
    seconds = perf_counter() - began
    # mlx-lm returns with one more pass still queued, which would slow whatever is timed next.
    await backend.thread.run(lambda _: mx.synchronize(generation_stream))
    return seconds


async def race_reading(name: str, pool: ModelPool, backend: LocalBackend, repeats: int) -> None:
    turns = []
    for _ in range(repeats + 1):
        await pool.forget()
        turns.append((await reading(backend, plainly=False), await reading(backend, plainly=True)))
    judge(f"{name}, reading speed / mlx-lm's", median(plain / mine for mine, plain in turns[1:]), least=0.97)
    for side, seconds in zip(("Wolfdesk", "mlx-lm"), zip(*turns[1:], strict=True), strict=True):
        print(f"    {side}: {backend.count(prompt(0))} tokens in {1000 * median(seconds):.0f} ms", flush=True)


async def race(name: str, entry: Entry, repeats: int) -> None:
    """The two sides take turns, and the first turn only warms up."""
    with closing(ModelPool()) as pool:
        [loaded] = await pool.load([entry], seats=1)
        backend = loaded.backend
        assert isinstance(backend, LocalBackend)
        if ON_GPU:
            await race_reading(name, pool, backend, repeats)
        for rows in (1, 9, 32):
            turns = []
            for _ in range(repeats + 1):
                mine = await ours(backend, rows, None), await ours(backend, rows, SCHEMA)
                await pool.forget()
                turns.append((*mine, await backend.thread.run(lambda _, rows=rows: theirs(backend, rows))))
            free, constrained, plain = zip(*turns[1:], strict=True)
            compare(f"{name}, {rows} rows, free", free, plain)
            compare(f"{name}, {rows} rows, under a schema", constrained, plain)


def compare(case: str, mine: Sequence[Step], plain: Sequence[Step]) -> None:
    pairs = list(zip(mine, plain, strict=True))
    if ON_GPU:
        judge(f"{case}, writing speed / mlx-lm's", median(b.wall / a.wall for a, b in pairs), least=0.97)
    judge(f"{case}, host time / mlx-lm's", median(a.host / b.host for a, b in pairs), most=1.2)
    for side, steps in (("Wolfdesk", mine), ("mlx-lm", plain)):
        wall, host = (1000 * median(getattr(step, part) for step in steps) for part in ("wall", "host"))
        print(f"    {side}: {wall:.1f} ms a step, with {host:.1f} ms of host time", flush=True)


@contextmanager
def entry_for(name: str) -> Iterator[Entry]:
    if name not in shapes.SHAPES:
        yield Catalogue.load().find(name)
        return
    shape = shapes.SHAPES[name] if ON_GPU else shapes.narrowed(shapes.SHAPES[name], caches=True)
    with tempfile.TemporaryDirectory() as work:
        yield Entry(name=name, model=str(shapes.write(shape, weights_of(ENTRY), Path(work) / "model")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models", nargs="*", metavar="MODEL", default=["4b", "32b"], help=", ".join(shapes.SHAPES)
    )
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(f"On {mx.device_info().get('device_name', 'a GPU') if ON_GPU else 'a CPU'}")
    # mlx-lm's batches would wire a Mac's memory, which can panic the kernel. No side has a draft model.
    with (
        patch.object(network, "ON_GPU", True),
        patch.object(mx, "set_wired_limit", lambda _: 0),
        patch.object(Catalogue, "draft_for", return_value=None),
    ):
        for name in options.models:
            with entry_for(name) as entry:
                asyncio.run(race(name, entry, options.repeats))


if __name__ == "__main__":
    main()
