"""A batch gives each reply the logits of a lone, uncached pass, and the device never waits for the host."""

import json
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from tests.inference.engine.test_engine import PROMPT, schema_of
from tests.inference.engine.test_scheduler import together
from wolfdesk.inference.backend import Generation, Sampling
from wolfdesk.inference.checks.tiny_models import CONFIGS, WINDOW, write_model
from wolfdesk.inference.engine import sampling, scoring
from wolfdesk.inference.engine.decoding import Decoder, Row
from wolfdesk.inference.engine.network import BATCHED_FAMILIES, Network
from wolfdesk.inference.engine.runtime import mx, tree_flatten
from wolfdesk.inference.engine.sampling import Choice, mask_of
from wolfdesk.inference.models.catalogue import Entry

SIZES = CONFIGS["llama"] | {"vocab_size": 96, "rope_theta": 10_000.0, "tie_word_embeddings": True}
EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32, "norm_topk_prob": True}
GEMMA3 = SIZES | {"model_type": "gemma3_text", "sliding_window": WINDOW, "sliding_window_pattern": 2}
GEMMA4 = CONFIGS["gemma4"]["text_config"] | {"vocab_size": 96}
FAMILIES = {
    "llama": SIZES,
    "mistral": SIZES | {"layer_types": ["sliding_attention", "full_attention"], "sliding_window": WINDOW},
    "qwen2": SIZES,
    "qwen3": SIZES,
    "qwen3_moe": SIZES | EXPERTS | {"decoder_sparse_step": 1, "mlp_only_layers": []},
    "qwen3_5": SIZES | CONFIGS["qwen3_5"],
    "qwen3_5_moe": SIZES | CONFIGS["qwen3_5"] | EXPERTS | {"shared_expert_intermediate_size": 32},
    "gemma2": SIZES | CONFIGS["gemma2"],
    "gemma3": {"text_config": GEMMA3, "vocab_size": 96},
    "gemma3_text": GEMMA3,
    "gemma4": {"text_config": GEMMA4, "vocab_size": 96},
    "gemma4_text": GEMMA4 | {"enable_moe_block": True, "top_k_experts": 2} | EXPERTS,
    "gpt_oss": SIZES | {"num_local_experts": 4, "num_experts_per_tok": 2, "sliding_window": WINDOW},
    "lfm2": SIZES
    | {"norm_eps": 1e-5, "conv_bias": False, "conv_L_cache": 3, "block_dim": 64, "block_ff_dim": 64}
    | {"block_multiple_of": 32, "block_ffn_dim_multiplier": 1.0, "block_auto_adjust_ff_dim": False}
    | {"full_attn_idxs": [1]},
}


def network_of(folder, family, settings):
    config = settings | {"model_type": family}
    (folder / "config.json").write_text(json.dumps(config))
    module = import_module(f"mlx_lm.models.{'llama' if family == 'mistral' else family}")
    mx.random.seed(0)
    model = module.Model(module.ModelArgs.from_dict(json.loads(json.dumps(config))))
    mx.save_safetensors(str(folder / "model.safetensors"), dict(tree_flatten(model.parameters())))
    return Network(folder)


class Rambler:
    """A reply of a given length, in which some drawn tokens are followed by forced ones."""

    def __init__(self, ids, length, chance):
        self.ids, self._end, self._chance = ids, len(ids) + length, chance
        self._choose()

    def take(self, token):
        self.ids += [token, *self._chance.integers(96, size=self._chance.choice([0, 0, 0, 2, 15])).tolist()]
        self._choose()

    def _choose(self):
        every, continues = mask_of(np.ones(96, bool)), self._chance.random() < 0.8
        choice = Choice(Sampling(5, 1), 0, len(self.ids), every, every, continues)
        self.choice = choice if len(self.ids) < self._end else None


def state_after(network, ids):
    state = network.start()
    for start in range(0, len(ids), 25):
        network.prefill(state, ids[start : start + 25])
    return state


@pytest.mark.parametrize("family", sorted(BATCHED_FAMILIES))
def test_rows_that_join_and_leave_get_the_logits_of_lone_uncached_passes(tmp_path, before_draws, family):
    network, chance = network_of(tmp_path, family, FAMILIES[family]), np.random.default_rng(0)
    decoder, seen, sizes = Decoder(network), {}, set()
    before_draws(lambda reply, logits: seen[reply].append((len(reply.ids) - 1, logits)))
    # Prompts of one token, short of the window and past it, join an empty, a lone and a running batch.
    arrivals = {0: (3, 9), 4: (1,), 9: (41, 16), 20: (17,), 21: (5,), 75: (30,), 80: (2,), 95: (60, 15, 4)}
    for step in range(160):
        for length in arrivals.get(step, ()):
            reply = Rambler(chance.integers(96, size=length).tolist(), chance.integers(8, 50), chance)
            decoder.add(Row(reply, state_after(network, reply.ids[:-1])))
            seen[reply] = []
        if step == 26:
            decoder._rows[0].reply.choice = None  # Stopped, with a token not yet read.
        decoder.step()
        sizes.add(len(decoder._rows))
    assert sizes >= {0, 1, 2, 3, 4}
    assert (decoder._rows, decoder._caches) == ([], [])
    for reply, rows in seen.items():
        alone = np.array(network.model(mx.array([reply.ids]))[0])
        assert max(np.abs(alone[at] - logits).max() for at, logits in rows) < 1e-4


