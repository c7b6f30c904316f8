"""A model's weights, and the forward passes over them."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.engine import cpu
from wolfdesk.inference.engine.runtime import ON_GPU, KVCache, load_model, make_prompt_cache, mx, tree_flatten

Logits = NDArray[np.float32]

_CHUNK_SECONDS = 1.0
"""The target duration of a prefill pass, which is also how long Stop can take."""
_FIRST_CHUNK, _SMALLEST_CHUNK, _LARGEST_CHUNK = 32, 16, 512
"""Tokens. A pass reads every weight however few its tokens, so smaller chunks only waste time."""
_LOADING_STEP_BYTES = 200_000_000
_DEFAULT_CONTEXT_TOKENS = 4096


@dataclass
class CacheState:
    """The model's caches after `ids`.

    Sliding-window and recurrent caches cannot be trimmed, so to keep a state, copy it before extending it.
    """

    ids: list[int]
    caches: list[Any]

    def copy(self) -> "CacheState":
        """A cheap copy: the arrays share their memory until one is written to."""
        return CacheState(list(self.ids), copy.deepcopy(self.caches))

    @property
    def size(self) -> int:
        return sum(cache.nbytes for cache in self.caches)


class _AlignedCache(KVCache):  # type: ignore[misc]
    """A KV cache whose capacity is a multiple of `step`, so that other caches can reuse its freed buffers.

    mlx-lm's cache grows to its current length plus a multiple of `step`, a size that seldom recurs.
    Sliding-window caches are not aligned, so their buffers are reused less often.
    """

    keys: mx.array | None
    values: mx.array

    def update_and_fetch(self, keys: mx.array, values: mx.array) -> Any:
        if self.keys is not None and (short := self.offset + keys.shape[2] - self.keys.shape[2]) > 0:
            room = [(0, 0), (0, 0), (0, short + -short % self.step), (0, 0)]
            self.keys, self.values = mx.pad(self.keys, room), mx.pad(self.values, room)
        return super().update_and_fetch(keys, values)


class Network:
    def __init__(self, folder: Path) -> None:
        """Reads only the files' headers, which give every size. `load` reads the weights."""
        self.model, config = load_model(folder, lazy=True)
        config = (config.get("text_config") or {}) | {key: value for key, value in config.items() if value}
        self.stop_ids = config.get("eos_token_id")
        self._context: int | None = config.get("max_position_embeddings")
        if config["model_type"] == "gemma2":
            # mlx-lm's Gemma 2 has no sliding window, so it drifts where the window would begin to slide.
            self._context = config.get("sliding_window", 4096)
        if not ON_GPU:
            cpu.adapt(self.model)
        if quantized := config.get("quantization"):
            mode = quantized.get("mode", "affine")
            self.quantization: str = f"{quantized['bits']}-bit" if mode == "affine" else mode
        else:
            self.quantization = str(max(self._weights(), key=lambda array: array.size).dtype).split(".")[-1]
        if "gemma" in config["model_type"]:
            # Gemma's activations overflow float16, in which older conversions are stored.
            self.model.set_dtype(mx.bfloat16, lambda dtype: dtype == mx.float16)
        self.size = sum(array.nbytes for array in self._weights())
        self._chunk = _FIRST_CHUNK

        # MLX is lazy, so this pass yields shapes and computes nothing.
        trial = self.start()
        self.width: int = self.model(mx.array([[0]]), cache=trial.caches).shape[-1]
        self._growth = list(_growth(trial.caches))

    def load(self, check: Callable[[], None]) -> None:
        """Read the weights in steps, calling `check` between them so that loading can be cancelled."""
        step: list[mx.array] = []
        for array in self._weights():
            step.append(array)
            if sum(each.nbytes for each in step) >= _LOADING_STEP_BYTES:
                check()
                mx.eval(step)
                step = []
        mx.eval(step)

    def context(self, wanted: int | None) -> int:
        """The usable context: the model's own, or less if less is wanted."""
        return min(filter(None, (self._context, wanted)), default=_DEFAULT_CONTEXT_TOKENS)

    def state_size(self, tokens: int) -> int:
        """The approximate bytes of a state that holds this many tokens."""
        return sum(each * min(tokens, most or tokens) for each, most in self._growth)

    def start(self) -> CacheState:
        caches = make_prompt_cache(self.model)
        return CacheState([], [_AlignedCache() if type(cache) is KVCache else cache for cache in caches])

    def prefill(self, state: CacheState, ids: Sequence[int]) -> None:
        """Extend the state in one pass, and size the next chunk by the time that this one took."""
        began = perf_counter()
        self._forward(state, ids)
        # Asking for the caches alone skips the projection to the vocabulary.
        _compute(state)
        tokens_in_target = int(len(ids) * _CHUNK_SECONDS / (perf_counter() - began))
        if len(ids) >= self._chunk or tokens_in_target < len(ids):
            self._chunk = max(_SMALLEST_CHUNK, min(tokens_in_target, 4 * len(ids), _LARGEST_CHUNK))

    def next_logits(self, state: CacheState, ids: Sequence[int]) -> Logits:
        """Extend the state in one pass, and return the logits of the next token."""
        return self._computed(state, self._forward(state, ids)[-1])

    def _forward(self, state: CacheState, ids: Sequence[int]) -> mx.array:
        state.ids += ids
        logits: mx.array = self.model(mx.array([list(ids)]), cache=state.caches)
        return logits[0]

    def _computed(self, state: CacheState, logits: mx.array) -> Logits:
        logits = logits.astype(mx.float32)
        _compute(state, logits)
        computed = np.array(logits)
        if not np.isfinite(computed.max(axis=-1)).all():
            raise self._why_not_finite()
        return computed

    def _why_not_finite(self) -> WolfdeskError:
        weights = self._weights()
        if not all(mx.isfinite(array).all() for array in weights):
            return WolfdeskError("engine.damaged_weights")
        if any(array.dtype == mx.float16 for array in weights):
            return WolfdeskError("engine.float16_overflow")
        return WolfdeskError("engine.not_a_number")

    def _weights(self) -> list[mx.array]:
        return list(dict(tree_flatten(self.model.parameters())).values())


def _compute(state: CacheState, *arrays: mx.array) -> None:
    try:
        mx.eval(*arrays, [cache.state for cache in state.caches])
    except (RuntimeError, MemoryError) as error:
        raise WolfdeskError("engine.mlx_stopped", error=error) from error


def _growth(caches: Sequence[Any]) -> Iterator[tuple[int, int | None]]:
    """For each cache, the bytes that a token adds, and the tokens at which it stops growing."""
    for cache in caches:
        if hasattr(cache, "caches"):
            yield from _growth(cache.caches)
        elif isinstance(keys := getattr(cache, "keys", None), mx.array):
            yield cache.nbytes // keys.shape[-2], getattr(cache, "max_size", None)
        else:
            yield cache.nbytes, 1
