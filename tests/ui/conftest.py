import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMessageBox

from tests.ui.dangling import dangling_items
from tests.ui.desk import Desk
from wolfdesk.lobby import BOTS, Lobby
from wolfdesk.ui.app import build_window
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.session.game_session import GameSession


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Fails the test that leaves a dangling item, which would otherwise break a later test at random."""
    result = yield
    assert len(dangling_items()) == 0
    return result


@pytest.fixture
def open_desk(qtbot):
    def opened(lobby=Lobby, language="en", speed=10_000, appearance="dark", size=(1100, 700), welcomed=True):
        preferences().setValue("window/welcomed", welcomed)
        preferences().setValue("window/appearance", appearance)
        window = build_window(language, lobby)
        window.resize(*size)
        qtbot.addWidget(window)
        window.games.order(GameSession.set_speed, speed)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        desk = Desk(qtbot, window)
        desk.until(
            lambda: desk.window.play.form.model.count() > len(BOTS) or desk.window.findChildren(QMessageBox)
        )
        return desk

    return opened


@pytest.fixture
def painted(monkeypatch):
    """Gives the lines that a widget draws by hand."""
    lines, draw = [], QPainter.drawText

    def record(painter, *args):
        lines.append(args[-1])
        draw(painter, *args)

    def of(widget):
        lines.clear()
        widget.grab()
        return list(lines)

    monkeypatch.setattr(QPainter, "drawText", record)
    return of
