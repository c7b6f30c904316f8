import pytest

from tests.inference.pools import closing_quickly
from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, DoctorWording
from wolfdesk.doctor.runner import run_check
from wolfdesk.ui.doctor.checks import checks_for


@pytest.fixture
def found(tmp_path):
    """Makes a check in this process, where a test can break things."""
    (scratch := tmp_path / "scratch").mkdir()
    ctx = CheckContext(DoctorWording("en"), scratch)

    async def finding(name, verdict, model=None):
        (check,) = (check for check in checks_for(model, name == "model_wired") if check.name == name)
        result = await run_check(check, ctx)
        assert result.verdict == verdict, result.text
        assert bool(result.advice) is (result.verdict is not CheckStatus.OK)
        return result

    with closing_quickly(ctx.pool):
        yield finding
