"""Whether a folder holds a whole model, and what can be told of it without reading a weight."""

import json
import re
import shlex
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from wolfdesk.errors import WolfdeskError

LLAMA_SERVER = "http://127.0.0.1:8080/v1"


class GgufError(WolfdeskError):
    def __init__(self, finding: str, model: str) -> None:
        """`model` is a file's path, or a repository's id."""
        self.command = serving(model)
        super().__init__(
            f"{finding}. GGUF is llama.cpp's format, which MLX does not load. Serve it with "
            f"`{self.command}`, then add that server in the Models tab, or with `wolfdesk models add NAME "
            f"--backend openai --base-url {LLAMA_SERVER}`. LM Studio and Ollama can serve it too. "
            "Or use the same model in safetensors; mlx-community on Hugging Face has most."
        )


def serving(gguf: str) -> str:
    """The command that serves a GGUF file or repository at `LLAMA_SERVER`."""
    option = "-m" if gguf.lower().endswith(".gguf") or Path(gguf).is_absolute() else "-hf"
    return f"llama-server {option} {shlex.quote(gguf)} --port 8080"


def only_gguf(names: Collection[str]) -> str | None:
    """The first GGUF model among files that hold no other weights. An `mmproj` only adds sight to one."""
    ggufs = (name for name in names if name.lower().endswith(".gguf"))
    return None if _weights(names) else min(ggufs, key=lambda name: ("mmproj" in name, name), default=None)


def lacks(names: Collection[str]) -> str | None:
    """Why these files are no model, as the end of a sentence. None if they are one."""
    weights = _weights(names)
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
    if _is_gguf(folder):
        raise GgufError(f"{folder} is a GGUF file", str(folder))
    try:
        names = files_in(folder)
    except NotADirectoryError as error:
        raise WolfdeskError(
            f"{folder} is a file. Give the model's folder, which holds config.json."
        ) from error
    except OSError as error:
        raise WolfdeskError(
            f"Cannot read the model folder {folder}: {error.strerror}. Check the path."
        ) from error
    if gguf := only_gguf(names):
        raise GgufError(f"{folder} holds only GGUF weights", str(folder / gguf))
    if fault := lacks(names):
        raise WolfdeskError(f"{folder} {fault}")


def size(folder: Path) -> int:
    """The bytes of its weights."""
    return sum((folder / name).stat().st_size for name in _weights(files_in(folder)))


def is_quantized(folder: Path) -> bool:
    config = settings(folder / "config.json")
    return bool(config.get("quantization") or config.get("quantization_config"))


def can_chat(folder: Path) -> bool:
    """Whether it has a chat template, as a model for speech, pictures or search has not."""
    return any(folder.glob("chat_template.*")) or bool(
        settings(folder / "tokenizer_config.json").get("chat_template")
    )


def settings(path: Path) -> dict[str, Any]:
    """A JSON file's keys, or none if it is damaged. Whatever loads the model explains that."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(found := json.loads(path.read_bytes()), dict):
            return found
    return {}


def _weights(names: Collection[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"model.*\.safetensors", name)]


def _is_gguf(path: Path) -> bool:
    with suppress(OSError):
        if path.is_dir():
            return False
        if path.is_file() and path.suffix.lower() != ".gguf":
            # Ollama names its files by their checksums.
            with path.open("rb") as file:
                return file.read(4) == b"GGUF"
    return path.suffix.lower() == ".gguf"
