import pytest

from wolfdesk.inference.engine.cpu import (
    attention,
    quantized_matmul,
    sigmoid,
    stock_attention,
    stock_quantized_matmul,
    stock_sigmoid,
)
from wolfdesk.inference.engine.runtime import mx


@pytest.mark.parametrize("mask", [None, "causal"])
@pytest.mark.parametrize(("groups", "length", "seen"), [(6, 1, 9), (2, 1, 40), (3, 7, 7), (1, 5, 33)])
@pytest.mark.parametrize("scale", [0.25, 8.0])
def test_the_quick_attention_equals_mlxs_own(mask, groups, length, seen, scale):
    shapes = [(2, 6, length, 16), (2, groups, seen, 16), (2, groups, seen, 8)]
    q, k, v = (mx.random.normal(shape, key=mx.random.key(n)) for n, shape in enumerate(shapes))
    quick, stock = (f(q, k, v, scale=scale, mask=mask) for f in (attention, stock_attention))
    assert mx.abs(quick - stock).max() < 1e-4


@pytest.mark.parametrize("length", [1, 5])
@pytest.mark.parametrize("rows", [(), (2, 1)])
def test_the_quick_attention_equals_mlxs_own_under_a_batchs_or_a_windows_mask(length, rows):
    shapes = [(2, 6, length, 16), (2, 2, 30, 16), (2, 2, 30, 8)]
    q, k, v = (mx.random.normal(shape, key=mx.random.key(n)) for n, shape in enumerate(shapes))
    mask = mx.random.bernoulli(shape=(*rows, length, 30), key=mx.random.key(9))
    quick, stock = (f(q, k, v, scale=0.25, mask=mask) for f in (attention, stock_attention))
    assert mx.abs(quick - stock).max() < 1e-4


def test_the_quick_sigmoid_equals_mlxs_own():
    x = mx.concatenate([mx.linspace(-20, 20, 401), mx.array([-1e30, -200.0, 200.0, 1e30])])
    assert mx.abs(sigmoid(x) - stock_sigmoid(x)).max() < 1e-6


@pytest.mark.parametrize("bits", [3, 4, 8])
@pytest.mark.parametrize("tokens", [1, 40])
def test_a_quantized_product_is_the_same_unpacked(bits, tokens):
    x, w = (mx.random.normal((rows, 128), key=mx.random.key(rows)) for rows in (tokens, 64))
    packed = mx.quantize(w, bits=bits)
    quick, stock = (
        f(x, *packed, transpose=True, bits=bits) for f in (quantized_matmul, stock_quantized_matmul)
    )
    assert mx.abs(quick - stock).max() < 1e-3
