import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LC_ALL"] = "C.UTF-8"  # Messages follow the locale.
# No test reaches the user's Speech Dispatcher, or starts one by accident.
os.environ["SPEECHD_ADDRESS"] = f"unix_socket:{Path(__file__).parent / 'absent.sock'}"
os.environ["SPEECHD_CMD"] = "/bin/false"
# A shell starts a background job with Ctrl-C ignored, which a program under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("WOLFDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def as_on_gpu(monkeypatch):
    """Sets the engine up as on a Mac: MLX's own kernels, compiled, in the weights' own precision."""
    from wolfdesk.inference.engine import cpu, network
    from wolfdesk.inference.engine.runtime import mx

    monkeypatch.setattr(network, "ON_GPU", True)
    monkeypatch.setattr(mx.fast, "scaled_dot_product_attention", cpu.stock_attention)
    monkeypatch.setattr(mx, "sigmoid", cpu.stock_sigmoid)
    monkeypatch.setattr(mx, "quantized_matmul", cpu.stock_quantized_matmul)
    mx.enable_compile()
    yield
    mx.disable_compile()


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "claims").is_dir():
        pytest.skip("the third-party samples in ../shared are absent")
    return folder
