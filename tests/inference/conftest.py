import pytest

from tests.inference.fake_hub import serving
from tests.inference.pools import closing_quickly
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The entry of a tiny model, written once for each family and quantization."""
    root = tmp_path_factory.mktemp("models")

    def entry(family="llama", bits=None, **settings):
        folder = root / f"{family}-{bits}"
        if not folder.exists():
            write_model(folder, family, bits)
        return Entry(name=family, model=str(folder), **settings)

    return entry


@pytest.fixture
def pool():
    with closing_quickly(ModelPool()) as pool:
        yield pool


@pytest.fixture
def load(pool, tiny):
    async def backend(*arguments, **settings):
        [loaded] = await pool.load([tiny(*arguments, **settings)], seats=3)
        return loaded.backend

    return backend


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving(tmp_path / "cache", monkeypatch) as hub:
        yield hub
