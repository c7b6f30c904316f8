import pytest

from tests.doctor.conftest import found  # noqa: F401
from wolfdesk.ui import screens
from wolfdesk.ui.app_context import Screen
from wolfdesk.ui.doctor import window_checks
from wolfdesk.ui.table.stage.stage import Stage


@pytest.fixture
def check(qapp, request):
    return request.getfixturevalue("found")


async def test_a_character_that_no_font_has_is_named(check, monkeypatch):
    monkeypatch.setattr(window_checks, "_JAPANESE", "a\U000dffff")
    assert (await check("fonts", "warning")).text.endswith("draw \U000dffff.")


async def test_a_blank_screen_fails(check, monkeypatch):
    monkeypatch.setattr(screens, "build", lambda _, app: Screen(app))
    assert "welcome screen is blank" in (await check("window", "failed")).text


async def test_an_error_while_painting_fails(check, monkeypatch, home):
    monkeypatch.setattr(Stage, "paintEvent", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in (await check("window", "failed")).text
    assert not home.exists()
