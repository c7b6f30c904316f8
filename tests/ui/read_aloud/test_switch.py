"""The real window, on Qt's mock engine, which has English voices and no Japanese ones."""

import sys
import time
from itertools import count

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTextToSpeech import QTextToSpeech
from PySide6.QtWidgets import QMessageBox, QPushButton

from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.lobby import Setup
from wolfdesk.ui.read_aloud import switch
from wolfdesk.ui.read_aloud.loading import INSTALL_ADVICE
from wolfdesk.ui.session import utterances
from wolfdesk.ui.session.game_session import GameSession, SessionState

SWITCH = "Read speeches aloud"


def speeches(view):
    return [event for event in view.events if isinstance(event, ev.Speech)]


def play(desk, language="en"):
    desk.window.app.play_wanted.emit(Setup("aiwolf5", model="random", seed=3, rounds=1, language=language))


@pytest.fixture
def mid_speech(open_desk, mock):
    """A game whose first speech is being read, and never ends."""
    mock.say = mock.endlessly
    desk = open_desk(seating(Actor()))
    desk.choose(SWITCH)
    play(desk)
    desk.until(lambda: mock.is_speaking)
    return desk


def test_it_is_off_at_first_and_starts_no_engine(open_desk, mock):
    desk = open_desk(seating(Actor()))
    play(desk)
    desk.until_state(SessionState.OVER)
    assert mock.engines == []


def test_the_switch_is_remembered_and_each_speech_is_read_in_its_characters_voice(open_desk, mock):
    first = open_desk(size=(1440, 900))
    first.click("Voice")
    first.window.close()
    desk = open_desk(seating(Actor(line="Seer CO [[slnc 9]]")))
    play(desk)
    desk.until_state(SessionState.OVER)
    assert {said.text for said in mock.said} == {"Seer C.O. slnc 9"}
    speakers = [speech.speaker for speech in speeches(saved()[0][0])]
    sounds = [(said.voice, said.pitch) for said in mock.said]
    assert len(set(zip(speakers, sounds, strict=True))) == len(set(speakers)) == len(set(sounds)) == 5


def test_a_game_waits_for_a_voice_that_is_slow_to_start(open_desk, mock, monkeypatch):
    first = open_desk()
    first.choose(SWITCH)
    first.window.close()
    desk, load = open_desk(seating(Actor())), switch.load_synthesiser

    def slowly(parent):
        time.sleep(0.5)
        return load(parent)

    monkeypatch.setattr(switch, "load_synthesiser", slowly)
    play(desk)
    desk.until_state(SessionState.OVER)
    assert len(mock.said) == len(speeches(saved()[0][0]))


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_button_shows_only_where_it_squeezes_no_other(open_desk, language):
    desk = open_desk(language=language)
    bar = desk.window.play.commands
    for width, shown in ((1100, 6), (1179, 6), (1180, 7)):
        desk.window.resize(width, 700)
        desk.settle()
        buttons = [button for button in bar.findChildren(QPushButton) if button.isVisible()]
        assert len(buttons) == shown
    assert bar.width() >= bar.minimumSizeHint().width()


def test_a_persons_own_words_are_not_read_back(open_desk, mock):
    desk = open_desk(seating(Actor()))
    desk.choose(SWITCH)
    desk.sit(role="villager")
    desk.type("My own words.")
    desk.press(Qt.Key.Key_Return)
    desk.until(lambda: any(each.text == "My own words." for each in speeches(desk.window.play.table.view)))
    desk.turn()
    assert {said.text for said in mock.said} == {"Good morning."}


@pytest.mark.parametrize("command", ["Pause", "Next", "Stop", "New game", SWITCH])
def test_a_command_stops_the_voice(mid_speech, mock, command):
    assert speeches(mid_speech.window.play.table.view) == []
    mid_speech.choose(command)
    mid_speech.until(lambda: not mock.is_speaking, timeout=5000)
    mid_speech.settle()
    assert len(mock.said) == 1
    assert not mid_speech.window.findChildren(QMessageBox)


def test_a_change_of_view_stops_the_voice(mid_speech, mock):
    speaking = mock.engines[-1]
    mid_speech.look_through("All-seeing", ALL)
    assert speaking.state() is QTextToSpeech.State.Ready


