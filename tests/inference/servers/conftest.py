import pytest

from tests.inference.fake_server import APIS, serving


@pytest.fixture
def fake(monkeypatch):
    with serving(monkeypatch) as fake:
        yield fake


@pytest.fixture(params=APIS)
def api(request):
    return request.param
