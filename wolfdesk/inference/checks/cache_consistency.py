"""Whether a loaded model gives the same probabilities cached and batched as it does plain."""

import asyncio
from dataclasses import dataclass

import numpy as np

from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling
from wolfdesk.inference.pool import ModelPool, Switches

_PLAIN = Switches(batching=False, caching=False)
_WORDS = ("amber lantern", "cold river", "north gate", "old mill", "a", "the")
"""Each owner is told one. They take unlike numbers of tokens, so the passes that score them are ragged."""
_OWNERS = 3
_FILLER = "The village talks by day, and votes for one player. "


@dataclass(frozen=True)
class Agreement:
    """Both sizes are root mean squares of differences in log-probability."""

    drift: float
    """From plain, in the worse of two turns."""
    mix_up: float
    """What a real fault comes to in this model: one owner answered from another's state."""
    reused: bool

    @property
    def share(self) -> float:
        """Infinite if the model takes no notice of its prompt, or gives what is not a number."""
        share = self.drift / self.mix_up if self.mix_up > 0 else np.inf
        return float(share if np.isfinite(share) else np.inf)


async def compare(pool: ModelPool, backend: Backend, shared_tokens: int) -> Agreement:
    """`shared_tokens` should pass the model's sliding window.

    It compares probabilities and not replies, since rounding may rightly tip the draw of a token.
    """
    shared = _FILLER
    while backend.count(Prompt(shared, "", "", "")) < min(shared_tokens, backend.context // 2):
        shared += _FILLER
    turns = [[_prompt(shared, owner, turn) for owner in range(_OWNERS)] for turn in range(2)]
    before = pool.tuning
    try:
        pool.tuning = _PLAIN
        plain = np.array([[(await backend.score(p, _WORDS)).logprobs for p in turn] for turn in turns])
        pool.tuning = Switches()
        first = await asyncio.gather(*(backend.score(prompt, _WORDS) for prompt in turns[0]))
        # A reply that wrote on a kept state, and not on a copy, would spoil the second turn.
        await asyncio.gather(*(backend.generate(Generation(prompt, Sampling(), 0, 4)) for prompt in turns[0]))
        second = await asyncio.gather(*(backend.score(prompt, _WORDS) for prompt in turns[1]))
    finally:
        pool.tuning = before
        for prompt in turns[0]:
            backend.release(prompt.owner)
    tuned = np.array([[scores.logprobs for scores in turn] for turn in (first, second)])
    return Agreement(
        drift=float(np.sqrt(np.square(tuned - plain).mean(axis=(1, 2))).max()),
        mix_up=float(np.sqrt(np.square(np.roll(plain, 1, axis=1) - plain).mean())),
        reused=all(scores.usage.evaluated < scores.usage.prompt for scores in second),
    )


def _prompt(shared: str, owner: int, turn: int) -> Prompt:
    history = f"\n{'Listen. ' * owner}Your password is: {_WORDS[owner]}\n"
    history += f"Again, it is: {_WORDS[owner]}\n" * turn
    return Prompt(shared, history, "Say it.", f"agreement {owner}")
