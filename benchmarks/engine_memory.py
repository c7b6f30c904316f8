"""MLX's memory for caches of real sizes, against the engine's estimate: python -m benchmarks.engine_memory

Some seats each read a history, and then vote in one batch with replies of unequal lengths. Without a GPU the
weights are narrowed and a pass only writes zeros to the caches, so the passes' own arrays are not counted.
"""

import argparse
import asyncio
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks import shapes
from benchmarks.speed_targets import ENTRY, judge, weights_of
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.engine import caches, network
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import ON_GPU, mx
from wolfdesk.inference.machine import amount, room
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import LocalBackend, ModelPool

CUE, REPLY = 300, 60
_forward = Network.forward


def write_zeros(self: Network, layers: list[Any], tokens: mx.array) -> mx.array:
    """Stands in for `Network.forward`. It gives the caches arrays of the shapes that a real pass would."""
    rows, length = tokens.shape
    _forward(self, samples := caches.empty(self.model), mx.array([[0]]))
    written = []
    for layer, sample in zip(layers, samples, strict=True):
        if hasattr(sample, "keys"):
            new = (
                mx.zeros((rows, a.shape[1], length, a.shape[3]), a.dtype)
                for a in (sample.keys, sample.values)
            )
            written += [array[0, 0, -1, 0] for array in layer.update_and_fetch(*new)]
        else:
            layer.cache = [mx.zeros((rows, *array.shape[1:]), array.dtype) for array in sample.cache]
            written += [array.reshape(-1)[0] for array in layer.cache]
    return mx.zeros((rows, length, self.width)) + sum(written)


async def measure(name: str, folder: Path, seats: int, tokens: int) -> None:
    with closing(ModelPool(memory=room())) as pool, ExitStack() as patches:
        [loaded] = await pool.load([Entry(name=name, model=str(folder))], seats)
        backend = loaded.backend
        assert isinstance(backend, LocalBackend)
        if not ON_GPU:
            patches.enter_context(patch.object(Network, "forward", write_zeros))
        engine = backend._engine()
        prompts = [
            Prompt("", f"Seat {n}." + " wolf" * tokens, f" {n}" + " vote" * CUE, str(n)) for n in range(seats)
        ]
        generations = [Generation(p, Sampling(), n, REPLY - n, endless=True) for n, p in enumerate(prompts)]
        before = mx.get_active_memory()
        await pool.peak_memory()
        await asyncio.gather(*map(backend.generate, generations))
        peak = await pool.peak_memory() - before
        kept = await backend.thread.run(lambda _: (mx.synchronize(), mx.get_active_memory())[1]) - before
        encoded = backend.chat.encode(prompts[0])
        estimate = engine.snapshots.room_for(encoded.shared) + seats * engine.snapshots.room_for(
            encoded.history
        )
        working = seats * engine.snapshots.room_for(backend.count(prompts[0]) + REPLY)
        for what, used, expected in (("kept caches", kept, estimate), ("peak", peak, estimate + working)):
            judge(f"{name}, {what} of {amount(used)} / the estimate", used / expected, least=0.9, most=1.1)


def measure_shape(name: str, seats: int, tokens: int) -> None:
    shape = shapes.SHAPES[name] if ON_GPU else shapes.narrowed(shapes.SHAPES[name], caches=False)
    with tempfile.TemporaryDirectory() as work, patch.object(network, "ON_GPU", True):
        folder = shapes.write(shape, weights_of(ENTRY), Path(work) / "model")
        asyncio.run(measure(name, folder, seats, tokens))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shapes", nargs="*", metavar="SHAPE", default=shapes.SHAPES, help=", ".join(shapes.SHAPES)
    )
    parser.add_argument("--seats", type=int, default=3)
    parser.add_argument(
        "--tokens", type=int, default=3400, help="in each history; the default is a day-3 prompt"
    )
    options = parser.parse_args()
    # A process for each, so that no shape inherits the memory that another has freed.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for name in options.shapes:
            processes.submit(measure_shape, name, options.seats, options.tokens).result()


if __name__ == "__main__":
    main()
