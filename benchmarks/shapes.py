"""Models of real sizes with random 4-bit weights, for measuring speed and memory with no download."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import Any

from wolfdesk.inference.engine.runtime import mx, tree_flatten

_SIZES = (
    "hidden_size",
    "intermediate_size",
    "num_hidden_layers",
    "num_attention_heads",
    "num_key_value_heads",
)
_QWEN3 = {"model_type": "qwen3", "vocab_size": 151_936, "head_dim": 128, "tie_word_embeddings": False}
_GEMMA4 = {
    "model_type": "gemma4_text",
    "vocab_size": 262_144,
    "head_dim": 256,
    "sliding_window": 1024,
    "sliding_window_pattern": 6,
    "attention_k_eq_v": True,
    "num_kv_shared_layers": 0,
    "hidden_size_per_layer_input": 0,
    "use_double_wide_mlp": False,
}
_EXPERTS = {"enable_moe_block": True, "num_experts": 128, "top_k_experts": 8, "moe_intermediate_size": 704}
_GEMMA2 = {"model_type": "gemma2", "vocab_size": 256_000, "head_dim": 128, "sliding_window": 4096}
_QWEN3_5 = _QWEN3 | {
    "model_type": "qwen3_5",
    "vocab_size": 248_320,
    "head_dim": 256,
    "linear_num_value_heads": 32,
    "linear_num_key_heads": 16,
    "linear_key_head_dim": 128,
    "linear_value_head_dim": 128,
}
_LOGIT_SCALE = 14
"""Makes random logits about as peaked as a trained model's."""


def _shape(family: dict[str, Any], *sizes: int, **more: Any) -> dict[str, Any]:
    common = {"rms_norm_eps": 1e-6, "max_position_embeddings": 32_768, "rope_theta": 1e6}
    return common | family | dict(zip(_SIZES, sizes, strict=True)) | more


SHAPES = {
    "4b": _shape(_QWEN3, 2560, 9728, 36, 32, 8),
    "32b": _shape(_QWEN3, 5120, 25_600, 64, 64, 8),
    "72b": _shape(_QWEN3, 8192, 29_696, 80, 64, 8),
    "qwen3.5-9b": _shape(_QWEN3_5, 4096, 12_288, 32, 16, 4),
    "gemma-2-27b": _shape(_GEMMA2, 4608, 36_864, 46, 32, 16),
    "gemma-4-26b": _shape(_GEMMA4 | _EXPERTS, 2816, 2112, 30, 16, 8, num_global_key_value_heads=2),
    "gemma-4-31b": _shape(_GEMMA4, 5376, 21_504, 60, 32, 16, num_global_key_value_heads=4),
}


def narrowed(shape: dict[str, Any], *, caches: bool) -> dict[str, Any]:
    """The same layers and vocabulary, with small matrices. With `caches`, the caches are small too."""
    narrow = shape | dict.fromkeys(
        shape.keys() & {"hidden_size", "intermediate_size", "moe_intermediate_size"}, 64
    )
    if caches:
        narrow |= {key: 64 if key.endswith("_dim") else 1 for key in shape if "head" in key}
        narrow |= {"num_attention_heads": 2, "global_head_dim": 64}
    return narrow


def write(shape: dict[str, Any], tokenizer: Path, folder: Path) -> Path:
    """Write a model with the tokenizer of the model in the folder `tokenizer`, and return its folder."""
    folder.mkdir(parents=True)
    for file in tokenizer.glob("tokenizer*"):
        shutil.copy(file, folder)
    config = shape | {"quantization": {"bits": 4, "group_size": 64}}
    (folder / "config.json").write_text(json.dumps(config))
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_write_weights, config, folder).result()
    return folder


def _write_weights(config: dict[str, Any], folder: Path) -> None:
    from mlx import nn

    mx.random.seed(0)
    family = import_module(f"mlx_lm.models.{config['model_type']}")
    model = family.Model(family.ModelArgs.from_dict(deepcopy(config)))
    model.set_dtype(mx.bfloat16)
    if "lm_head" in model:
        model.lm_head.weight *= _LOGIT_SCALE
    nn.quantize(model, **config["quantization"])
    weights = dict(tree_flatten(model.parameters()))
    for array in weights.values():
        mx.eval(array)  # One at a time, so that the unquantized model is never in memory whole.
    mx.save_safetensors(str(folder / "model.safetensors"), weights)
    del model, weights
    mx.clear_cache()
    mx.clear_streams()
