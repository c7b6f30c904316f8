"""Imports MLX and mlx-lm after the setup that must precede them. Other modules import them from here."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from wolfdesk.inference import machine

if sys.platform == "linux":
    with suppress(OSError):
        # OpenBLAS's threads spin while they wait, so they get only half of the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, len(os.sched_getaffinity(0)) // 2)))
        if {"avx512vl", "avx512bw", "avx512dq"} <= set(Path("/proc/cpuinfo").read_text().split()):
            # OpenBLAS assumes that a processor newer than itself has no AVX-512.
            os.environ.setdefault("OPENBLAS_CORETYPE", "SkylakeX")
        # MLX's wheel links a reference BLAS, some twenty times slower. The first library loaded wins.
        ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")

import mlx.core as mx
from mlx.nn.layers.linear import Linear
from mlx.utils import tree_flatten
from mlx_lm.models import gemma2
from mlx_lm.models.cache import BatchKVCache, KVCache, RotatingKVCache, make_prompt_cache
from mlx_lm.utils import load_model, load_tokenizer

__all__ = [
    "BatchKVCache",
    "KVCache",
    "Linear",
    "RotatingKVCache",
    "gemma2",
    "load_model",
    "load_tokenizer",
    "make_prompt_cache",
    "mx",
    "tree_flatten",
]

ON_GPU = mx.default_device() == mx.gpu
BUFFER_POOL = 256_000_000
"""The bytes of freed buffers that MLX may always keep, for the small arrays of a forward pass."""
_wired = False


def prepare() -> int:
    """Set MLX's limits. Returns the bytes available for models and caches, including what they now use."""
    mx.set_cache_limit(BUFFER_POOL)
    return (machine.working_set() or psutil.virtual_memory().available + mx.get_active_memory()) - BUFFER_POOL


def wire(wired: bool) -> None:
    """Keep Metal's buffers from being paged out, or stop doing so.

    Wiring can panic macOS's kernel. In ml-explore/mlx#3186, the only safe setup never called
    `set_wired_limit`, so it is called here only when the setting changes.
    """
    global _wired
    if wired != _wired:
        mx.set_wired_limit(machine.working_set() if wired else 0)
        _wired = wired


def size_buffer_pool(copies: int, memory: int) -> None:
    """Let MLX keep freed buffers for `copies` bytes of caches, as far as `memory` has room for them.

    Each request works on a copy of its seat's cache, about 2 GB late in a game of a 70B model, so reuse saves
    allocating that again. MLX reuses a buffer only for an array of about its size, so twice as many bytes are
    kept. A full pool rejects new buffers and keeps stale ones, so the oldest are dropped here.
    """
    kept = max(0, BUFFER_POOL + min(2 * copies, memory - mx.get_active_memory()))
    if mx.get_cache_memory() > kept:
        mx.set_cache_limit(kept)
        mx.array(0)  # Metal applies a lower limit at its next allocation.
    mx.set_cache_limit(kept + copies)
