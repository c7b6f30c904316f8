import numpy as np
import pytest

from wolfdesk.inference.engine import network
from wolfdesk.inference.engine.decoding import Decoder
from wolfdesk.inference.engine.runtime import mx


@pytest.fixture(autouse=True)
def gpu_setup(as_on_gpu):
    """The engine is tested as it runs on a Mac, unless a test asks for `on_cpu`."""


@pytest.fixture
def on_cpu(gpu_setup, monkeypatch):
    monkeypatch.setattr(network, "ON_GPU", False)


@pytest.fixture
def before_draws(monkeypatch):
    """Installs `look(reply, logits)`, which sees the logits behind each drawn token and may change them."""
    draw = Decoder._draw

    def install(look):
        def looking(decoder, logits, rows):
            table = np.array(logits.astype(mx.float32))
            for row, line in zip(rows, table, strict=True):
                look(row.reply, line)
            draw(decoder, mx.array(table), rows)

        monkeypatch.setattr(Decoder, "_draw", looking)

    return install
