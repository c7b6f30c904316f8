"""A pass that states share gives each the logits and the cache of a pass of its own."""

import json
from importlib import import_module

import numpy as np
import pytest

from wolfdesk.inference.checks.tiny_models import CONFIGS, WINDOW
from wolfdesk.inference.engine.batching import PACKED_FAMILIES, BatchingNetwork, Feed
from wolfdesk.inference.engine.runtime import mx, tree_flatten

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
    return BatchingNetwork(folder)


def evaluate(network, feeds):
    """The most feeds that shared a pass."""
    widest = 0
    while waiting := [feed for feed in feeds if feed.ids]:
        network.run(chosen := network.choose(waiting))
        widest = max(widest, len(chosen))
    return widest


@pytest.mark.parametrize("family", sorted(PACKED_FAMILIES))
def test_every_family_that_shares_passes_gives_the_logits_of_lone_uncached_ones(tmp_path, family):
    network, chance = network_of(tmp_path, family, FAMILIES[family]), np.random.default_rng(0)
    states, seen = [network.start() for _ in range(3)], [[], [], []]
    # Histories short of the window and past it, single tokens, unequal and equal runs, and a row left out.
    for lengths in [(3, 20, 41), (1, 1, 1), (1, 5, 2), (4, 4, 0), (1, 1, 1), (14, 1, 30), (1, 0, 1)]:
        feeds = [
            Feed(s, chance.integers(96, size=n).tolist(), min(n, 2))
            for s, n in zip(states, lengths, strict=True)
        ]
        assert evaluate(network, feeds) > 1
        for feed, rows in zip(feeds, seen, strict=True):
            rows += enumerate(feed.logits, len(feed.state.ids) - feed.wanted)
    for state, rows in zip(states, seen, strict=True):
        alone = np.array(network.model(mx.array([state.ids]))[0])
        assert len(rows) > 7
        assert max(np.abs(alone[at] - logits).max() for at, logits in rows) < 1e-4


@pytest.mark.parametrize(
    ("family", "settings"),
    [("gemma2", CONFIGS["gemma2"]), ("llama", {"rope_scaling": {"type": "dynamic", "factor": 2.0}})],
)
def test_a_model_that_cannot_share_a_pass_gets_one_for_each_state(tmp_path, family, settings):
    network = network_of(tmp_path, family, SIZES | settings)
    assert not network.packs
    assert evaluate(network, [Feed(network.start(), [1, 2, 3], 1) for _ in range(2)]) == 1
