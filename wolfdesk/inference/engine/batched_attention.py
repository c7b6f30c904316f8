"""Several states in one forward pass: the weights are read once, and each state attends to its own cache.

mlx-lm's own batches pad the caches to one length and copy them into one array whenever a request joins.
Here a cache stays where it is, so joining and leaving cost nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from wolfdesk.inference.engine.runtime import ArraysCache, mx


@dataclass(frozen=True)
class _PerState:
    """Keys, values or masks, one per state. A model that does arithmetic on them cannot be batched."""

    each: Sequence[Any]


class _PackedCache:
    """One attention layer's caches in all the states, with the interface of a single cache."""

    def __init__(self, caches: Sequence[Any], lengths: Sequence[int], offset: mx.array) -> None:
        self._caches, self._lengths = caches, lengths
        self.offset = offset

    def make_mask(self, _: int, **options: Any) -> _PerState:
        return _PerState(
            [c.make_mask(n, **options) for c, n in zip(self._caches, self._lengths, strict=True)]
        )

    def update_and_fetch(self, keys: mx.array, values: mx.array) -> tuple[_PerState, _PerState]:
        new = zip(self._caches, _split(keys, self._lengths), _split(values, self._lengths), strict=True)
        all_keys, all_values = zip(*(cache.update_and_fetch(k, v) for cache, k, v in new), strict=True)
        return _PerState(all_keys), _PerState(all_values)


def is_recurrent(caches: Sequence[Any]) -> bool:
    """Whether any cache is recurrent. Such states share a pass only with equal numbers of tokens."""
    return any(isinstance(cache, ArraysCache) for cache in caches)


def forward(
    model: Any, caches: Sequence[Sequence[Any]], starts: Sequence[int], runs: Sequence[Sequence[int]]
) -> mx.array:
    """Feed the tokens `runs[i]` to `caches[i]`, which hold `starts[i]` tokens. Returns all the logits."""
    lengths = [len(run) for run in runs]
    # If the lengths differ, each token is a batch row with its own position, so no padding is needed.
    width = lengths[0] if len(set(lengths)) == 1 else 1
    offset = mx.array([at for s, n in zip(starts, lengths, strict=True) for at in range(s, s + n, width)])
    layers = list(zip(*caches, strict=True))
    packed = [
        ArraysCache.merge(each) if is_recurrent(each) else _PackedCache(each, lengths, offset)
        for each in layers
    ]
    with _separate_attention(lengths):
        logits = model(mx.array([token for run in runs for token in run]).reshape(-1, width), cache=packed)
    for layer, merged in zip(layers, packed, strict=True):
        if isinstance(merged, ArraysCache):
            for row, cache in enumerate(layer):
                # A slice would keep the whole batch's memory alive.
                cache.cache = [mx.contiguous(array[row : row + 1]) for array in merged.cache]
    flat: mx.array = logits.reshape(sum(lengths), -1)
    return flat


@contextmanager
def _separate_attention(lengths: Sequence[int]) -> Iterator[None]:
    """Replace MLX's attention with one that runs each state's queries against its own cache."""
    attend = mx.fast.scaled_dot_product_attention

    def attend_separately(q: mx.array, k: Any, v: Any, *, mask: Any = None, **options: Any) -> mx.array:
        if not isinstance(k, _PerState):
            return attend(q, k, v, mask=mask, **options)
        rows = zip(_split(q, lengths), k.each, v.each, mask.each, strict=True)
        joined = mx.concatenate([attend(*row, mask=own, **options) for *row, own in rows], axis=2)
        batch, heads, width, _ = q.shape
        return joined.reshape(heads, batch, width, -1).swapaxes(0, 1)

    mx.fast.scaled_dot_product_attention = attend_separately
    try:
        yield
    finally:
        mx.fast.scaled_dot_product_attention = attend


def _split(array: mx.array, lengths: Sequence[int]) -> list[mx.array]:
    """Split batch × heads × tokens × features into each state's 1 × heads × tokens × features."""
    _, heads, _, features = array.shape
    in_order = array.swapaxes(0, 1).reshape(1, heads, -1, features)
    return list(mx.split(in_order, list(accumulate(lengths[:-1])), axis=2))
