from types import SimpleNamespace

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel

from tests.ui.desk import Gate, saved
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.roles import ROLES, Rules
from wolfdesk.inference.models import hub
from wolfdesk.inference.pool import ModelPool
from wolfdesk.language.role_words import role_name
from wolfdesk.lobby import PersonSeat, Setup
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.new_game.how_to_play import HowToPlay
from wolfdesk.ui.session.game_session import SessionState


def welcomed():
    return preferences().value("window/welcomed", False, bool)


@pytest.fixture
def source(monkeypatch, models):
    """Stands in for the hub: a download waits half-way, at the gate."""
    state = SimpleNamespace(asked=0, gate=Gate(), here=False, fault=None)

    async def missing(pool, entry):
        state.asked += 1
        return None if state.here else SimpleNamespace(entry=entry)

    async def download(pool, wanted, progress):
        progress(10**9, 2 * 10**9)
        await state.gate.wait()
        if state.fault:
            raise state.fault
        state.here = True

    monkeypatch.setattr(ModelPool, "missing", missing)
    monkeypatch.setattr(ModelPool, "download", download)
    monkeypatch.setattr(hub, "on_disk", lambda entry: state.here)
    return state


@pytest.fixture
def downloading(open_desk, source):
    desk = open_desk(welcomed=False)
    card = desk.window.front.model
    desk.until(card.download.isVisible)
    assert (card.download.text(), source.asked) == ("Download 2.0 GB", 0)
    desk.click_on(card.download)
    desk.until(lambda: card.facts.text() == "local: 1.0 GB of 2.0 GB")
    return desk, card


def test_one_click_seats_you_among_the_bots_and_the_form_follows(open_desk, source):
    desk = open_desk(welcomed=False, language="ja")
    assert not welcomed()
    desk.click_on(desk.window.front.sit)
    assert desk.turn()
    record, form = saved()[0][0], desk.window.play.form
    assert {holder.name for holder in record.holders.values()} == {"human", "logic"}
    assert (record.header.language, welcomed(), source.asked) == ("ja", True, 0)
    assert (form.model.currentData(), form.you.person) == ("logic", PersonSeat())


def test_the_welcome_comes_back_until_it_is_left_for_another_screen(open_desk, source):
    open_desk(welcomed=False).window.close()
    assert not welcomed()
    desk = open_desk(welcomed=False)
    desk.click("Set up my own game")
    assert (desk.window.play.form.isVisible(), welcomed()) == (True, True)


def test_a_download_ends_in_the_offer_of_a_game_with_that_model(downloading, source):
    desk, card = downloading
    source.gate.opened.set()
    desk.until(lambda: card.watch.isVisible() and not card.cancel.isVisible())
    wanted = []
    desk.window.app.play_wanted.connect(wanted.append)
    desk.click_on(card.watch)
    assert wanted == [Setup(model="local", language="en")]


def test_a_download_goes_on_behind_a_game_until_the_menu_stops_it(downloading, source):
    desk, card = downloading
    desk.click_on(desk.window.front.watch)
    desk.until(lambda: desk.window.play.status.state in (SessionState.PLAYING, SessionState.OVER))
    assert (source.gate.abandoned.is_set(), card.stop.isVisible()) == (False, True)
    card.stop.trigger()
    desk.until(lambda: source.gate.abandoned.is_set() and not card.stop.isVisible())


def test_a_failed_download_is_explained_and_offered_again(downloading, source):
    desk, card = downloading
    source.fault = WolfdeskError("files.sentence", clause="The line dropped")
    source.gate.opened.set()
    assert "line dropped" in desk.complaint()
    desk.until(card.download.isVisible)
    assert not card.sit.isVisible()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_help_menu_explains_every_role_and_the_real_keys(open_desk, language):
    window = open_desk(language=language).window
    window.app.menus["help"].actions()[0].trigger()
    manual = window.findChild(HowToPlay)
    texts = {label.text() for label in manual.findChildren(QLabel)}
    assert {
        role_name(role, language, rules).capitalize() for rules in Rules for role in ROLES[rules]
    } <= texts
    assert QKeySequence("Ctrl+N").toString(QKeySequence.SequenceFormat.NativeText) in texts
    manual.tabs[2].click()
    assert (manual.pages.currentIndex(), [tab.isChecked() for tab in manual.tabs]) == (
        2,
        [False, False, True],
    )
