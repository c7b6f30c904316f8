"""Scoring options: the log-probabilities of given tokens, for several states in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from wolfdesk.inference.engine import caches
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.network import MOST_ROWS, Network
from wolfdesk.inference.engine.runtime import mx

Option: TypeAlias = tuple[int, ...]
_MOST_TOKENS = 256
"""Every token of a pass is projected to the vocabulary, which takes up to 1 MB."""


@dataclass(eq=False)
class Branch:
    """Options that one run of tokens can score. Scoring it uses up the state."""

    state: CacheState
    cue: list[int]
    """The prompt's last tokens, which the state does not hold yet. There is at least one."""
    options: Sequence[Option]
    """All but the last token of each must begin the longest one."""
    logprobs: list[float] | None = None

    @property
    def ids(self) -> list[int]:
        # An option's last token is never fed to the model.
        return [*self.cue, *max(self.options, key=len)[:-1]]


def grouped(options: Sequence[Option]) -> list[list[Option]]:
    """The distinct options that have tokens, in the fewest groups that each make a `Branch`."""
    groups: list[list[Option]] = []
    for option in sorted(dict.fromkeys(filter(None, options)), key=len, reverse=True):
        stem = option[:-1]
        if group := next((group for group in groups if group[0][: len(stem)] == stem), None):
            group.append(option)
        else:
            groups.append([option])
    return groups


def next_pass(network: Network, branches: Sequence[Branch]) -> list[Branch]:
    """As many of the branches as should share a pass, and at least one."""
    chosen, room = list(branches[:MOST_ROWS]), min(max(network.chunk, MOST_ROWS), _MOST_TOKENS)
    while len(chosen) > 1 and len(chosen) * max(len(branch.ids) for branch in chosen) > room:
        chosen.pop()
    return chosen


def score(network: Network, branches: Sequence[Branch]) -> None:
    """Fill in the branches' `logprobs` with one pass."""
    runs = [branch.ids for branch in branches]
    # Padding after a run changes nothing before it, and the caches are not used again.
    padded = [run + [0] * (max(map(len, runs)) - len(run)) for run in runs]
    logits = network.forward(caches.join([], 0, [b.state.caches for b in branches]), mx.array(padded))
    places = [(row, at) for row, b in enumerate(branches) for at in range(len(b.cue) - 1, len(runs[row]))]
    wanted = logits[tuple(mx.array(axis) for axis in zip(*places, strict=True))].astype(mx.float32)
    table = np.array(wanted - mx.logsumexp(wanted, axis=-1, keepdims=True))
    if not np.isfinite(table.max(axis=-1)).all():
        raise network.why_not_finite()
    for row, branch in enumerate(branches):
        first = places.index((row, len(branch.cue) - 1))
        branch.logprobs = [
            sum(float(table[at, token]) for at, token in enumerate(option, first))
            for option in branch.options
        ]
