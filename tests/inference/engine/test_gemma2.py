import numpy as np

from wolfdesk.inference.checks.tiny_models import WINDOW
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import load_model, mx

IDS = np.random.default_rng(0).integers(500, size=(1, 3 * WINDOW))


def test_it_equals_mlx_lms_gemma_2_within_the_window_and_not_past_it(tiny):
    folder = tiny("gemma2").folder
    ours, stock = (
        np.array(model(mx.array(IDS))[0]) for model in (Network(folder).model, load_model(folder)[0])
    )
    gaps = np.abs(ours - stock).max(axis=-1)
    assert gaps[:WINDOW].max() < 1e-5
    assert gaps[WINDOW:].min() > 1e-4


def test_the_first_layer_sees_only_the_window_and_the_second_everything(tiny):
    folder = tiny("gemma2").folder
    stock, _ = load_model(folder)
    behind = np.subtract.outer(*[np.arange(IDS.size)] * 2)
    masks = (behind >= 0) & (behind < WINDOW), behind >= 0
    stock.model.layers = [
        lambda hidden, _, cache, layer=layer, mask=mask: layer(hidden, mx.array(mask), cache)
        for layer, mask in zip(stock.layers, masks, strict=True)
    ]
    assert mx.abs(Network(folder).model(mx.array(IDS)) - stock(mx.array(IDS))).max() < 1e-5
