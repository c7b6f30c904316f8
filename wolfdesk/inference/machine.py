"""What this computer has, found without importing MLX."""

import platform
import shutil
from enum import Enum
from pathlib import Path

import psutil

GIGABYTE = 1_000_000_000
_CACHES = 0.25
"""About what the seats' caches add to the weights over a long game."""


class Fit(Enum):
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
    """About the bytes that models may take. Metal's own figure needs MLX, and decides when one is loaded."""
    return int(memory() * (2 / 3 if has_apple_gpu() and memory() <= 32 * 2**30 else 3 / 4))


def fit(weights: int) -> Fit:
    if weights * (1 + _CACHES) <= room():
        return Fit.FITS
    return Fit.TIGHT if weights <= room() else Fit.TOO_LARGE


def existing(path: Path) -> Path:
    """The nearest folder that exists, and so the disk that `path` would be on."""
    return next(place for place in (path.absolute(), *path.absolute().parents) if place.exists())


def free_disk(path: Path) -> int:
    return shutil.disk_usage(existing(path)).free


def amount(size: float) -> str:
    """A number of bytes, as people say it."""
    if size >= GIGABYTE:
        return f"{size / GIGABYTE:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
