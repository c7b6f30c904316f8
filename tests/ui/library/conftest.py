import pytest

from wolfdesk.library.store import Library


@pytest.fixture
def open_library(open_desk):
    """Stocks the library, and gives the desk and the screen once its list has come."""

    def opened(*records, **more):
        with Library() as library:
            for record in records:
                library.create(record)
        desk = open_desk(**more)
        screen = desk.window.go_to("library")
        desk.until(lambda: screen.shown and (screen.details.game or not screen.list.games.ids))
        return desk, screen

    return opened
