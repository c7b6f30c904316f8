import weakref

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine import caches, network
from wolfdesk.inference.models.catalogue import Entry

PROMPT = Prompt("", "", "Speak.", "alice")


@pytest.fixture
def scaled(pool, tmp_path):
    """Loads a model with its MLPs' weights multiplied."""

    async def backend(family, factor, dtype="float16", bits=None):
        folder = write_model(tmp_path / family, family, bits, dtype=dtype)
        weights = load_file(folder / "model.safetensors")
        for name, array in weights.items():
            if ".mlp." in name and array.dtype != np.uint32:
                weights[name] = array * factor
        save_file(weights, folder / "model.safetensors")
        [loaded] = await pool.load([Entry(name=family, model=str(folder))], seats=1)
        return loaded.backend

    return backend


@pytest.mark.parametrize(("family", "bits"), [("gemma2", None), ("gemma2", 4), ("gemma4", 4)])
async def test_a_gemma_that_would_overflow_float16_computes_in_bfloat16(scaled, family, bits):
    backend = await scaled(family, 1000, bits=bits)
    assert np.isfinite((await backend.score(PROMPT, "ab")).logprobs).all()
    assert (await backend.generate(Generation(PROMPT, Sampling(), 0, 2, endless=True))).usage.generated == 2


@pytest.mark.parametrize(
    ("factor", "dtype", "cause"),
    [
        (1000, "float16", "overflows float16"),
        (np.nan, "float16", "weights are damaged"),
        (1e20, "float32", "though all of its weights are"),
    ],
)
async def test_output_that_is_not_a_number_names_its_cause_in_a_reply_and_in_a_score(
    scaled, factor, dtype, cause
):
    backend = await scaled("llama", factor, dtype)
    with pytest.raises(WolfdeskError, match=cause):
        await backend.generate(Generation(PROMPT, Sampling(), 0, 2))
    with pytest.raises(WolfdeskError, match=cause):
        await backend.score(PROMPT, "ab")


@pytest.mark.parametrize(
    ("fixed", "rate", "chunk"),
    [(0, 50, 50), (0, 118, 128), (0.05, 300, 256), (0.01, 5000, 2048), (0, 10, 32), (1.5, 100, 128)],
)
def test_prefill_chunks_take_about_a_second_unless_every_pass_is_slower(
    tiny, monkeypatch, fixed, rate, chunk
):
    model, now = network.Network(tiny().folder), 0

    def forward(layers, tokens):
        nonlocal now
        now += fixed + tokens.size / rate

    monkeypatch.setattr(model, "forward", forward)
    monkeypatch.setattr(network, "perf_counter", lambda: now)
    for _ in range(12):
        model.prefill(model.start(), [0] * model.chunk)
    assert model.chunk == pytest.approx(chunk, abs=1)


def test_chunks_shorten_as_a_prompt_grows_so_that_attention_takes_no_more_memory(tiny):
    model = network.Network(tiny().folder)
    model.chunk = 2048
    assert [model.chunk_after(held) for held in (0, 2048, 6144, 30_000)] == [2048, 2048, 1024, 256]


@pytest.mark.parametrize("fault", ["not a number", "no memory"])
async def test_an_error_that_a_task_still_holds_keeps_no_model_alive(pool, scaled, monkeypatch, fault):
    backend = await scaled("llama", np.nan if fault == "not a number" else 1)
    if fault == "no memory":
        monkeypatch.setattr(caches, "join", lambda *_: bytes(2**62))
    with pytest.raises(WolfdeskError) as held:
        await backend.generate(Generation(PROMPT, Sampling(), 0, 2))
    model = weakref.ref(backend._engine().network)
    await pool.load([], seats=0)
    assert held.value
    assert model() is None
