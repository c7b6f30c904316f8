import pytest

from tests.doctor.conftest import found  # noqa: F401
from wolfdesk.ui import screens
from wolfdesk.ui.doctor import painting
from wolfdesk.ui.hall import Screen
from wolfdesk.ui.table.stage import Stage


@pytest.fixture
def check(qapp, request):
    return request.getfixturevalue("found")


async def test_a_character_that_no_font_has_is_named(check, monkeypatch):
    monkeypatch.setattr(painting, "_JAPANESE", "a\U000dffff")
    assert (await check("fonts", "warning")).text.endswith("draw \U000dffff.")


async def test_a_blank_screen_fails(check, monkeypatch):
    monkeypatch.setattr(screens, "build", lambda _, hall: Screen(hall))
    assert "welcome screen is blank" in (await check("window", "failed")).text


async def test_an_error_while_painting_fails(check, monkeypatch, home):
    monkeypatch.setattr(Stage, "paintEvent", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in (await check("window", "failed")).text
    assert not home.exists()
