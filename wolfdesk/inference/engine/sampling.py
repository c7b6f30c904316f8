"""Drawing one token from logits."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Sampling

Mask = NDArray[np.bool_]
_LEFT_OUT = 1e-5
"""The most probability that the tokens skipped as too unlikely can have in total."""


class Sampler:
    """The draws of one reply, which depend on its seed and on nothing that ran before."""

    def __init__(self, sampling: Sampling, seed: int) -> None:
        self._sampling = sampling
        self._random = np.random.default_rng(seed % 2**64)

    def draw(self, logits: NDArray[np.float32], allowed: Mask, said: Collection[int] = ()) -> int:
        """One of the `allowed` tokens. The repetition penalty applies to the tokens in `said`."""
        sampling = self._sampling
        scores = np.where(allowed, logits, -np.inf)
        if said and sampling.repetition_penalty != 1:
            again = np.fromiter(set(said), int)
            penalty = sampling.repetition_penalty
            scores[again] *= np.where(scores[again] > 0, 1 / penalty, penalty)
        best = scores.max()
        if not np.isfinite(best):
            raise WolfdeskError("engine.no_possible_token")
        if sampling.temperature == 0:
            return int(scores.argmax())
        # A vocabulary has up to 262,144 tokens, and all that follows is done for only the few that matter.
        least = best + sampling.temperature * math.log(_LEFT_OUT / len(scores))
        likely = np.flatnonzero(scores >= least)
        weights = np.exp((scores[likely] - best) / sampling.temperature)
        if sampling.top_p < 1:
            total = weights.sum()
            # Tokens this unlikely cannot add up to what top-p leaves out, so they need no sorting.
            kept = np.flatnonzero(weights > (1 - sampling.top_p) * total / (2 * len(weights)))
            kept = kept[np.argsort(-weights[kept], kind="stable")]
            kept = kept[: np.searchsorted(np.cumsum(weights[kept]), sampling.top_p * total) + 1]
            likely, weights = likely[kept], weights[kept]
        # An exponential race, with noise tied to each token. Rounding from a cache or a batch very seldom
        # changes its winner, whereas it would shift every boundary of a cumulative draw.
        noise = _uniform(self._random.bit_generator.random_raw(), likely)
        return int(likely[np.argmax(weights / -np.log(noise))])


def _uniform(key: int, tokens: NDArray[np.intp]) -> NDArray[np.float64]:
    """SplitMix64's output at each token's place in the key's stream, strictly between 0 and 1."""
    bits = tokens.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return ((bits >> np.uint64(12)) + 0.5) / 2**52
