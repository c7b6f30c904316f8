"""A model's caches, one for each layer: copying, sizing and batching them, and undoing tokens."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from wolfdesk.inference.engine.runtime import BatchKVCache, KVCache, RotatingKVCache, make_prompt_cache, mx

Caches: TypeAlias = list[Any]
"""One of mlx-lm's caches for each layer. They hold one sequence of tokens, or a batch of several."""
_BATCH_ROOM = 32
"""The tokens that a new batch has room for at least. Growing copies the whole batch."""


@dataclass
class CacheState:
    """The model's caches after `ids`.

    Sliding-window and recurrent caches cannot be trimmed, so to keep a state, copy it before extending it.
    """

    ids: list[int]
    caches: Caches
    draft: "CacheState | None" = None
    """The draft model's state, which may be some tokens behind."""

    def copy(self) -> "CacheState":
        """A cheap copy: the arrays share their memory until one is written to."""
        return CacheState(list(self.ids), copy.deepcopy(self.caches), self.draft and self.draft.copy())

    @property
    def size(self) -> int:
        return sum(cache.nbytes for cache in self.caches) + (self.draft.size if self.draft else 0)


class _AlignedCache(KVCache):  # type: ignore[misc]
    def update_and_fetch(self, keys: mx.array, values: mx.array) -> Any:
        _reserve(self, self.offset + keys.shape[2])
        return super().update_and_fetch(keys, values)


def _reserve(cache: Any, tokens: int) -> None:
    """Grow a KV cache to a multiple of its `step`, so that other caches can reuse its freed buffers.

    mlx-lm's cache grows to its current length plus a multiple of `step`, a size that seldom recurs.
    """
    if cache.keys is not None and (capacity := cache.keys.shape[2]) < tokens:
        room = [(0, 0), (0, 0), (0, tokens + -tokens % cache.step - capacity), (0, 0)]
        cache.keys, cache.values = mx.pad(cache.keys, room), mx.pad(cache.values, room)


def empty(model: Any) -> Caches:
    return [_AlignedCache() if type(cache) is KVCache else cache for cache in make_prompt_cache(model)]


def growth(caches: Sequence[Any]) -> Iterator[tuple[int, int | None]]:
    """For each cache, the bytes that a token adds, and the tokens at which it stops growing."""
    for cache in caches:
        if hasattr(cache, "caches"):
            yield from growth(cache.caches)
        elif isinstance(keys := getattr(cache, "keys", None), mx.array):
            yield cache.nbytes // keys.shape[-2], getattr(cache, "max_size", None)
        else:
            yield cache.nbytes, 1


def shrink_to_windows(caches: Caches) -> None:
    """Free what has slid out of each window. mlx-lm's sliding cache holds its window and the last pass."""
    for cache in caches:
        if isinstance(cache, RotatingKVCache) and (excess := cache._idx - cache.max_size) > 0:
            cache.keys, cache.values = cache._trim(excess, cache.keys), cache._trim(excess, cache.values)
            cache._idx = cache.max_size


def join(batch: Caches, rows: int, joining: Sequence[Caches]) -> Caches:
    """The caches of a batch of `rows` sequences, with the `joining` ones after them.

    A lone sequence keeps its plain caches, which need no padding or mask. Layers are copied and freed one at
    a time, so that the batch is never in memory twice. That empties every list that is passed in.
    """
    if rows == 1:
        rows, joining = 0, [batch, *joining]
    joined = []
    while joining[0]:
        layers = [caches.pop(0) for caches in joining]
        layer = layers[0].merge(layers) if rows or len(layers) > 1 else layers[0]
        if rows:
            batch[0].extend(layer)
            layer = batch.pop(0)
        if isinstance(layer, BatchKVCache):
            _reserve(layer, layer.size() + _BATCH_ROOM)
        mx.eval(layer.state)
        joined.append(layer)
    return joined


def keep_rows(batch: Caches, kept: Sequence[int]) -> None:
    """Remove all but some rows from a batch, a layer at a time. A lone row gets plain caches again."""
    for at, layer in enumerate(batch):
        if len(kept) == 1:
            batch[at] = layer.extract(kept[0])
        elif _common_padding(layer, kept) > _BATCH_ROOM:
            # Filtering would leave the batch as wide as the long row that has gone.
            [batch[at]] = join([], 0, [[layer.extract(row)] for row in kept])
        else:
            layer.filter(list(kept))
        mx.eval(batch[at].state)


def _common_padding(layer: Any, rows: Sequence[int]) -> int:
    padding = None if layer.left_padding is None else layer.left_padding.tolist()
    return min(padding[row] for row in rows) if padding else 0


def can_undo(caches: Caches) -> bool:
    """Whether `undo` works. A recurrent cache mixes every token into one state."""
    return all(isinstance(cache, KVCache | RotatingKVCache) for cache in caches)


def undo(caches: Caches, count: int) -> None:
    """Remove the last `count` tokens, which must be fewer than those of the last pass."""
    for cache in caches if count else ():
        if isinstance(cache, RotatingKVCache):
            # After a pass of several tokens it is in order, and still holds the first token's window.
            cache.keys, cache.values = cache.keys[..., :-count, :], cache.values[..., :-count, :]
        cache.trim(count)


@contextmanager
def scratch(state: CacheState) -> Iterator[Caches]:
    """The state's caches, to extend for a while. Afterwards the state is as it was."""
    # A growing cache can be trimmed, which saves copying it.
    yield [cache if isinstance(cache, KVCache) else copy.deepcopy(cache) for cache in state.caches]
    for cache in state.caches:
        if isinstance(cache, KVCache):
            cache.trim(cache.offset - len(state.ids))
