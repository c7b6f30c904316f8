"""Drawing one token from logits."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Sampling

Mask = NDArray[np.bool_]
_MAX_SKIPPED_PROBABILITY = 1e-5
"""An upper bound on the total probability of the tokens that are skipped as too unlikely."""


class Sampler:
    """Samples the tokens of one reply. It has its own random state, so earlier requests cannot affect it."""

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
        # A vocabulary has up to 262,144 tokens, so for speed the very unlikely ones are dropped first.
        least = best + sampling.temperature * math.log(_MAX_SKIPPED_PROBABILITY / len(scores))
        likely = np.flatnonzero(scores >= least)
        weights = np.exp((scores[likely] - best) / sampling.temperature)
        if sampling.top_p < 1:
            total = weights.sum()
            # Tokens this unlikely cannot add up to what top-p leaves out, so they need no sorting.
            kept = np.flatnonzero(weights > (1 - sampling.top_p) * total / (2 * len(weights)))
            kept = kept[np.argsort(-weights[kept], kind="stable")]
            kept = kept[: np.searchsorted(np.cumsum(weights[kept]), sampling.top_p * total) + 1]
            likely, weights = likely[kept], weights[kept]
        # The Gumbel-max trick, with noise that depends on the token id. Rounding from a cache or a batch
        # seldom changes the winner, whereas it would shift every boundary in cumulative sampling.
        noise = _uniform(self._random.bit_generator.random_raw(), likely)
        return int(likely[np.argmax(weights / -np.log(noise))])


def _uniform(key: int, tokens: NDArray[np.intp]) -> NDArray[np.float64]:
    """A uniform number in (0, 1) for each token: SplitMix64, seeded by `key` and indexed by token id."""
    bits = tokens.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return ((bits >> np.uint64(12)) + 0.5) / 2**52