@pytest.mark.parametrize("family", sorted(BATCHED_FAMILIES))
def test_branches_that_share_a_pass_get_the_scores_of_lone_uncached_ones(tmp_path, family):
    network, chance = network_of(tmp_path, family, FAMILIES[family]), np.random.default_rng(0)
    cases = []
    for held, cue, longest in [(0, 2, 1), (3, 1, 6), (20, 9, 2), (41, 1, 1), (16, 1, 20)]:
        ids = chance.integers(96, size=held + cue + longest).tolist()
        options = [tuple(ids[held + cue :]), (7,)]
        cases.append(
            (ids[: held + cue], scoring.Branch(state_after(network, ids[:held]), ids[held:][:cue], options))
        )
    scoring.score(network, [branch for _, branch in cases])
    for prompt, branch in cases:
        for option, logprob in zip(branch.options, branch.logprobs, strict=True):
            logits = network.model(mx.array([[*prompt, *option]]))[0]
            table = np.array(logits - mx.logsumexp(logits, -1, keepdims=True))
            assert logprob == pytest.approx(
                sum(table[at] for at in enumerate(option, len(prompt) - 1)), abs=1e-3
            )


def test_a_batch_narrows_when_its_long_row_leaves(tmp_path, before_draws):
    network = network_of(tmp_path, "gemma2", FAMILIES["gemma2"] | {"sliding_window": 400})
    decoder, chance, seen = Decoder(network), np.random.default_rng(0), {}
    before_draws(lambda reply, logits: seen.update({reply: (len(reply.ids) - 1, logits)}))
    for length, more in [(600, 2), (9, 90), (5, 90)]:
        reply = Rambler(chance.integers(96, size=length).tolist(), more, chance)
        decoder.add(Row(reply, state_after(network, reply.ids[:-1])))
    for _ in range(24):
        decoder.step()
    assert sum(cache.nbytes for cache in decoder._caches) <= 2 * network.state_size(30 + 256)
    for reply, (at, logits) in seen.items():
        assert np.abs(np.array(network.model(mx.array([reply.ids]))[0, at]) - logits).max() < 1e-4


async def test_a_model_that_cannot_share_a_pass_gets_one_for_each_request(pool, tmp_path, monkeypatch):
    folder = write_model(tmp_path / "model", changes={"rope_scaling": {"type": "dynamic", "factor": 2.0}})
    [loaded] = await pool.load([Entry(name="dynamic", model=str(folder))], seats=2)
    backend, rows, forward = loaded.backend, set(), Network.forward
    monkeypatch.setattr(Network, "forward", lambda *call: rows.add(len(call[2])) or forward(*call))
    replies = (backend.generate(Generation(PROMPT, Sampling(), seed, 4)) for seed in range(2))
    await together(backend, [*replies, backend.score(PROMPT, ["Alice", "Zachariah"])])
    assert rows == {1}


FREE = Generation(PROMPT, Sampling(), 0, 20, endless=True)
THOUGHT = schema_of(thought={"type": "string", "minLength": 60})


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize("generation", [FREE, replace(FREE, schema=THOUGHT, max_tokens=30, endless=False)])
async def test_the_next_pass_is_queued_before_a_token_is_read(load, monkeypatch, generation, rows):
    backend, events = await load(), []
    queue, numbers = mx.async_eval, sampling.numbers

    def queueing(*arrays):
        # A pass queues its logits. A draw queues its tokens and faults.
        events.append("pass" if arrays[0].ndim == 2 else "draw")
        queue(*arrays)

    def reading(array):
        if events[-1] != "read":
            events.append("read")
        return numbers(array)

    def waiting(*arrays):
        events.append("wait")
        wait(*arrays)

    wait = mx.eval
    monkeypatch.setattr(mx, "eval", waiting)
    monkeypatch.setattr(mx, "async_eval", queueing)
    monkeypatch.setattr(sampling, "numbers", reading)
    await together(backend, (backend.generate(replace(generation, seed=seed)) for seed in range(rows)))
    assert "draw pass read " * 12 in " ".join(events)
    # Nothing follows the last token that `max_tokens` allows, so no pass is wasted on it.
    assert generation.schema or events[-2:] == ["draw", "read"]


async def test_a_step_writes_each_layers_cache_once_however_many_rows_it_has(load, monkeypatch):
    backend, counts, step = await load(), {}, Decoder.step

    def counting(decoder):
        writes, rows = [], len(decoder._rows)
        for cache in decoder._caches:
            cache.update_and_fetch = lambda *new, c=cache: (
                writes.append(c) or type(c).update_and_fetch(c, *new)
            )
        tokens = step(decoder)
        if tokens == rows:
            counts.setdefault(rows, set()).add(len(writes))
        for cache in decoder._caches:
            vars(cache).pop("update_and_fetch", None)
        return tokens

    monkeypatch.setattr(Decoder, "step", counting)
    for rows in (1, 9, 32):
        await together(backend, (backend.generate(replace(FREE, seed=n, max_tokens=5)) for n in range(rows)))
        assert counts[rows] == {CONFIGS["llama"]["num_hidden_layers"]}
