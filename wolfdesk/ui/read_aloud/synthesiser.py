"""The system's speech synthesiser, through Qt. Use it on Qt's thread.

Importing this can fail on Linux, where Qt's speech needs sound libraries that the rest of Qt does not.
"""

from PySide6.QtCore import QLocale, QObject, QTimer, Signal
from PySide6.QtTextToSpeech import QTextToSpeech, QTextToSpeechEngine, QVoice

from wolfdesk.game.view import Language
from wolfdesk.ui.read_aloud.casting import CharacterVoice, SystemVoice, usable

_LANGUAGES: dict[Language, QLocale.Language] = {
    "ja": QLocale.Language.Japanese,
    "en": QLocale.Language.English,
}
_GENDERS = {QVoice.Gender.Male: "male", QVoice.Gender.Female: "female"}
_AGES = {
    QVoice.Age.Child: "young",
    QVoice.Age.Teenager: "young",
    QVoice.Age.Adult: "adult",
    QVoice.Age.Senior: "old",
}
_SPEED_RANGES = {"darwin": (0.0, 4.0)}
_USUAL_SPEED_RANGE = (0.45, 3.0)
"""Roughly how fast an engine speaks at Qt's rates of -1 and 1, as multiples of its normal speed."""
_RETIRED_MILLISECONDS = 5000


def system_engine() -> str:
    """The name of Qt's plugin for this system, or empty if it is missing. Qt's own choice may be its mock."""
    return min(set(QTextToSpeech.availableEngines()) - {"mock"}, default="")


class Synthesiser(QObject):
    """Says one text at a time. A text that is stopped or replaced emits nothing."""

    finished = Signal()
    failed = Signal(str)
    """Carries the engine's own words."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.engine = system_engine()
        self._is_saying = self._has_begun = False
        self._speech = self._open()
        self._qt_voices: dict[str, QVoice] = {}
        self.voices = {language: usable(self._list(wanted)) for language, wanted in _LANGUAGES.items()}

    @property
    def is_loaded(self) -> bool:
        """Whether Qt has a plugin for this system, and could load it."""
        return bool(self.engine) and self._speech.engine() == self.engine

    def say(self, text: str, character: CharacterVoice, speed: float) -> None:
        self.stop()
        if self.engine != "speechd":  # Connecting to Speech Dispatcher takes a second.
            self._renew()
        speech, voice = self._speech, self._qt_voices[character.voice.identifier]
        speech.setVoice(voice)
        if speech.voice() != voice:
            # The macOS plugin signals no error, and would go on in its default voice and language.
            self.failed.emit(speech.errorString() or voice.name())
            return
        speech.setPitch(character.pitch)
        speech.setRate(self._rate(speed))
        self._is_saying, self._has_begun = True, False
        speech.say(text)

    def stop(self) -> None:
        if self._is_saying:
            self._is_saying = False
            self._speech.stop(QTextToSpeech.BoundaryHint.Immediate)

    def close(self) -> None:
        self.stop()
        _retire(self)

    def _open(self) -> QTextToSpeech:
        speech = QTextToSpeech(self.engine or "none", self)
        speech.stateChanged.connect(self._follow)
        speech.errorOccurred.connect(self._fail)
        return speech

    def _renew(self) -> None:
        """Replaces the engine with one that has said nothing.

        The macOS plugin divides each pitch by the one before, expecting the system to multiply them up again.
        Only an engine's first text gets its pitch whether or not the system does so.
        """
        old, self._speech = self._speech, self._open()
        _retire(old)

    def _list(self, language: QLocale.Language) -> list[SystemVoice]:
        found = []
        locales = [locale for locale in self._speech.availableLocales() if locale.language() == language]
        for voice in (voice for locale in locales for voice in self._speech.allVoices(locale)):
            # An engine that fails to change its locale lists the voices of the one that it has.
            if voice.language() == language:
                self._qt_voices[identifier := _identifier(voice)] = voice
                gender, age = _GENDERS.get(voice.gender(), ""), _AGES.get(voice.age(), "")
                found.append(SystemVoice(identifier, voice.name(), gender, age))
        return found

    def _rate(self, speed: float) -> float:
        slowest, fastest = _SPEED_RANGES.get(self.engine, _USUAL_SPEED_RANGE)
        return max(-1, min(1, (speed - 1) / (fastest - 1 if speed > 1 else 1 - slowest)))

    def _follow(self, state: QTextToSpeech.State) -> None:
        if state is QTextToSpeech.State.Speaking:
            self._has_begun = True
        # Before this text has begun, Ready is the late end of one that was stopped.
        elif state is QTextToSpeech.State.Ready and self._is_saying and self._has_begun:
            self._is_saying = False
            self.finished.emit()

    def _fail(self, _reason: QTextToSpeech.ErrorReason, text: str) -> None:
        if self._is_saying:
            self._is_saying = False
            self.failed.emit(text)


def _retire(owner: QObject) -> None:
    """Deletes an engine or its owner, but not yet: the system may still report that a text was stopped."""
    owner.blockSignals(True)
    QTimer.singleShot(_RETIRED_MILLISECONDS, owner, owner.deleteLater)


def _identifier(voice: QVoice) -> str:
    """Apple's identifier, or Speech Dispatcher's module and name."""
    data = QTextToSpeechEngine.voiceData(voice)
    return data if isinstance(data, str) else f"{bytes(data.data()).decode()}/{voice.name()}"
