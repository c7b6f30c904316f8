"""MLX's freed buffers, by its own counters. What it holds, in use or pooled, rises only by allocating."""

import asyncio

import pytest

from tests.inference.pools import closing_quickly
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine import runtime
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool

COPY = 2 * 16 * 4 * 32 * 4 * 512
"""The bytes of one cache of 512 tokens: keys and values, layers, heads, their width, float32."""


@pytest.fixture(scope="module")
def entry(tmp_path_factory):
    folder = write_model(
        tmp_path_factory.mktemp("deep") / "model",
        changes={"num_hidden_layers": 16, "head_dim": 32, "num_key_value_heads": 4},
    )
    return Entry(name="deep", model=str(folder), context=1024)


@pytest.fixture
def held(monkeypatch):
    """The bytes that MLX holds before each pass. As with a real model, a copy outweighs the fixed pool."""
    samples, real = [], Network.forward

    def forward(*arguments):
        samples.append(mx.get_active_memory() + mx.get_cache_memory())
        return real(*arguments)

    monkeypatch.setattr(Network, "forward", forward)
    monkeypatch.setattr(runtime, "BUFFER_POOL", COPY // 8)
    return samples


async def ballot(backend, seats, history, cue):
    prompts = [Prompt("", seat * history + " end ", "#" * cue, seat) for seat in seats]
    await asyncio.gather(*(backend.generate(Generation(p, Sampling(), 0, 2, endless=True)) for p in prompts))


async def pooled(backend):
    def read(_):
        mx.synchronize()
        return mx.get_cache_memory()

    return await backend.thread.run(read)


async def test_a_batchs_copies_are_pooled_and_reused_by_other_seats_with_other_lengths(pool, entry, held):
    [loaded] = await pool.load([entry], seats=6)
    backend = loaded.backend
    await ballot(backend, "XYZ", 150, 1)
    await ballot(backend, "QJK", 190, 1)
    await ballot(backend, "XYZ", 150, 120)
    assert await pooled(backend) >= 3 * COPY
    held.clear()
    await ballot(backend, "QJK", 190, 70)
    assert max(held) - min(held) < COPY


async def test_stale_buffers_make_way_for_a_copy(pool, entry, held):
    [loaded] = await pool.load([entry], seats=1)
    backend = loaded.backend
    await ballot(backend, "X", 150, 1)
    await backend.thread.run(lambda _: mx.eval([mx.zeros(250_000) + n for n in range(100)]))
    await ballot(backend, "X", 150, 120)

    def taken_from_the_pool(_):
        before = mx.get_cache_memory()
        mx.eval(arrays := [mx.zeros(COPY // 32 // 4) for _ in range(32)])
        return before - mx.get_cache_memory(), sum(array.nbytes for array in arrays)

    taken, needed = await backend.thread.run(taken_from_the_pool)
    assert taken > 0.99 * needed


async def test_the_pool_takes_only_what_the_budget_has_left(entry, held):
    memory = 5 * COPY
    with closing_quickly(ModelPool(memory=memory)) as pool:
        [loaded] = await pool.load([entry], seats=1)
        for history in (150, 280, 530):
            await ballot(loaded.backend, "XYZ", history, 20)
    assert memory * 0.8 < max(held) <= memory + runtime.BUFFER_POOL
