"""Digests of files, to tell whether a model's folder, the prompts or the code is still the same."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.paths import ASSETS


def weights(folder: Path) -> str:
    """A digest of a model's folder, used in place of a revision. Cached until a file changes."""
    try:
        kinds = (".safetensors", ".json", ".jinja", ".model", ".txt")
        paths = sorted(path for path in folder.glob("[!.]*") if path.suffix in kinds)
        return _weights(folder, tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths))
    except OSError as error:
        raise WolfdeskError("bench.cannot_read_model", folder=folder, error=error) from error


@cache
def _weights(folder: Path, files: tuple[tuple[Path, int, int], ...]) -> str:
    return digest(folder, (path for path, _, _ in files))


@cache
def shipped_prompts() -> str:
    """A digest of the shipped prompt templates, playbooks and questions."""
    patterns = ("prompts/*/*.txt", "playbooks/**/*.md", "phrases/*/probes.toml")
    return digest(ASSETS, [path for pattern in patterns for path in ASSETS.glob(pattern)])


def digest(root: Path, paths: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            whole.update(
                f"{path.relative_to(root)}\0".encode() + hashlib.file_digest(file, "sha256").digest()
            )
    return whole.hexdigest()
