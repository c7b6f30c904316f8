import pytest
from PySide6.QtCore import QEvent, QObject


class NoRepaints(QObject):
    def eventFilter(self, watched, event):
        return event.type() == QEvent.Type.UpdateRequest


@pytest.fixture
def open_desk(open_desk):
    """Unless `repaints` is set, the window is drawn only when it opens and when a test grabs it.

    Drawing every step of a game is a third of its cost, and a few tests are enough to check it.
    """

    def opened(*args, repaints=False, **more):
        desk = open_desk(*args, **more)
        if not repaints:
            desk.window.installEventFilter(NoRepaints(desk.window))
        return desk

    return opened
