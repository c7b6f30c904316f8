import pytest

from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.pool import ModelPool


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return str(write_model(tmp_path_factory.mktemp("speed") / "tiny"))


@pytest.fixture
def pool():
    pool = ModelPool()
    yield pool
    pool.close()
