"""Pausing, stopping, quitting, loading and failing, through the real window."""

import asyncio
import re
import threading
from types import SimpleNamespace

import pytest

from tests.inference.fake_server import Refuses, Says, listening, serving
from tests.ui.desk import Actor, Gate, saved, seating
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL
from wolfdesk.lobby import Lobby
from wolfdesk.ui.session.game_session import SessionState

TWO_SECONDS = 2000


def game_threads():
    return [thread for thread in threading.enumerate() if thread.name == "game"]


def on_day_two(request):
    return request.day == 2


def test_a_pause_holds_the_screen_and_the_game_after_the_step_in_hand(open_desk):
    actor = Actor(on_day_two)
    desk = open_desk(seating(actor))
    desk.start("standard")
    desk.until(lambda: actor.gate.reached.is_set() and desk.talk.endswith("Good"))
    desk.click("Pause")
    desk.until_state(SessionState.PAUSED)
    talk, events = desk.talk, len(saved()[0][0].events)
    actor.gate.opened.set()
    desk.until(lambda: len(saved()[0][0].events) > events)
    assert desk.talk == talk
    desk.look_through("All-seeing", ALL)
    assert len(saved()[0][0].events) == events + 1
    desk.click("Resume")
    desk.until_state(SessionState.OVER)


def test_stop_during_a_generation_saves_nothing_more_and_the_game_resumes(open_desk):
    actor = Actor(on_day_two)
    desk = open_desk(seating(actor))
    desk.start("standard")
    desk.until(lambda: actor.gate.reached.is_set() and desk.talk.endswith("Good"))
    before = saved()
    desk.click("Stop")
    desk.until_state(SessionState.STOPPED, TWO_SECONDS)
    assert actor.gate.abandoned.is_set()
    assert not desk.talk.endswith("Good")
    assert saved() == before
    desk.click("Resume")
    desk.until_state(SessionState.OVER)
    ((record, _),) = saved()
    assert record.events[: len(before[0][0].events)] == before[0][0].events


def test_quit_during_a_generation_saves_nothing_more_and_the_next_window_resumes(open_desk):
    actor = Actor(on_day_two)
    desk = open_desk(seating(actor))
    desk.start("standard")
    desk.until(actor.gate.reached.is_set)
    before = saved()
    desk.choose("Quit Wolfdesk")
    assert actor.gate.abandoned.is_set()
    assert (game_threads(), saved()) == ([], before)
    desk = open_desk()
    desk.click("Resume game 1")
    desk.until_state(SessionState.OVER)
    assert "Good morning." in desk.talk
    desk.click("New game")
    desk.until(lambda: desk.window.play.form.isVisible() and not desk.window.play.form.resume.isVisible())
    assert desk.talk == ""


@pytest.mark.parametrize("way", ["Stop", "Cancel", "quit"])
def test_a_slow_load_can_be_given_up_with_nothing_saved(open_desk, way):
    gate = Gate()

    class Slow(Lobby):
        async def start(self, setup, person):
            await gate.wait()
            return await super().start(setup, person)

    desk = open_desk(Slow)
    desk.start()
    desk.until_state(SessionState.LOADING)
    assert desk.window.play.loading_panel.progress.isVisible()
    if way == "quit":
        desk.window.close()
        assert game_threads() == []
    else:
        desk.click(way)
        desk.until(desk.window.play.form.isVisible, TWO_SECONDS)
    assert gate.abandoned.is_set()
    assert saved() == []


def test_the_window_is_gone_before_a_stubborn_model_lets_go(open_desk):
    hidden, waited = threading.Event(), []

    class Stubborn(Lobby):
        def close(self):
            waited.append(hidden.wait(2))
            super().close()

    desk = open_desk(Stubborn)
    desk.window.windowHandle().visibleChanged.connect(lambda visible: visible or hidden.set())
    desk.window.close()
    assert waited == [True]


def test_a_download_shows_its_size_waits_for_a_yes_and_can_be_cancelled(open_desk):
    gate = Gate()

    class Remote(Lobby):
        async def downloads(self, wanted):
            self.pool.download = download
            return [SimpleNamespace(entry=SimpleNamespace(name="big"), size=5_200_000_000)]

    async def download(wanted, progress):
        progress(wanted.size // 4, wanted.size)
        await gate.wait()

    desk = open_desk(Remote)
    panel = desk.window.play.loading_panel
    desk.start()
    desk.until_state(SessionState.ASKING)
    assert panel.sizes.text() == "big: 5.2 GB"
    desk.click("Cancel")
    desk.until_state(SessionState.IDLE)
    assert not gate.reached.is_set()
    for finishes in (False, True):
        desk.start()
        desk.until_state(SessionState.ASKING)
        desk.click("Download")
        desk.until(lambda: panel.sizes.text() == "big: 1.3 GB of 5.2 GB")
        assert panel.progress.value() == panel.progress.maximum() / 4
        assert saved() == []
        gate.opened.set() if finishes else desk.click("Cancel")
        desk.until_state(SessionState.OVER if finishes else SessionState.IDLE)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (WolfdeskError("players.already_worded", text="The disk is full."), "The disk is full."),
        (KeyError("seer"), "KeyError"),
    ],
)
def test_an_error_in_play_is_one_message_and_one_click_goes_on(open_desk, error, message):
    class Failing(Actor):
        async def reply(self, view, request, say):
            await asyncio.sleep(0)
            raise error

    desk = open_desk(seating(Failing()))
    desk.start()
    desk.until_state(SessionState.STOPPED)
    assert message in desk.window.play.column.notice.text.text()
    assert "seer" not in desk.text_in_widgets()
    desk.click("Go on")
    desk.until_state(SessionState.OVER)
    assert desk.window.play.column.notice is None


def test_a_server_that_stays_down_stops_a_mixed_table_until_it_is_fixed(open_desk, monkeypatch, home):
    with serving(monkeypatch) as down, listening() as spare:
        home.mkdir()
        (home / "models.toml").write_text(down.table("ollama"))
        # It lasts through loading, and through the first of the guard's known cases, which it fails.
        down.script, down.answer = [Says(), Says()], lambda body: Refuses(503)
        spare.answer = lambda body: Says("Alice")
        desk = open_desk()
        desk.window.play.form.seats.choices[2].choose("mine")
        desk.window.play.form.village.choose("one-night")
        desk.window.play.form.deal.combination.choose("werewolf madman hunter tanner")
        desk.start("one-night")
        desk.until_state(SessionState.STOPPED)
        assert "mine" in desk.window.play.column.notice.text.text()
        (home / "models.toml").write_text(spare.table("ollama"))
        desk.click("Go on")
        desk.until_state(SessionState.OVER)
    desk.look_through("All-seeing", ALL)
    assert re.search(r"Bob votes for Alice\.\s+repaired", desk.talk)


def test_an_order_that_raises_is_reported_and_the_game_thread_goes_on(open_desk):
    async def faulty(session):
        raise ZeroDivisionError

    desk = open_desk()
    failures = desk.overhear("failed")
    desk.window.games.order(faulty)
    desk.settle()
    assert [(each.kind, each.message) for each in failures] == [("unexpected", "ZeroDivisionError")]
