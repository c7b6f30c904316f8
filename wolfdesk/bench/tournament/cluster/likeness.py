"""Digests by which two machines know that they would play the same game."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import wolfdesk
from wolfdesk.errors import WolfdeskError
from wolfdesk.paths import ASSETS

_CODE = ("game", "reasoning", "language", "players", "inference", "bench/tournament")
_WORDS = ("playbooks/*/*.md", "prompts/*/*.txt", "phrases/*/*.toml")


@cache
def build() -> str:
    """A version alone would let an edited checkout pass. It is kept, as the code that was imported is."""
    package = Path(wolfdesk.__file__).parent
    code = [package / "table.py", *(path for room in _CODE for path in (package / room).rglob("[!.]*.py"))]
    words = (path for each in _WORDS for path in ASSETS.glob(each) if not path.name.startswith("."))
    digest = hashlib.sha256((_digest(package, code) + _digest(ASSETS, words)).encode()).hexdigest()
    return f"Wolfdesk {version('wolfdesk')} ({digest[:12]}) on Python 3.{sys.version_info.minor}"


def weights(folder: Path) -> str:
    """A model in a folder has no revision to go by. Its files are read once, unless they change."""
    try:
        kinds = (".safetensors", ".json", ".jinja", ".model", ".txt")
        paths = sorted(path for path in folder.glob("[!.]*") if path.suffix in kinds)
        return _weights(folder, tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths))
    except OSError as error:
        raise WolfdeskError(f"Cannot read {folder}: {error.strerror}. Check the folder.") from error


@cache
def _weights(folder: Path, files: tuple[tuple[Path, int, int], ...]) -> str:
    return _digest(folder, (path for path, _, _ in files))


def _digest(root: Path, paths: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            whole.update(
                f"{path.relative_to(root)}\0".encode() + hashlib.file_digest(file, "sha256").digest()
            )
    return whole.hexdigest()
