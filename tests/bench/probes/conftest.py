import pytest

from tests.games import SHIPPED
from wolfdesk.bench.probes.positions import dealt


@pytest.fixture(scope="session")
def positions():
    """Twelve deals, each in English and then in Japanese."""
    villages = [SHIPPED["aiwolf5"], SHIPPED["standard"]]
    return [position for deal in range(12) for position in dealt(villages, 0, deal, ["en", "ja"])]
