"""Quantizing a model's weights with mlx-lm, in the conversion's child process."""

import json
import os
import shutil
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from wolfdesk.errors import InvalidValueError
from wolfdesk.inference.engine.runtime import load_model, load_tokenizer, mx, tree_flatten

# isort: split
from mlx_lm.utils import make_shards, quantize_model, save_config

_GROUP = 64
_SHARD_GIBIBYTES = 1
"""Only one shard is in memory at a time, so a model larger than the memory can be converted."""
# No *.py: code that comes with a model is never run. Its licence goes with it.
_COPIED = ("*.json", "*.jinja", "tokenizer.model", "merges.txt", "LICENSE*")


def quantize(source: Path, target: Path, bits: int, progress: Callable[[int, int], None]) -> None:
    """Write the model to an empty folder. `config.json` comes last, so a partial copy never looks whole."""
    if not load_tokenizer(source, {"trust_remote_code": False}).has_chat_template:
        raise InvalidValueError("models.no_chat_template")
    mx.set_cache_limit(0)
    model, config = load_model(source, lazy=True)
    has_vision = "vision_tower" in getattr(model, "model", {})
    with redirect_stdout(StringIO()):
        model, config = quantize_model(model, config, _GROUP, bits)
    shards = list(filter(None, make_shards(dict(tree_flatten(model.parameters())), _SHARD_GIBIBYTES)))
    del model
    done, total = 0, sum(array.nbytes for shard in shards for array in shard.values())
    index: dict[str, str] = {}
    for number, shard in enumerate(shards, 1):
        for array in shard.values():
            progress(done, total)
            mx.eval(array)
            done += array.nbytes
        name = f"model-{number:05}-of-{len(shards):05}.safetensors"
        mx.save_safetensors(str(target / name), shard, metadata={"format": "mlx"})
        index |= dict.fromkeys(shard, name)
        shard.clear()
    for file in (file for pattern in _COPIED for file in source.glob(pattern)):
        if file.is_file() and file.name != "config.json":
            shutil.copyfile(file, target / file.name)
    listing = {"metadata": {"total_size": total}, "weight_map": index}
    (target / "model.safetensors.index.json").write_text(json.dumps(listing, indent=2), encoding="utf-8")
    save_config(config, target / "config.json", keep_vision_config=has_vision)
    for file in target.iterdir():
        with file.open("rb") as written:
            os.fsync(written.fileno())
    progress(total, total)
