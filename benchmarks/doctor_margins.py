"""How far rounding and real faults move the doctor's comparison, as shares of a mixed-up cache.

python -m benchmarks.doctor_margins [MODEL]     # the tiny models, or a bfloat16 one that is on disk
"""

import asyncio
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from wolfdesk.doctor.engine_checks import KINDS
from wolfdesk.inference.checks.cache_consistency import compare
from wolfdesk.inference.checks.tiny_models import WINDOW, write_model
from wolfdesk.inference.engine import caches, cpu
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.models import hub
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.pool import ModelPool

join = caches.join


def one_position_out(*arguments):
    batch = join(*arguments)
    for layer in batch:
        if isinstance(getattr(layer, "offset", None), mx.array):
            layer.offset += 1
    return batch


FAULTS = {
    "off by one": patch.object(caches, "join", one_position_out),
    "rows swapped": patch.object(
        caches, "join", lambda batch, rows, joining: join(batch, rows, joining[::-1])
    ),
    "not copied": patch.object(
        CacheState, "copy", lambda state: CacheState(list(state.ids), list(state.caches))
    ),
}


class Mixed:
    """Plain in float32 and the rest in bfloat16: the whole of bfloat16's rounding shows as drift.

    A CPU adds in one order whatever the batch, so its bfloat16 against itself would show none.
    """

    def __init__(self, pool, full, half):
        self._pool, self._full, self._half = pool, full, half

    def __getattr__(self, name):
        return getattr(self._half if self._pool.switches.caching else self._full, name)


async def measure(name, folder, twin):
    async def show(case, backend):
        found = await compare(pool, backend, 2 * WINDOW)
        print(f"{name:14}{case:14}{found.share:10.4%} of {found.mix_up:.2f}", flush=True)

    twin.mkdir()
    for file in folder.iterdir():
        (twin / file.name).symlink_to(file)
    entries = [Entry(name=name, model=str(each)) for each in (folder, twin)]
    with closing(ModelPool()) as pool:
        [full] = await pool.load(entries[:1], 3)
        await show("float32", full.backend)
        for case, fault in FAULTS.items():
            await pool.forget()
            with fault:
                await show(case, full.backend)
        with patch.object(cpu, "adapt"):
            _, half = await pool.load(entries, 3)
        await show("bfloat16", Mixed(pool, full.backend, half.backend))


async def main(scratch):
    if sys.argv[1:]:
        await measure(sys.argv[1], hub.on_disk(Catalogue.load().find(sys.argv[1])), scratch / "twin")
        return
    for kind, (family, changes) in KINDS.items():
        folder = write_model(scratch / kind, family, 4, changes=changes, dtype="bfloat16")
        await measure(kind, folder, scratch / f"{kind} twin")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
