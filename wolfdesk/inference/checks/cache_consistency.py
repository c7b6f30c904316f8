"""Checks that a model gives the same probabilities with caching and batching as without them.

Three owners are each told a different password, and six options are scored for each over two turns.
"""

import asyncio
from dataclasses import dataclass

import numpy as np

from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling
from wolfdesk.inference.pool import ModelPool, Switches

_UNOPTIMISED = Switches(batching=False, caching=False)
_WORDS = ("amber lantern", "cold river", "north gate", "old mill", "a", "the")
"""The passwords and options. Their token counts differ, to test batches with rows of unequal length."""
_OWNERS = 3
_FILLER = "The village talks by day, and votes for one player. "


@dataclass(frozen=True)
class Agreement:
    """The result of `compare`. `drift` and `mix_up` are root mean squares of log-probability differences."""

    drift: float
    """The difference from a run without caching or batching, in the worse of the two turns."""
    mix_up: float
    """The size of a real fault in this model: the difference if an owner got another's state."""
    reused: bool

    @property
    def share(self) -> float:
        """`drift` as a share of `mix_up`. Infinite if the model ignores its prompt or outputs NaN."""
        share = self.drift / self.mix_up if self.mix_up > 0 else np.inf
        return float(share if np.isfinite(share) else np.inf)


async def compare(pool: ModelPool, backend: Backend, shared_tokens: int) -> Agreement:
    """Score the prompts both ways. `shared_tokens` should exceed the model's sliding window.

    Probabilities are compared instead of replies, since harmless rounding can change a sampled token.
    """
    shared = _FILLER
    while backend.count(Prompt(shared, "", "", "")) < min(shared_tokens, backend.context // 2):
        shared += _FILLER
    turns = [[_prompt(shared, owner, turn) for owner in range(_OWNERS)] for turn in range(2)]
    before = pool.switches
    try:
        pool.switches = _UNOPTIMISED
        plain = np.array([[(await backend.score(p, _WORDS)).logprobs for p in turn] for turn in turns])
        pool.switches = Switches()
        first = await asyncio.gather(*(backend.score(prompt, _WORDS) for prompt in turns[0]))
        # If generating modified the kept state instead of a copy, the second turn's scores would differ.
        await asyncio.gather(*(backend.generate(Generation(prompt, Sampling(), 0, 4)) for prompt in turns[0]))
        second = await asyncio.gather(*(backend.score(prompt, _WORDS) for prompt in turns[1]))
    finally:
        pool.switches = before
        for prompt in turns[0]:
            backend.release(prompt.owner)
    optimised = np.array([[scores.logprobs for scores in turn] for turn in (first, second)])
    return Agreement(
        drift=float(np.sqrt(np.square(optimised - plain).mean(axis=(1, 2))).max()),
        mix_up=float(np.sqrt(np.square(np.roll(plain, 1, axis=1) - plain).mean())),
        reused=all(scores.usage.evaluated < scores.usage.prompt for scores in second),
    )


def _prompt(shared: str, owner: int, turn: int) -> Prompt:
    history = f"\n{'Listen. ' * owner}Your password is: {_WORDS[owner]}\n"
    history += f"Again, it is: {_WORDS[owner]}\n" * turn
    return Prompt(shared, history, "Say it.", f"agreement {owner}")