def test_closing_the_window_stops_the_voice_before_it_waits_for_the_game(mid_speech, mock, monkeypatch):
    games, spoke = mid_speech.window.games, []
    join = games.join
    monkeypatch.setattr(games, "order", lambda *_: None)
    monkeypatch.setattr(games, "join", lambda: (spoke.append(mock.is_speaking), join()))
    mid_speech.window.close()
    assert spoke == [False]


def test_a_replay_is_read_at_the_chosen_speed_until_it_is_scrubbed(open_desk, mock):
    desk = open_desk(seating(Actor()))
    play(desk)
    desk.until_state(SessionState.OVER)
    desk.replay(saved()[0][0].seen_by(PUBLIC))
    desk.choose(SWITCH)
    mock.say = mock.endlessly
    desk.window.play.commands.speed.choose(4)
    desk.choose("Play")
    desk.until(lambda: mock.is_speaking)
    assert mock.said[0].rate == 1
    desk.window.play.scrubber.timeline.setValue(5)
    desk.settle()
    assert not mock.is_speaking


def test_an_engine_that_keeps_failing_is_turned_off_and_the_game_goes_on(open_desk, mock):
    mock.say = lambda engine, _: engine.errorOccurred.emit(QTextToSpeech.ErrorReason.Playback, "No speaker")
    desk = open_desk(seating(Actor()))
    desk.choose(SWITCH)
    play(desk)
    desk.until_state(SessionState.OVER)
    assert desk.complaint().endswith("No speaker")
    assert (len(mock.said), desk.window.play.commands.read_aloud.isChecked()) == (2, False)


def test_one_failure_now_and_then_leaves_it_on(open_desk, mock):
    def every_other(engine, text):
        if len(mock.said) % 2:
            engine.errorOccurred.emit(QTextToSpeech.ErrorReason.Input, "Bad text")
        else:
            mock.briefly(engine, text)

    mock.say = every_other
    desk = open_desk(seating(Actor()))
    desk.choose(SWITCH)
    play(desk)
    desk.until_state(SessionState.OVER)
    assert len(mock.said) == len(speeches(saved()[0][0]))


def test_an_engine_that_never_ends_is_turned_off_and_the_game_goes_on(mid_speech, mock, monkeypatch):
    monkeypatch.setattr(utterances, "monotonic", count(utterances.monotonic(), 1000).__next__)
    mid_speech.until_state(SessionState.OVER)
    assert "did not finish" in mid_speech.complaint()
    assert not mock.is_speaking


def test_a_game_in_a_language_without_a_voice_says_so_once_and_is_silent(open_desk, mock):
    desk = open_desk(seating(Actor(line="おはよう。")))
    desk.choose(SWITCH)
    play(desk, "ja")
    desk.until_state(SessionState.OVER)
    desk.window.games.order(GameSession.watch, ALL)
    desk.settle()
    assert desk.complaint().startswith("No Japanese voice is installed")
    assert desk.complaint().endswith(desk.window.app.say(INSTALL_ADVICE))
    assert mock.said == []
    assert desk.window.play.commands.read_aloud.isChecked()


def test_japanese_in_an_english_game_never_goes_to_an_english_voice(open_desk, mock):
    desk = open_desk(seating(Actor(line="Good morning. おはようございます。")))
    desk.choose(SWITCH)
    play(desk)
    desk.until_state(SessionState.OVER)
    assert {said.text for said in mock.said} == {"Good morning."}


def test_without_qts_speech_library_the_switch_explains_and_goes_off(open_desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "wolfdesk.ui.read_aloud.synthesiser", None)
    desk = open_desk()
    desk.choose(SWITCH)
    assert desk.complaint().startswith("No English voice is installed")
    assert not desk.window.play.commands.read_aloud.isChecked()


def test_a_whole_game_is_heard_on_a_real_engine(dispatcher, open_desk):
    desk = open_desk(seating(Actor(line="おはようございます。")), language="ja")
    desk.choose("発言を読み上げる")
    assert "漢字は読めません" in desk.window.news.text()
    play(desk, "ja")
    desk.until_state(SessionState.OVER)
    assert len(dispatcher.take_sound()) > len(speeches(saved()[0][0])) * dispatcher.RATE / 5
    assert not desk.window.findChildren(QMessageBox)
