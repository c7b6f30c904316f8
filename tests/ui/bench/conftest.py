import pytest
from PySide6.QtWidgets import QFileDialog, QLabel

from tests.inference import fake_hub
from tests.tables import FakeBackend
from wolfdesk.inference.models import user_catalogue
from wolfdesk.inference.pool import Loaded, ModelPool
from wolfdesk.lobby import Lobby
from wolfdesk.ui.bench.grid import Grid
from wolfdesk.ui.bench.new_run import NewRun


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with fake_hub.serving(tmp_path / "cache", monkeypatch) as hub:
        yield hub


class Fakes(ModelPool):
    """It downloads in earnest, and loads a fake."""

    async def load(self, entries, seats):
        return [Loaded(FakeBackend(), fake_hub.COMMIT, "4-bit") for _ in entries]


class Bench:
    """The screen, in the real window."""

    def __init__(self, desk):
        self.desk, self.until, self.click = desk, desk.until, desk.click
        self.screen = desk.window.go_to("bench")
        self.until(lambda: self.screen._listing is None)

    @property
    def states(self):
        return {int(row.key): row.cells[0][0] for row in self.screen.run_list.rows}

    def until_states(self, states):
        self.until(lambda: self.states == states)

    def until_drawn(self):
        results = self.screen.results
        self.until(lambda: results.report and not results._making and results.view.is_built)
        return results.report

    def grid(self, key):
        sections = self.until_drawn().sections
        (place,) = (
            n for n, each in enumerate(sections) if any(getattr(b, "key", "") == key for b in each.blocks)
        )
        if sections[place].detail:
            self.screen.results.view.go_to(place)
            self.until_drawn()
        return next(grid for grid in self.screen.findChildren(Grid) if grid.table.key == key)

    def notes(self):
        self.until_drawn()
        return "\n".join(label.text() for label in self.screen.results.view.findChildren(QLabel))

    def form(self, kind):
        self.screen.new.click()
        self.until(lambda: any(each.isVisible() for each in self.desk.window.findChildren(NewRun)))
        self.dialog = self.desk.window.findChildren(NewRun)[-1]
        self.dialog.tabs[kind].click()
        return self.dialog.form

    def refusal(self):
        self.until(lambda: not self.dialog.busy)
        assert self.dialog.isVisible()
        return self.dialog.note.text()

    def pick(self, path):
        (dialog,) = (each for each in self.desk.window.findChildren(QFileDialog) if each.isVisible())
        dialog.fileSelected.emit(str(path))
        dialog.close()


@pytest.fixture
def bench(open_desk):
    user_catalogue.add("tiny", {"model": fake_hub.MODEL, "languages": ["en"]})
    return lambda **options: Bench(open_desk(lambda: Lobby(pool=Fakes()), **options))
