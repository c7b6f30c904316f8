"""Drawing tokens from logits on the device, for a whole batch at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from wolfdesk.inference.backend import Sampling
from wolfdesk.inference.engine.runtime import mx

Mask: TypeAlias = NDArray[np.uint8]
"""A set of tokens, as one bit each. The lowest bit of the first byte is token 0."""
_KEY_STEP = 0x9E3779B97F4A7C15
"""A large odd number, so that the noise of nearby seeds does not overlap."""
_LEAST_TEMPERATURE = 1e-20
_NEGLIGIBLE = -24.0
"""A whole vocabulary of such scores holds 0.001% of the probability. Made equal, they sort more quickly."""


class Fault(IntEnum):
    NONE = 0
    NOT_A_NUMBER = 1
    NOTHING_POSSIBLE = 2


@dataclass(frozen=True, slots=True)
class Choice:
    """How to draw one token. Its noise depends only on the seed, the position and each token's id."""

    sampling: Sampling
    seed: int
    position: int
    """The number of the reply's tokens before this one."""
    allowed: Mask
    said: Mask
    """The tokens that the repetition penalty applies to."""
    continues: bool = True
    """Whether another draw is likely to follow at once, so that its pass is worth starting early."""
    synonyms: tuple[int, ...] = ()
    """Tokens that all come out as the first of them."""


def mask_of(tokens: NDArray[np.bool_]) -> Mask:
    return np.packbits(tokens, bitorder="little")


def include(mask: Mask, token: int) -> None:
    mask[token >> 3] |= 1 << (token & 7)


def draw(logits: mx.array, choices: Sequence[Choice]) -> tuple[mx.array, mx.array]:
    """A token and a `Fault` for each row of logits. They are queued on the device, and not waited for."""
    settings = [(c.sampling.temperature, c.sampling.top_p, c.sampling.repetition_penalty) for c in choices]
    keys = np.array([(c.seed + c.position * _KEY_STEP) % 2**64 for c in choices], np.uint64)
    tokens, faults = _draw(
        logits,
        _stacked([choice.allowed for choice in choices]),
        _stacked([choice.said for choice in choices]),
        mx.array(settings, mx.float32),
        mx.array(keys.view(np.uint32).reshape(-1, 2)),
        any(temperature > 0 and top_p < 1 for temperature, top_p, _ in settings),
    )
    if most := max(len(choice.synonyms) for choice in choices):
        synonyms = mx.array([[*c.synonyms, *[-1] * (most - len(c.synonyms))] for c in choices])
        tokens = mx.where(mx.equal(tokens[:, None], synonyms).any(axis=-1), synonyms[:, 0], tokens)
    mx.async_eval(tokens, faults)  # type: ignore[no-untyped-call]
    return tokens, faults


def numbers(array: mx.array) -> list[int]:
    """The integers of a flat array, once the device has computed them."""
    return cast(list[int], array.tolist())


def _stacked(masks: Sequence[Mask]) -> mx.array:
    """A row for each mask, or one row if they are all the same array, as they are in free text."""
    return mx.array(masks[0][None] if all(mask is masks[0] for mask in masks) else np.array(masks))


@mx.compile
def _draw(
    logits: mx.array, allowed: mx.array, said: mx.array, settings: mx.array, keys: mx.array, has_top_p: bool
) -> tuple[mx.array, mx.array]:
    width, bits = logits.shape[1], mx.array([1 << bit for bit in range(8)], mx.uint8)
    allowed, said = ((masks[..., None] & bits).flatten(1)[:, :width] > 0 for masks in (allowed, said))
    temperature, top_p, penalty = mx.split(settings, 3, axis=1)
    scores = logits.astype(mx.float32)
    are_numbers = (scores < mx.inf).all(axis=-1)
    scores = mx.where(said, mx.minimum(scores / penalty, scores * penalty), scores)
    scores = mx.where(allowed, scores, -mx.inf)
    best = scores.max(axis=-1, keepdims=True)
    scores = (scores - best) / mx.maximum(temperature, _LEAST_TEMPERATURE)
    if has_top_p:
        scores = mx.where(scores < _least_in_top_p(scores, top_p), -mx.inf, scores)
    # The Gumbel-max trick. Rounding from a cache or a batch seldom changes the winner, whereas it would shift
    # every boundary in cumulative sampling. And a draft model that gets the same noise often draws the same.
    noise = mx.vmap(lambda key: mx.random.gumbel((width,), key=key))(keys)
    tokens = mx.where(temperature > 0, scores + noise, scores).argmax(axis=-1).astype(mx.int32)
    faults = mx.where(best[:, 0] > -mx.inf, int(Fault.NONE), int(Fault.NOTHING_POSSIBLE))
    return tokens, mx.where(are_numbers, faults, int(Fault.NOT_A_NUMBER))


def _least_in_top_p(scores: mx.array, top_p: mx.array) -> mx.array:
    """For each row, the lowest score among the likeliest tokens that hold `top_p` of the probability."""
    ascending = mx.sort(mx.maximum(scores, _NEGLIGIBLE), axis=-1)
    mass = mx.cumsum(mx.exp(ascending), axis=-1)
    left_out = (mass[:, :-1] <= (1 - top_p) * mass[:, -1:]).sum(axis=-1, keepdims=True)
    return mx.take_along_axis(ascending, left_out, axis=-1)
