"""This computer's memory for models, and its disk space."""

import platform
import shutil
import sys
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path

import psutil

GIGABYTE = 1_000_000_000
_CACHE_SHARE = 0.25
"""Roughly what the seats' caches add over a long game, as a share of the weights."""


class MemoryFit(Enum):
    FITS = "fits"
    TIGHT = "tight"
    """The weights fit, with little left for caches."""
    TOO_LARGE = "too_large"


def has_apple_gpu() -> bool:
    return platform.system() == "Darwin" and platform.machine() == "arm64"


def memory() -> int:
    """Installed memory, in bytes."""
    return psutil.virtual_memory().total


def room() -> int:
    """The bytes that models and their caches may take: Metal's working set, or else a share of the memory."""
    return working_set() or int(memory() * (2 / 3 if has_apple_gpu() and memory() <= 32 * 2**30 else 3 / 4))


def memory_figures() -> dict[str, str]:
    """Text for the user: `installed` memory (in GiB, labelled GB as Apple does) and the models' `budget`."""
    return {"installed": f"{memory() / 2**30:.0f} GB", "budget": amount(room())}


@cache
def working_set() -> int:
    """Metal's recommended working set in bytes, or 0 without Metal. It follows `iogpu.wired_limit_mb`."""
    if sys.platform == "darwin":
        with suppress(ImportError, RuntimeError):
            import mlx.core as mx

            return int(mx.device_info().get("max_recommended_working_set_size", 0))
    return 0


def fit(weights: int) -> MemoryFit:
    if weights * (1 + _CACHE_SHARE) <= room():
        return MemoryFit.FITS
    return MemoryFit.TIGHT if weights <= room() else MemoryFit.TOO_LARGE


def existing(path: Path) -> Path:
    """`path` or its nearest existing ancestor, which shows the disk that `path` would be on."""
    return next(place for place in (path.absolute(), *path.absolute().parents) if place.exists())


def free_disk(path: Path) -> int:
    return shutil.disk_usage(existing(path)).free


def amount(size: float) -> str:
    """A number of bytes as text, in decimal GB, MB or kB."""
    if size >= GIGABYTE:
        return f"{size / GIGABYTE:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
