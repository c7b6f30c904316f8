"""The device that MLX runs on, whether it computes correctly, and whether all of it is installed."""

import ctypes
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from wolfdesk.inference.engine import runtime
from wolfdesk.inference.engine.network import BATCHED_FAMILIES
from wolfdesk.inference.engine.runtime import mx

FAMILIES = tuple(sorted(BATCHED_FAMILIES))
"""The catalogue's architectures, and the others that batching is tested on."""
_TOKENIZERS = ("GemmaTokenizer", "GPT2Tokenizer", "LlamaTokenizer", "Qwen2Tokenizer")


@dataclass(frozen=True)
class Device:
    gpu: str | None
    """The GPU's name, or None if MLX uses the CPU."""
    budget: int
    """The bytes that models and their caches may take."""
    error: float
    """The worst relative error of a few kernels against NumPy."""


def device() -> Device:
    # On a thread of its own, so that no array or stream is left on the caller's.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_device).result()


def blas() -> str | None:
    """The name of the BLAS in use, or None for the slow reference BLAS in MLX's Linux wheel."""
    if sys.platform == "darwin":
        return "Accelerate"
    describe = getattr(ctypes.CDLL(None), "openblas_get_config", None)
    if describe is None:
        return None
    describe.restype = ctypes.c_char_p
    return " ".join(describe().decode().split()[:2])


def peak_memory() -> int:
    return mx.get_peak_memory()


def missing_parts() -> Iterator[str]:
    """The families and tokenizers that fail to import. A bundler can miss them: they load by name."""
    import transformers
    from mlx_lm.utils import MODEL_REMAPPING

    for family in FAMILIES:
        try:
            import_module(f"mlx_lm.models.{MODEL_REMAPPING.get(family, family)}")
            # Loading a tokenizer reads the model's configuration, if transformers knows the family.
            if family in transformers.CONFIG_MAPPING:
                transformers.CONFIG_MAPPING[family]
        except (ImportError, ValueError):
            yield family
    for name in _TOKENIZERS:
        try:
            getattr(transformers, name)
        except (ImportError, AttributeError):
            yield name


def _device() -> Device:
    try:
        name = str(mx.device_info().get("device_name", "GPU")) if runtime.ON_GPU else None
        return Device(name, runtime.prepare(), float(np.max(list(_errors()))))
    finally:
        mx.clear_streams()


def _errors() -> Iterator[float]:
    """The relative error of a few kernels against NumPy. The cache checks cannot detect a wrong kernel."""
    q, k, v = np.random.default_rng(0).standard_normal((3, 64, 64), np.float32)
    packed = mx.quantize(mx.array(k), bits=4)
    weights = np.exp(q @ k.T / 8)
    heads = (mx.array(each)[None, None] for each in (q, k, v))
    for actual, expected in (
        (mx.array(q) @ mx.array(k), q @ k),
        (mx.quantized_matmul(mx.array(q), *packed, bits=4), q @ np.array(mx.dequantize(*packed, bits=4)).T),
        (mx.fast.scaled_dot_product_attention(*heads, scale=1 / 8), weights @ v / weights.sum(1)[:, None]),
    ):
        yield float(np.linalg.norm(np.array(actual) - expected) / np.linalg.norm(expected))
