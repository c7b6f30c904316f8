"""mlx-lm's Gemma 2, with the sliding window that it lacks and masks that are right in a batch.

Without the window, the model drifts past 4,096 tokens, which is half of its context.
"""

from dataclasses import dataclass
from typing import Any

from wolfdesk.inference.engine.caches import Caches
from wolfdesk.inference.engine.runtime import KVCache, RotatingKVCache, gemma2, mx


@dataclass
class ModelArgs(gemma2.ModelArgs):  # type: ignore[misc]
    sliding_window: int = 4096


class Model(gemma2.Model):  # type: ignore[misc]
    def make_cache(self) -> Caches:
        """The first layer slides, and every other one after it."""
        window = self.args.sliding_window
        return [KVCache() if at % 2 else RotatingKVCache(window) for at in range(len(self.layers))]

    def __call__(self, inputs: mx.array, cache: Caches | None = None) -> mx.array:
        body, caches = self.model, cache or self.make_cache()
        masks = [self._mask(each, inputs.shape[1]) for each in caches[:2]]
        hidden = body.embed_tokens(inputs) * self.args.hidden_size**0.5
        for at, (layer, each) in enumerate(zip(self.layers, caches, strict=True)):
            hidden = layer(hidden, masks[at % 2], each)
        cap = self.final_logit_softcapping
        logits: mx.array = mx.tanh(body.embed_tokens.as_linear(body.norm(hidden)) / cap) * cap
        return logits

    def _mask(self, cache: Any, length: int) -> mx.array | None:
        mask: mx.array | None = cache.make_mask(length, return_array=True, window_size=None)
        # Heads that share keys get an axis of their own, which a batch's mask lacks (ml-explore/mlx-lm#1903).
        grouped = self.args.num_attention_heads > self.args.num_key_value_heads
        return mask[:, None] if mask is not None and mask.ndim == 4 and grouped else mask
