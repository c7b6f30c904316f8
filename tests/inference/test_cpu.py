import pytest

from wolfdesk.inference.cpu import attention, stock_attention
from wolfdesk.inference.runtime import mx


@pytest.mark.parametrize("mask", [None, "causal"])
@pytest.mark.parametrize(("groups", "length", "seen"), [(6, 1, 9), (2, 1, 40), (3, 7, 7), (1, 5, 33)])
@pytest.mark.parametrize("scale", [0.25, 8.0])
def test_the_quick_attention_equals_mlxs_own(mask, groups, length, seen, scale):
    shapes = [(2, 6, length, 16), (2, groups, seen, 16), (2, groups, seen, 8)]
    q, k, v = (mx.random.normal(shape, key=mx.random.key(n)) for n, shape in enumerate(shapes))
    quick, stock = (f(q, k, v, scale=scale, mask=mask) for f in (attention, stock_attention))
    assert mx.abs(quick - stock).max() < 1e-4
