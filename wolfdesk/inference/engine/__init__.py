"""The MLX engine: forward passes, the KV cache, batching and sampling."""
