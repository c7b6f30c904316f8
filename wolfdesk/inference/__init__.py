"""Backends, the per-seat KV cache and the model catalogue. Knows nothing of Werewolf."""
