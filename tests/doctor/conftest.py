import pytest

from wolfdesk.doctor.findings import Verdict, Words
from wolfdesk.doctor.rounds import examine
from wolfdesk.doctor.visit import Visit
from wolfdesk.ui.doctor.checks import checks_for


@pytest.fixture
def found(tmp_path):
    """Makes a check in this process, where a test can break things."""
    (scratch := tmp_path / "scratch").mkdir()
    visit = Visit(Words("en"), scratch)

    async def finding(name, verdict, model=None):
        (check,) = (check for check in checks_for(model, name == "model_wired") if check.name == name)
        result = await examine(check, visit)
        assert result.verdict == verdict, result.text
        assert bool(result.advice) is (result.verdict is not Verdict.OK)
        return result

    yield finding
    visit.pool.close()
