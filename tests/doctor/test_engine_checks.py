"""Each fault here is one that a change to MLX or mlx-lm could bring."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.doctor_margins import FAULTS
from wolfdesk.doctor import engine_checks
from wolfdesk.inference.engine import caches
from wolfdesk.inference.engine.engine import Engine
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.scheduler import Scheduler
from wolfdesk.inference.engine.switches import Switches

BATCHED = ["cache_growing", "cache_sliding", "cache_recurrent", "cache_gemma2"]


@pytest.fixture
def float32_only(monkeypatch):
    """Skips the slow 4-bit half of a cache check, whose looser limit adds nothing where float32 decides."""
    monkeypatch.setattr(engine_checks, "_PRECISIONS", engine_checks._PRECISIONS[:1])


@pytest.mark.parametrize(
    ("check", "precisions"),
    [("cache_growing", 2), ("cache_sliding", 1), ("cache_recurrent", 1), ("cache_unbatched", 1)],
)
async def test_a_state_that_is_not_really_copied_fails(found, monkeypatch, check, precisions):
    monkeypatch.setattr(engine_checks, "_PRECISIONS", engine_checks._PRECISIONS[:precisions])
    with FAULTS["not copied"]:
        figures = (await found(check, "failed")).figures
    assert [each["share"] > each["tolerance"] for each in figures.values()] == [True] * precisions


@pytest.mark.parametrize("check", BATCHED)
async def test_a_batch_that_is_one_position_out_fails(found, float32_only, check):
    with FAULTS["off by one"]:
        assert "over the limit" in (await found(check, "failed")).text


@pytest.mark.parametrize(("noise", "verdict"), [(1e-3, "ok"), (float("nan"), "failed")])
async def test_a_gpus_rounding_passes_and_what_is_no_number_fails(
    found, float32_only, monkeypatch, noise, verdict
):
    forward, chance = Network.forward, np.random.default_rng(0)

    def noisy(*arguments):
        logits = forward(*arguments)
        return logits * (1 + noise * mx.array(chance.standard_normal(logits.shape, np.float32)))

    monkeypatch.setattr(Network, "forward", noisy)
    await found("cache_recurrent", verdict)


@pytest.mark.parametrize("check", [*BATCHED, "cache_unbatched", "replies", "constraints"])
async def test_the_engine_passes_as_it_is_set_up_on_a_gpu(as_on_gpu, found, check):
    await found(check, "ok")


async def test_a_batch_that_keeps_the_wrong_rows_fails(found, monkeypatch):
    keep_rows = caches.keep_rows
    monkeypatch.setattr(caches, "keep_rows", lambda batch, kept: keep_rows(batch, range(len(kept))))
    assert "different in a batch" in (await found("replies", "failed")).text


async def test_a_sampler_without_noise_fails(found, monkeypatch):
    monkeypatch.setattr(mx.random, "gumbel", lambda shape, key: mx.zeros(shape) * key[0])
    assert "Different seeds give the same" in (await found("replies", "failed")).text


async def test_a_cache_that_is_never_used_fails(found, float32_only, monkeypatch):
    add = Scheduler.add

    def uncached(scheduler, request):
        request.switches = Switches(caching=False)
        add(scheduler, request)

    monkeypatch.setattr(Scheduler, "add", uncached)
    assert "not used" in (await found("cache_growing", "failed")).text


async def test_a_constraint_that_allows_anything_fails(found, monkeypatch):
    generate = Engine.generate

    def freely(engine, generation, *rest):
        generate(engine, replace(generation, schema=None, grammar=None), *rest)

    monkeypatch.setattr(Engine, "generate", freely)
    assert "broke its form" in (await found("constraints", "failed")).text
