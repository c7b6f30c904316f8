"""Whether a folder holds a whole model, told from its file names alone."""

import re
from collections.abc import Collection
from pathlib import Path

from wolfdesk.errors import WolfdeskError

GGUF = (
    "GGUF is llama.cpp's format, which MLX does not load. "
    "Use the same model in safetensors; mlx-community on Hugging Face has most. "
    "Or serve it with llama-server or Ollama, and add that with `wolfdesk models add --backend`."
)


def lacks(names: Collection[str]) -> str | None:
    """Why these files are no model, as the end of a sentence. None if they are one."""
    weights = [name for name in names if re.fullmatch(r"model.*\.safetensors", name)]
    if not weights and any(name.lower().endswith(".gguf") for name in names):
        return f"holds only GGUF weights. {GGUF}"
    absent = [] if "config.json" in names else ["config.json"]
    if not weights:
        absent.append("model.safetensors")
    # The index is no guide to the shards: converted models often carry the original's.
    for shard in filter(None, (re.fullmatch(r"(.*)-\d{5}-of-(\d{5})\.safetensors", w) for w in weights)):
        wanted = (f"{shard[1]}-{n:05}-of-{shard[2]}.safetensors" for n in range(1, int(shard[2]) + 1))
        absent += [name for name in wanted if name not in names and name not in absent]
    if not {"tokenizer.json", "tokenizer.model", "vocab.json"} & set(names):
        absent.append("tokenizer.json")
    if absent:
        return f"is not a whole model: it has no {', '.join(absent[:3])}. Choose another, or fetch it again."
    return None


def files_in(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if path.is_file()]


def check(folder: Path) -> None:
    if folder.suffix.lower() == ".gguf" and not folder.is_dir():
        raise WolfdeskError(f"{folder} is a GGUF file. {GGUF}")
    try:
        fault = lacks(files_in(folder))
    except NotADirectoryError as error:
        raise WolfdeskError(
            f"{folder} is a file. Give the model's folder, which holds config.json."
        ) from error
    except OSError as error:
        raise WolfdeskError(
            f"Cannot read the model folder {folder}: {error.strerror}. Check the path."
        ) from error
    if fault:
        raise WolfdeskError(f"{folder} {fault}")
