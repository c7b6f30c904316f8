import sys

import pytest

from wolfdesk.cli import main as entry
from wolfdesk.library.store import Library


@pytest.fixture
def wolfdesk(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wolfdesk", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            entry.main()
        return exit_.value.code, *capsys.readouterr()

    return run


def last():
    with Library() as library:
        return library.load(library.find("last"))
