"""What this computer has, found without importing MLX."""

import platform

import psutil

GIGABYTE = 1_000_000_000


def has_apple_gpu() -> bool:
    return platform.system() == "Darwin" and platform.machine() == "arm64"


def memory() -> int:
    """Installed memory, in bytes."""
    return psutil.virtual_memory().total


def amount(size: float) -> str:
    """A number of bytes, as people say it."""
    if size >= GIGABYTE:
        return f"{size / GIGABYTE:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
