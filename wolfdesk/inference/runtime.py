"""MLX and mlx-lm, imported with what has to come first. The rest of the room imports them from here."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

if sys.platform == "linux":
    with suppress(OSError):
        # Its threads spin while they wait, so they are left half of the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, len(os.sched_getaffinity(0)) // 2)))
        if {"avx512vl", "avx512bw", "avx512dq"} <= set(Path("/proc/cpuinfo").read_text().split()):
            # It takes a processor newer than itself for one with no AVX-512.
            os.environ.setdefault("OPENBLAS_CORETYPE", "SkylakeX")
        # MLX's wheel links a reference BLAS, some twenty times slower. The first library loaded wins.
        ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")

import mlx.core as mx
from mlx.nn.layers.linear import Linear
from mlx.utils import tree_flatten
from mlx_lm.models.cache import ArraysCache, make_prompt_cache
from mlx_lm.utils import load_model, load_tokenizer

__all__ = ["ArraysCache", "Linear", "load_model", "load_tokenizer", "make_prompt_cache", "mx", "tree_flatten"]

ON_GPU = mx.default_device() == mx.gpu
BUFFER_POOL = 256_000_000
"""The most that MLX may hold in freed buffers. Left alone, that can outgrow the machine's memory."""


def prepare() -> int:
    """Set MLX's limits. Returns the bytes that models and their caches may take, those loaded included."""
    mx.set_cache_limit(BUFFER_POOL)
    if working_set := int(mx.device_info().get("max_recommended_working_set_size", 0)):
        # Wired memory with concurrent requests can panic macOS's kernel (ml-explore/mlx#3186).
        if os.environ.get("WOLFDESK_WIRED") == "1":
            mx.set_wired_limit(working_set)
        return working_set - BUFFER_POOL
    return psutil.virtual_memory().available + mx.get_active_memory() - BUFFER_POOL
