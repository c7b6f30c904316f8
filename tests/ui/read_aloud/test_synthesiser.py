"""On Qt's mock engine, and on Speech Dispatcher with eSpeak NG."""

import numpy as np
import pytest
from PySide6.QtTextToSpeech import QTextToSpeech

from tests.ui.desk import PATIENCE
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast
from wolfdesk.language.pronunciation import pronounceable
from wolfdesk.ui.read_aloud.casting import CharacterVoice, assign
from wolfdesk.ui.read_aloud.synthesiser import Synthesiser, system_engine

LINES = {"en": "I am a villager, and I am not lying.", "ja": "わたしは むらびとです。ほんとうなのよ。"}


def heard(synthesiser):
    signals = []
    synthesiser.finished.connect(lambda: signals.append("finished"))
    synthesiser.failed.connect(lambda _: signals.append("failed"))
    return signals


def first_voice(synthesiser):
    return CharacterVoice(synthesiser.voices["en"][0], 0)


def hertz(sound, rate):
    """The median fundamental frequency of the loud frames, by autocorrelation."""
    size, shortest, longest = 1024, rate // 450, rate // 55
    frames = sound[: len(sound) // size * size].reshape(-1, size)
    frames = frames[frames.std(axis=1) > sound.std()]
    echoes = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * size)))
    return float(np.median(rate / (shortest + echoes[:, shortest:longest].argmax(axis=1))))


def timbre(sound):
    """The mean spectrum, as a unit vector."""
    frames = sound[: len(sound) // 1024 * 1024].reshape(-1, 1024)
    spectrum = np.abs(np.fft.rfft(frames * np.hanning(1024))).mean(axis=0)
    return spectrum / np.linalg.norm(spectrum)


@pytest.fixture
def record(qtbot, dispatcher):
    synthesiser = Synthesiser()

    def recorded(text, character=None, speed=1):
        with qtbot.waitSignal(synthesiser.finished, timeout=PATIENCE):
            synthesiser.say(text, character or first_voice(synthesiser), speed)
        return dispatcher.take_sound()

    recorded.voices = synthesiser.voices
    return recorded


def test_the_mock_engine_is_never_taken_for_the_systems(monkeypatch):
    assert system_engine() in ("speechd", "darwin")
    monkeypatch.setattr(QTextToSpeech, "availableEngines", lambda: ["mock"])
    assert system_engine() == ""
    assert not Synthesiser().is_loaded


def test_voices_are_listed_by_language_and_match_gender_and_age_where_the_system_says_them(mock):
    voices = Synthesiser().voices
    assert voices["ja"] == []
    names = [each.voice.name for each in assign(cast(6, "en"), voices["en"])]
    assert names == ["Mary", "Bob", "Bob", "Bob", "Anne", "Charly"]


def test_each_text_gets_an_engine_that_has_had_no_other_pitch(mock, qtbot):
    synthesiser, used = Synthesiser(), []
    mock.say = lambda engine, text: (used.append(engine), mock.endlessly(engine, text))
    signals = heard(synthesiser)
    for text in ("one", "two"):
        synthesiser.say(text, first_voice(synthesiser), 1)
    assert [engine.state().name for engine in used] == ["Ready", "Speaking"]
    assert signals == []


def test_the_late_end_of_a_stopped_text_is_not_taken_for_the_next_ones(mock):
    synthesiser = Synthesiser()
    signals, mock.say = heard(synthesiser), lambda engine, text: None
    synthesiser.say("next", first_voice(synthesiser), 1)
    for state, expected in (("Ready", []), ("Speaking", []), ("Ready", ["finished"])):
        mock.engines[-1].stateChanged.emit(QTextToSpeech.State[state])
        assert signals == expected


def test_a_voice_that_cannot_be_set_fails_and_no_other_speaks_for_it(mock, monkeypatch):
    synthesiser = Synthesiser()
    signals = heard(synthesiser)
    monkeypatch.setattr(type(mock.engines[0]), "setVoice", lambda *_: None)
    synthesiser.say("Hello", CharacterVoice(synthesiser.voices["en"][-1], 0), 1)
    assert (signals, mock.said) == (["failed"], [])


@pytest.mark.parametrize("language", LINES)
def test_on_a_real_engine_each_character_can_be_known_by_its_sound(record, dispatcher, language):
    voices = assign(cast(MOST_SEATS, language), record.voices[language])
    assert all(each.voice.name.startswith({"en": "English", "ja": "Japanese"}[language]) for each in voices)
    sounds = [record(LINES[language], each) for each in voices]
    assert all(len(sound) > dispatcher.RATE and sound.std() > 0.01 for sound in sounds)
    # No two takes have the same samples, so tell the characters apart as a listener would: by a second take.
    known = np.array([timbre(sound) for sound in sounds])
    guesses = [int((known @ timbre(record(LINES[language], each))).argmax()) for each in voices]
    assert guesses == list(range(MOST_SEATS))
    pitches = {gender: [] for gender in ("male", "female")}
    for each, sound in zip(voices, sounds, strict=True):
        pitches[each.voice.gender].append(hertz(sound, dispatcher.RATE))
    assert np.median(pitches["female"]) > 1.4 * np.median(pitches["male"])


def test_a_real_engine_follows_the_pitch_and_the_speed(record, dispatcher):
    voice = record.voices["en"][0]
    low, high = (record(LINES["en"], CharacterVoice(voice, pitch)) for pitch in (-0.3, 0.3))
    assert hertz(high, dispatcher.RATE) > 1.15 * hertz(low, dispatcher.RATE)
    normal = len(record(LINES["en"]))
    for speed in (0.5, 2, 4):
        assert normal / len(record(LINES["en"], speed=speed)) == pytest.approx(speed, rel=0.3)


def test_a_real_engine_says_a_command_and_does_not_obey_it(record):
    words = len(record("one h e l o two"))
    # Obeyed, eSpeak's command would make the rest more than twice as fast.
    command = "\x01450S one h e l o two"
    assert len(record(pronounceable(command, "en"))) > words


def test_a_real_engine_that_dies_is_a_failure_and_not_a_hang(qtbot, dispatcher):
    synthesiser = Synthesiser()
    dispatcher.process.terminate()
    dispatcher.process.wait()
    with qtbot.waitSignal(synthesiser.failed, timeout=PATIENCE):
        synthesiser.say("Hello", first_voice(synthesiser), 1)
