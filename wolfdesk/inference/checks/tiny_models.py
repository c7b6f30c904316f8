"""Tiny models with random weights, for the self-test and the tests: the real backend, and no download.

    folder = write_model(scratch / "tiny")      # then `wolfdesk play --model FOLDER`

They write nonsense, but have a real tokenizer, chat template and cache of their family's kind.
"""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

WINDOW = 16
_SIZES: dict[str, Any] = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "rms_norm_eps": 1e-6,
    "max_position_embeddings": 32768,
}
CONFIGS: dict[str, dict[str, Any]] = {
    "llama": _SIZES,
    "gemma2": _SIZES | {"query_pre_attn_scalar": 16, "sliding_window": WINDOW},
    "gemma4": {
        "text_config": _SIZES
        | {
            "num_hidden_layers": 4,
            "num_kv_shared_layers": 2,
            "sliding_window": WINDOW,
            "sliding_window_pattern": 2,
            "global_head_dim": 32,
            "hidden_size_per_layer_input": 32,
            "vocab_size_per_layer_input": 1024,
        }
    },
    "qwen3_5": _SIZES
    | {
        "full_attention_interval": 2,
        "linear_num_value_heads": 2,
        "linear_num_key_heads": 1,
        "linear_key_head_dim": 32,
        "linear_value_head_dim": 32,
    },
}


def _template(
    start: str, end: str, assistant: str, content: str = "m.content", before: str = "", after: str = ""
) -> str:
    role = f"(m.role if m.role != 'assistant' else '{assistant}')"
    turn = f"{{{{ '{start}' + {role} + '\\n' + {content} + '{end}\\n' }}}}"
    asking = f"{{% if add_generation_prompt %}}{{{{ '{start}{assistant}\\n' }}}}{after}{{% endif %}}"
    return f"{before}{{% for m in messages %}}{turn}{{% endfor %}}{asking}"


# Each family's special tokens (the first is end-of-text), and a chat template that imitates the real one.
CHATS = {
    "llama": (
        ["<|im_end|>", "<|im_start|>"],
        _template("<|im_start|>", "<|im_end|>", "assistant"),
    ),
    "gemma2": (
        ["<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>"],
        _template("<start_of_turn>", "<end_of_turn>", "model", "m.content | trim", "<bos>"),
    ),
    "gemma4": (
        ["<eos>", "<bos>", "<|turn>", "<turn|>", "<|think|>", "<|channel>", "<channel|>"],
        _template(
            *("<|turn>", "<turn|>", "model", "m.content | trim"),
            before="<bos>{% if enable_thinking %}<|turn>system\n<|think|><turn|>{{ '\\n' }}{% endif %}",
            after="{% if not enable_thinking %}<|channel>thought\n<channel|>{% endif %}",
        ),
    ),
    "qwen3_5": (
        ["<|im_end|>", "<|im_start|>", "<think>", "</think>"],
        _template(
            *("<|im_start|>", "<|im_end|>", "assistant", "m.content | trim"),
            after="{{ '<think>\\n' if enable_thinking else '<think>\\n\\n</think>\\n\\n' }}",
        ),
    ),
}
_TEXT = """The village talks by day, and votes for one player. The werewolves attack at night.\n\n
You are the seer. I am a villager, and I suspect Bob. Alice said that Eve is a werewolf!\n\n\n
{"reason": "he changed his story", "target": "Charlie"} Who is the medium, the madman or the bodyguard?
私は占い師です。ボブさんは人狼でした。\n\nイブさんとイザベラさんは村人だと思います。今日は誰に投票しますか？"""


@cache
def _tokenizer(family: str) -> str:
    """A tokenizer as JSON: byte-level BPE or, for Gemma, SentencePiece-style BPE with byte fallback."""
    if not family.startswith("gemma"):
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=440, initial_alphabet=alphabet, show_progress=False)
        tokenizer.train_from_iterator([_TEXT], trainer)
    else:
        pieces = Tokenizer(models.BPE())
        pieces.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_next")
        alphabet = [chr(code) for code in range(32, 127)]
        trainer = trainers.BpeTrainer(vocab_size=260, initial_alphabet=alphabet, show_progress=False)
        pieces.train_from_iterator([*_TEXT.split("\n"), "\n\n\n", "\n\n"], trainer)
        trained = json.loads(pieces.to_str().replace(" ", "▁"))["model"]
        words = [*(f"<0x{byte:02X}>" for byte in range(256)), *trained["vocab"]]
        merges = [tuple(pair) for pair in trained["merges"]]
        tokenizer = Tokenizer(models.BPE({w: n for n, w in enumerate(words)}, merges, byte_fallback=True))
        tokenizer.normalizer = normalizers.Replace(" ", "▁")
        tokenizer.decoder = decoders.Sequence(
            [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
        )
    markers = CHATS[family][0]
    tokenizer.add_tokens([AddedToken(m, special="think>" not in m, normalized=False) for m in markers])
    return str(tokenizer.to_str())


def write_model(
    folder: Path,
    family: str = "llama",
    bits: int | None = None,
    seed: int = 0,
    *,
    changes: Mapping[str, Any] | None = None,
    dtype: str = "float32",
) -> Path:
    """Write a model of one of `CONFIGS`, with any `changes` to its sizes, and return its folder."""
    folder.mkdir(parents=True)
    markers, template = CHATS[family]
    (folder / "tokenizer.json").write_text(_tokenizer(family), encoding="utf-8")
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": markers[0]}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    (folder / "chat_template.jinja").write_text(template, encoding="utf-8")
    # The vocabulary size exceeds the tokenizer's, as it does in real models.
    config = {"model_type": family, "vocab_size": 576, **deepcopy(CONFIGS[family])}
    config.get("text_config", config).update(changes or {})
    if bits:
        config["quantization"] = {"bits": bits, "group_size": 32}
    (folder / "config.json").write_text(json.dumps(config))
    # On a thread of its own, so that no array or stream is left on the caller's.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_write_weights, folder, config, seed, dtype).result()
    return folder


def _write_weights(folder: Path, config: dict[str, Any], seed: int, dtype: str) -> None:
    from wolfdesk.inference.engine.runtime import mx, tree_flatten

    # isort: split
    from mlx.nn.layers.quantized import quantize

    mx.random.seed(seed)
    family = import_module(f"mlx_lm.models.{config['model_type']}")
    model = family.Model(family.ModelArgs.from_dict(deepcopy(config)))
    model.set_dtype(getattr(mx, dtype))
    if "quantization" in config:
        quantize(model, **config["quantization"])
    mx.save_safetensors(str(folder / "model.safetensors"), dict(tree_flatten(model.parameters())))
    mx.clear_streams()
