import asyncio
import re
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from tests.inference.fake_server import Refuses, Says, listening, serving
from tests.ui.desk import Actor, Gate, saved, seating
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.language.narration import Narrator
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.portraits import Pose
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.stage.sky import Hour

TWO_SECONDS = 2000
MARKUP = "<b>Hi</b> &amp; <img src=x>"


def game_threads():
    return [thread for thread in threading.enumerate() if thread.name == "game"]


def on_day_two(request):
    return request.day == 2


@pytest.mark.parametrize(("language", "village"), [("en", "standard"), ("ja", "aiwolf5")])
def test_a_whole_game_plays_through_the_window(open_desk, language, village):
    desk = open_desk(language=language)
    desk.window.play.form.language.choose(language)
    desk.start(village, "logic")
    desk.until_state(SessionState.OVER)
    ((record, _),) = saved()
    table, board = desk.window.play.table, record.board
    assert (record.header.language, record.header.seed) == (language, 3)
    assert table.view == record.seen_by(PUBLIC)
    rest = desk.talk
    for event in table.view.events:
        _, found, rest = rest.partition(Narrator(record.header).tell(event))
        assert found
    assert not rest
    assert {seat for seat, face in table.stage.portraits.items() if face.pose is Pose.DEAD} == set(
        board.deaths
    )
    assert table.votes.ballot == board.ballots[-1]
    assert table.stage.hour is (Hour.DAWN if board.winner == "village" else Hour.BLOOD_MOON)


def test_the_first_screen_seats_the_chosen_village_in_the_chosen_language(open_desk, painted):
    desk = open_desk()
    desk.window.play.form.village.choose("aiwolf13")
    desk.window.play.form.language.choose("ja")
    assert len(desk.window.play.table.stage.portraits) == 13
    assert {"ミア", "人狼は誰だ？"} <= set(painted(desk.window.play.table.stage))


def test_the_public_view_keeps_nothing_of_the_all_seeing_one(open_desk, painted):
    actor = Actor(lambda request: isinstance(request, Choose) and request.phase is Phase.NIGHT)
    desk = open_desk(seating(actor))
    desk.choose("All-seeing")
    desk.start("standard", seed="8675309")
    secrets = ["werewolf", "seer", "medium", "bodyguard", "madman", "villager", "HIDDEN-whisper"]
    secrets += ["HIDDEN-thought", "HIDDEN-draft", "prompt echo", "phrasebook", "8675309"]

    def told():
        text = "\n".join([desk.text_in_widgets(), *painted(desk.window)])
        return [secret for secret in secrets if secret in text]

    def busy():
        return [
            seat
            for seat, face in desk.window.play.table.stage.portraits.items()
            if face.pose is Pose.THINKING
        ]

    desk.until(lambda: actor.gate.reached.is_set() and len(busy()) > 1)
    assert told() == secrets
    desk.look_through("Public view", PUBLIC)
    assert told() == []
    desk.click("Pause")
    desk.until_state(SessionState.PAUSED)
    assert desk.window.play.table.stage.hour is Hour.NIGHT
    assert (told(), busy()) == ([], [])
    desk.look_through("All-seeing", ALL)
    assert "HIDDEN-whisper" in desk.talk
    assert told() == secrets


def test_a_game_opens_in_the_public_view(open_desk):
    desk = open_desk(seating(Actor()))
    desk.start("standard")
    desk.until_state(SessionState.OVER)
    assert "Good morning." in desk.talk
    assert "HIDDEN" not in desk.text_in_widgets()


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
    assert desk.window.play.preparation.progress.isVisible()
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
    panel = desk.window.play.preparation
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


def test_a_library_that_will_not_open_is_one_plain_message(open_desk):
    def broken():
        raise WolfdeskError(MARKUP)

    assert open_desk(broken).complaint() == MARKUP


@pytest.mark.parametrize(
    ("error", "message"),
    [(WolfdeskError("The disk is full."), "The disk is full."), (KeyError("seer"), "KeyError")],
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


def test_a_server_that_stays_down_stops_a_mixed_table_until_it_is_mended(open_desk, monkeypatch, home):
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


@pytest.mark.parametrize("seed", ["soon", "-1", "1.5", "9" * 30])
def test_a_bad_seed_is_refused_and_kept(open_desk, seed):
    desk = open_desk()
    desk.start(seed=seed)
    assert "whole number" in desk.complaint()
    assert (desk.window.play.form.seed.text(), saved()) == (seed, [])


def test_a_seed_may_be_typed_in_full_width(open_desk):
    desk = open_desk()
    desk.start(seed="　４２ ")
    desk.until_state(SessionState.OVER)
    assert saved()[0][0].header.seed == 42


def pick(desk, path, kind=None):
    dialog = desk.window.findChildren(QFileDialog)[-1]
    if kind:
        dialog.selectNameFilter(kind)
        dialog.filterSelected.emit(kind)
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_a_wrong_village_file_is_refused_and_the_choice_stays(open_desk, tmp_path):
    (tmp_path / "tame.toml").write_text("[roles]\nvillager = 5\n")
    desk = open_desk()
    village = desk.window.play.form.village
    village.setCurrentIndex(village.count() - 1)
    pick(desk, tmp_path / "tame.toml")
    assert "no werewolf" in desk.complaint()
    assert village.currentData() == "standard"


def test_markup_in_a_village_file_or_a_speech_stays_text(open_desk, painted, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f'name = "{MARKUP}"\n[roles]\nwerewolf = 1\nvillager = 2\n')
    actor = Actor(lambda request: request.round == 2, line=MARKUP)
    desk = open_desk(seating(actor))
    village = desk.window.play.form.village
    village.setCurrentIndex(village.count() - 1)
    pick(desk, path)
    desk.start(str(path))
    desk.until(lambda: actor.gate.reached.is_set() and desk.window.play.table.view.board.round == 2)
    assert desk.talk.count(MARKUP) == 3
    assert MARKUP in desk.window.play.about.text()
    assert {label.textFormat() for label in desk.window.findChildren(QLabel) if MARKUP in label.text()} == {
        Qt.TextFormat.PlainText
    }
    desk.until(lambda: MARKUP[:4] in painted(desk.window.play.table.stage))


def test_an_export_is_of_the_view_on_screen(open_desk):
    desk = open_desk()
    wishes = desk.overhear("export_wanted")
    desk.start()
    desk.until_state(SessionState.OVER)
    for item, viewer in (("Public view", PUBLIC), ("All-seeing", ALL), ("Bob’s view", 2)):
        desk.look_through(item, viewer)
        desk.click("Export…")
        desk.until(lambda: wishes)
        assert wishes.pop() == Moment(saved()[0][0].seen_by(viewer), 1)


def test_the_keyboard_starts_pauses_changes_the_view_and_stops(open_desk, qtbot):
    desk = open_desk(speed=1)
    desk.window.play.form.model.choose("random")

    def press(key):
        qtbot.keyClick(desk.window, key, Qt.KeyboardModifier.ControlModifier)

    for state in (SessionState.PLAYING, SessionState.PAUSED):
        press(Qt.Key.Key_R)
        desk.until_state(state)
    qtbot.keyClick(
        desk.window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    )
    desk.until(lambda: any(isinstance(event, ev.RoleDealt) for event in desk.window.play.table.view.events))
    press(Qt.Key.Key_BracketRight)
    assert desk.window.play.commands.speed.currentData() == 2
    press(Qt.Key.Key_Period)
    desk.until_state(SessionState.STOPPED)
    press(Qt.Key.Key_N)
    desk.until(desk.window.play.form.resume.isVisible)
