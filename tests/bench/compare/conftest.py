from functools import cache

import pytest

from tests.bench.scripted import views_shown
from wolfdesk.bench.compare import positions, running
from wolfdesk.bench.probes import running as probes_running
from wolfdesk.bench.probes.positions import dealt

_VILLAGES = {}


@cache
def _dealt(names, *rest):
    return dealt([_VILLAGES[name] for name in names], *rest)


@cache
def _talked(name, *rest):
    return positions.talked(_VILLAGES[name], *rest)


def _named(village):
    _VILLAGES[village.name] = village
    return village.name


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    """Scripted models get their views, and a seed's positions are found once for all the tests."""
    monkeypatch.setattr(
        probes_running, "dealt", lambda villages, *rest: _dealt((*map(_named, villages),), *rest)
    )
    monkeypatch.setattr(running, "talked", lambda village, *rest: _talked(_named(village), *rest))
    with views_shown():
        yield
