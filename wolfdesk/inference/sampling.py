"""Drawing one token from logits."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Sampling

Mask = NDArray[np.bool_]


class Sampler:
    """The draws of one reply, which depend on its seed and on nothing that ran before."""

    def __init__(self, sampling: Sampling, seed: int) -> None:
        self._sampling = sampling
        self._chance = np.random.default_rng(seed % 2**64)

    def draw(self, logits: NDArray[np.float32], allowed: Mask, said: Collection[int] = ()) -> int:
        """`said` holds the tokens that the repetition penalty falls on."""
        sampling = self._sampling
        scores = np.where(allowed, logits, -np.inf)
        if said and sampling.repetition_penalty != 1:
            again = np.fromiter(set(said), int)
            penalty = sampling.repetition_penalty
            scores[again] *= np.where(scores[again] > 0, 1 / penalty, penalty)
        best = scores.max()
        if not np.isfinite(best):
            raise WolfdeskError(
                "The model's output is not a number. Its weights are damaged: fetch it again."
            )
        if sampling.temperature == 0:
            return int(scores.argmax())
        weights = np.exp((scores - best) / sampling.temperature)
        total = weights.sum()
        # Tokens this unlikely cannot add up to what top-p leaves out, so they need no sorting.
        likely = np.flatnonzero(weights > (1 - sampling.top_p) * total / (2 * len(weights)))
        if sampling.top_p < 1:
            likely = likely[np.argsort(-weights[likely], kind="stable")]
            likely = likely[: np.searchsorted(np.cumsum(weights[likely]), sampling.top_p * total) + 1]
        # A race, with noise tied to each token: the rounding that a cache brings very seldom changes its
        # winner, whereas it would shift every boundary of a cumulative draw.
        noise = self._chance.random(len(weights))[likely]
        return int(likely[np.argmax(weights[likely] / -np.log(noise))])
