"""What a new Japanese user sees."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from tests.games import header_for, played
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.language.badges import Badges
from wolfdesk.library.store import Library
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.table.table_screen import TableScreen

OWN = Village(name="friday", roles={"werewolf": 1, "villager": 4})


@pytest.fixture
def english_default(monkeypatch):
    """A computer whose recommended model speaks only English."""
    monkeypatch.setattr("wolfdesk.inference.machine.has_apple_gpu", lambda: False)


def test_work_begun_in_the_window_is_in_the_language_chosen_there(qapp):
    preferences().setValue("window/language", "ja")
    program = (
        "from wolfdesk.language.phrases import system_language\n"
        "from wolfdesk.ui import app\n"
        "app.build_window = lambda language: exit(system_language())\n"
        "app.run()"
    )
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG"))}
    done = subprocess.run([sys.executable, "-c", program], env=bare, capture_output=True, text=True)
    assert done.stderr.split()[-1] == "ja"


def test_reset_keeps_the_game_in_the_windows_language(open_desk, english_default):
    form = open_desk(language="ja").window.play.form
    first = form.model.currentData()
    form.model.choose("smollm2-135m")
    assert form.preview.header.language == "en"
    form.reset.click()
    assert (first, form.model.currentData(), form.preview.header.language) == ("logic", "logic", "ja")


def test_a_default_that_the_user_chose_stands_in_any_language(open_desk, english_default, home):
    home.mkdir(exist_ok=True)
    (home / "models.toml").write_text('default = "smollm2-360m"\n')
    assert open_desk(language="ja").window.play.form.model.currentData() == "smollm2-360m"


def test_the_library_and_the_form_give_shipped_villages_their_titles(open_desk, painted):
    with Library() as library:
        library.create(played(OWN))
        game = played("aiwolf5")
        library.create(replace(game, events=game.events[:-1]))
    desk = open_desk(language="ja")
    desk.until(lambda: "人狼知能大会 5人" in desk.window.play.form.unfinished.text())
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game and screen.filters.village.count() > 1)
    village = screen.filters.village
    offered = {village.itemData(row): village.itemText(row) for row in range(1, village.count())}
    assert offered == {"aiwolf5": "人狼知能大会 5人", "friday": "friday"}
    shown = "\n".join([*painted(screen), *(label.text() for label in screen.findChildren(QLabel))])
    assert "friday" in shown
    assert "aiwolf5" not in shown


@pytest.mark.parametrize("winner", Winner)
@pytest.mark.parametrize(
    ("village", "phase", "heading"),
    [("one-night", ev.Phase.VOTE, "ゲーム終了"), ("standard", ev.Phase.NIGHT, "ゲーム終了 1日目")],
)
def test_an_ending_names_no_hour_that_its_sky_could_belie(qtbot, winner, village, phase, heading):
    events = (ev.PhaseBegan(1, phase), ev.GameEnded(1, winner))
    qtbot.addWidget(screen := TableScreen(View(header_for(village, language="ja"), events)))
    assert screen.stage.accessibleDescription().strip() == heading


@pytest.mark.parametrize("language", ["ja", "en"])
def test_a_line_never_breaks_inside_a_badge_at_any_width(qtbot, language):
    header = header_for("standard", language=language)
    acts = (st.ComingOut(1, Role.SEER), st.Divined(4, Species.HUMAN), st.Will(Action.VOTE, 4))
    speech = ev.Speech(1, 1, "…", acts)
    screen = TableScreen(View(header, (ev.PhaseBegan(1, ev.Phase.TALK), speech)))
    qtbot.addWidget(screen)
    qtbot.addWidget(screen.side_tabs)
    screen.side_tabs.show()
    document, counts = screen.conversation.document(), set()
    for width in (*range(300, 700, 17), 300):
        screen.side_tabs.setFixedSize(width, 400)
        block = document.lastBlock()
        document.documentLayout().blockBoundingRect(block)
        lines = list(map(block.layout().lineAt, range(block.layout().lineCount())))
        texts = [block.text()[line.textStart() :][: line.textLength()] for line in lines]
        assert all(any(badge in text for text in texts) for badge in Badges(header).on(speech)), texts
        assert all(map(str.strip, texts))
        counts.add(len(lines))
    assert 1 in counts
    assert len(counts) > 1
