"""Seeded randomness. Every draw has its own generator, so no draw depends on those before it."""

import hashlib
import random


def derive(seed: int, *purpose: str | int) -> int:
    """A seed for one purpose, the same on every machine and in every run."""
    key = "/".join(str(part) for part in (seed, *purpose))
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) >> 1


def draw(seed: int, *purpose: str | int) -> random.Random:
    return random.Random(derive(seed, *purpose))
