import pytest
import shiboken6
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from tests.games import played
from tests.inference import fake_hub
from tests.ui.dangling import dangling_items
from tests.ui.misfits import misfits
from tests.ui.tour import CROWD, WALKS
from wolfdesk.game.events import Executed
from wolfdesk.language.narration import Narrator
from wolfdesk.ui.controls import Button, Choice, Label
from wolfdesk.ui.table.charts.vote_chart import VoteChart


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with fake_hub.serving(tmp_path / "cache", monkeypatch):
        yield


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("walk", WALKS)
def test_nothing_is_clipped_or_covered_in_the_smallest_window(open_desk, walk, language):
    found = {}
    for name, window in walk(open_desk(language=language)):
        # Each pass lays out one more level of the nested layouts.
        for _ in range(5):
            QApplication.processEvents()
        found[name] = misfits(window)
    assert found
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_the_check_sees_each_kind_of_misfit(qtbot):
    words = "Many more words than fit here"
    qtbot.addWidget(window := QWidget())
    line, choice = QHBoxLayout(window), Choice("choice")
    choice.addItem(words)
    for widget in (Label(words), Button(words, print), choice):
        widget.setFixedSize(80, 20)
        line.addWidget(widget)
    window.setFixedSize(120, 40)
    window.show()
    found = misfits(window)
    assert {each.split()[1] for each in found if each.startswith("clipped")} == {"Choice", "Label", "Button"}
    assert {each.split(":")[0] for each in found} >= {"clipped", "overlap"}


def test_an_item_dangles_once_its_widget_has_left_the_layout(qtbot):
    qtbot.addWidget(window := QWidget())
    QHBoxLayout(window).addWidget(label := Label("gone"))
    item = window.layout().itemAt(0)
    assert not dangling_items()
    shiboken6.delete(label)
    assert [id(each) for each in dangling_items()] == [id(item)]
    shiboken6.invalidate(item)


def test_a_ballots_outcome_is_told_whole_in_a_narrow_chart(qtbot, painted):
    game = played(CROWD, language="ja")
    qtbot.addWidget(chart := VoteChart(game))
    chart.resize(120, 220)
    executed = next(event for event in reversed(game.events) if isinstance(event, Executed))
    assert "".join(painted(chart)).endswith(Narrator(game.header).tell(executed))
