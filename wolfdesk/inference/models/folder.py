"""Checking that a folder holds a complete model, and describing it, without reading a weight."""

import json
import re
import shlex
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from wolfdesk.errors import KeyedError, Message, WolfdeskError

LLAMA_SERVER = "http://127.0.0.1:8080/v1"


class GgufError(WolfdeskError):
    def __init__(self, finding: Message, model: str) -> None:
        """`finding` says what was found. `model` is a GGUF file's path, or a repository's id."""
        self.command = serving(model)
        super().__init__("models.gguf", finding=finding, command=self.command, address=LLAMA_SERVER)


def serving(gguf: str) -> str:
    """The command that serves a GGUF file or repository at `LLAMA_SERVER`."""
    option = "-m" if gguf.lower().endswith(".gguf") or Path(gguf).is_absolute() else "-hf"
    return f"llama-server {option} {shlex.quote(gguf)} --port 8080"


def only_gguf(names: Collection[str]) -> str | None:
    """The first GGUF file, or None if there are MLX weights. `mmproj` vision add-ons are chosen last."""
    ggufs = (name for name in names if name.lower().endswith(".gguf"))
    return None if _weights(names) else min(ggufs, key=lambda name: ("mmproj" in name, name), default=None)


def missing_files(names: Collection[str]) -> str:
    """Up to three files that a model needs and `names` lacks, as text. Empty for a complete model."""
    weights = _weights(names)
    missing = [] if "config.json" in names else ["config.json"]
    if not weights:
        missing.append("model.safetensors")
    # The index file is ignored, since converted models often keep the original model's index.
    for shard in filter(None, (re.fullmatch(r"(.*)-\d{5}-of-(\d{5})\.safetensors", w) for w in weights)):
        wanted = (f"{shard[1]}-{n:05}-of-{shard[2]}.safetensors" for n in range(1, int(shard[2]) + 1))
        missing += [name for name in wanted if name not in names and name not in missing]
    if not {"tokenizer.json", "tokenizer.model", "vocab.json"} & set(names):
        missing.append("tokenizer.json")
    return ", ".join(missing[:3])


def files_in(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if path.is_file()]


def check(folder: Path) -> None:
    if _is_gguf(folder):
        raise GgufError(Message("models.gguf_file", path=folder), str(folder))
    try:
        names = files_in(folder)
    except NotADirectoryError as error:
        raise WolfdeskError("models.is_a_file", folder=folder) from error
    except OSError as error:
        raise WolfdeskError("models.cannot_read_folder", folder=folder, error=error) from error
    if gguf := only_gguf(names):
        raise GgufError(Message("models.only_gguf", model=folder), str(folder / gguf))
    if missing := missing_files(names):
        raise WolfdeskError("models.incomplete", model=folder, missing=missing)


def cause_of(error: Exception) -> Message | str:
    """One line on why a model's files are unusable. The libraries raise errors of every class for that."""
    if isinstance(error, KeyedError):
        return error.message
    line = str(error).strip().partition("\n")[0][:200].rstrip(".: ")
    if isinstance(error, KeyError):
        return Message("models.cause_missing", key=line)
    # mlx-lm has no error class for this.
    unsupported = re.fullmatch("Model type (.+) not supported", line)
    return Message("models.unsupported_type", kind=unsupported[1]) if unsupported else line


def size(folder: Path) -> int:
    """The bytes of the model's weights."""
    return sum((folder / name).stat().st_size for name in _weights(files_in(folder)))


def is_quantized(folder: Path) -> bool:
    config = settings(folder / "config.json")
    return bool(config.get("quantization") or config.get("quantization_config"))


def can_chat(folder: Path) -> bool:
    """Whether the model has a chat template. Models for speech, pictures or search have none."""
    return any(folder.glob("chat_template.*")) or bool(
        settings(folder / "tokenizer_config.json").get("chat_template")
    )


def settings(path: Path) -> dict[str, Any]:
    """A JSON file's object. Empty if the file is missing or damaged, which loading the model reports."""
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
