"""Speculative decoding: a small draft model guesses the next tokens, and the model checks them in one pass.

A guess is kept only if the model draws that very token, with the noise that it would have had anyway. So a
draft model changes the speed and not the words.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wolfdesk.errors import Message
from wolfdesk.inference.engine import caches, sampling
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.network import SHORT_RUN, Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.sampling import Choice

GUESSES = 3
_COMPARED_TOKENS = 1000
_LEAST_ALIKE = 0.98
"""The share of token ids that must mean the same to both models. Their markers may differ."""


def problem(network: Network, draft: Network, tokenizers: Sequence[Any]) -> Message | None:
    """Why `draft` cannot guess for `network`, or None if it can. `tokenizers` are theirs, in that order."""
    if not caches.can_undo(network.start().caches):
        return Message("engine.takes_no_draft")
    size = min(len(tokenizers[0]), network.width)
    compared = range(0, size, max(1, size // _COMPARED_TOKENS))
    ours, theirs = (map(tokenizer.backend_tokenizer.id_to_token, compared) for tokenizer in tokenizers)
    alike = sum(one == other for one, other in zip(ours, theirs, strict=True))
    if alike < _LEAST_ALIKE * len(compared) or draft.width < size:
        return Message("engine.draft_has_other_tokens")
    return None


def guess(network: Network, state: CacheState, ids: Sequence[int], choice: Choice) -> mx.array:
    """Queue the draft model's guesses at the tokens after `ids`, and bring its state up to `ids`.

    Every guess uses the tokens that `choice` allows, which seldom change within free text.
    """
    draft, own = network.draft, state.draft
    assert draft
    assert own
    if len(ids) - len(own.ids) > SHORT_RUN:
        draft.prefill(own, ids[len(own.ids) : -1])
    logits = draft.forward(own.caches, mx.array([list(ids[len(own.ids) :])]))
    own.ids += ids[len(own.ids) :]
    guesses: list[mx.array] = []
    with caches.scratch(own) as layers:
        for at in range(GUESSES):
            if guesses:
                logits = draft.forward(layers, guesses[-1][None])
            # Models of one family pad their vocabularies to different widths. The padding is never allowed.
            row = mx.pad(logits[:, -1, : network.width], [(0, 0), (0, max(0, network.width - draft.width))])
            guesses.append(sampling.draw(row, [replace(choice, position=choice.position + at)])[0])
    return mx.concatenate(guesses)
