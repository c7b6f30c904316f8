"""Speed-ups that make MLX's CPU backend quick enough for a game. A GPU uses none of them."""

import math
from typing import Any

from wolfdesk.inference.engine.runtime import Linear, mx

stock_attention, stock_sigmoid = mx.fast.scaled_dot_product_attention, mx.sigmoid
stock_quantized_matmul = mx.quantized_matmul
_UNPACK_FROM = 8
"""From this many tokens in a pass, unpacking a quantized matrix for BLAS is quicker than using it packed."""
_LARGEST_UNPACKED = 64_000_000
"""Packed bytes. A large model's vocabulary would take gigabytes unpacked."""
_NEGLIGIBLE = -60.0
"""The lowest exponent of 2 used. Smaller values add nothing to a float32 sum, and denormals are slow."""


def adapt(model: Any) -> None:
    mx.disable_compile()  # On a CPU, compiling runs g++ in the middle of a game, and gains nothing.
    mx.fast.scaled_dot_product_attention = attention
    vars(mx)["sigmoid"] = sigmoid
    vars(mx)["quantized_matmul"] = quantized_matmul
    model.set_dtype(mx.float32)  # The only type that BLAS speeds up.
    for module in model.modules():
        if isinstance(module, Linear):
            # The same matrix stored by columns, which OpenBLAS multiplies by a vector without copying it.
            module.weight = mx.contiguous(module.weight.T).T


def sigmoid(x: mx.array) -> mx.array:
    """The sigmoid computed with `power`, since MLX's `exp` is slow on a CPU and runs for every token."""
    return 1 / (1 + mx.power(math.exp(-1), x))


def quantized_matmul(
    x: mx.array,
    w: mx.array,
    scales: mx.array,
    biases: mx.array | None = None,
    transpose: bool = True,
    **form: Any,
) -> mx.array:
    """MLX's product with a quantized matrix, which for a long pass is unpacked, one matrix at a time."""
    if x.size < _UNPACK_FROM * x.shape[-1] or w.nbytes > _LARGEST_UNPACKED:
        return stock_quantized_matmul(x, w, scales, biases, transpose, **form)
    matrix = mx.dequantize(w, scales, biases, **form).astype(x.dtype)
    return x @ (matrix.swapaxes(-1, -2) if transpose else matrix)


def attention(
    q: mx.array,
    k: mx.array,
    v: mx.array,
    *,
    scale: float,
    mask: str | mx.array | None = None,
    sinks: mx.array | None = None,
    **options: Any,
) -> mx.array:
    """MLX's attention computed with `power`, since on a CPU its `exp` is four times slower."""
    # A batch's mask is true or false for each row, query and key, and the same for every head.
    is_plain = not isinstance(mask, mx.array) or (mask.dtype == mx.bool_ and mask.shape[-3:-2] in ((), (1,)))
    if not is_plain or sinks is not None or options or q.shape[2] > k.shape[2]:
        return stock_attention(q, k, v, scale=scale, mask=mask, sinks=sinks, **options)
    batch, heads, length, _ = q.shape
    groups, seen = k.shape[1:3]
    # The heads that share keys make one matrix, so the keys are read once.
    scores = (q * (scale / math.log(2))).reshape(batch, groups, -1, q.shape[-1]) @ k.swapaxes(-1, -2)
    if isinstance(mask, mx.array):
        hidden = mx.where(mask, 0, mx.finfo(scores.dtype).min).astype(scores.dtype)
        scores = scores + mx.tile(hidden, (heads // groups, 1)) if length > 1 else scores + hidden
    elif mask == "causal" and length > 1:
        ahead = mx.triu(mx.full((length, seen), -mx.inf, scores.dtype), seen - length + 1)
        scores = scores + mx.tile(ahead, (heads // groups, 1))
    weights = mx.power(2.0, mx.maximum(scores - scores.max(-1, keepdims=True), _NEGLIGIBLE))
    return ((weights @ v) / weights.sum(-1, keepdims=True)).reshape(batch, heads, length, -1)
