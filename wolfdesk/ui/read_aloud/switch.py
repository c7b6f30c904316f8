"""The Read Aloud switch: says what the playback asks for, and tells the user when it cannot."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from wolfdesk.game.view import Language
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.error_dialog import tell
from wolfdesk.ui.read_aloud.casting import SystemVoice, assign
from wolfdesk.ui.read_aloud.loading import INSTALL_ADVICE, load_synthesiser
from wolfdesk.ui.session.game_session import GameSession
from wolfdesk.ui.session.utterances import Silence, Utterance

if TYPE_CHECKING:
    from wolfdesk.ui.read_aloud.synthesiser import Synthesiser

_KEY = "table/read_aloud"
_MOST_FAILURES = 2
"""The switch turns itself off when this many sentences in a row have failed."""


class ReadAloudSwitch(QObject):
    def __init__(self, app: AppContext, action: QAction, language: Language) -> None:
        super().__init__(app)
        self._app, self._action, self._language = app, action, language
        self._synthesiser: Synthesiser | None = None
        self._explained: set[Language] = set()
        self._number = self._failures = 0
        self._is_closed = False
        action.setChecked(bool(app.preferences.value(_KEY, False, bool)))
        action.toggled.connect(self._switch)
        self.follow(language, has_game=False)

    def follow(self, language: Language, *, has_game: bool) -> None:
        """Takes the language of the table on screen. A mere preview starts no synthesiser."""
        self._language = language
        if self._is_closed or not self._action.isChecked():
            return
        if has_game:
            self._prepare()
        else:
            # The game thread must know before a game opens, or it could pass the first speeches unread.
            self._app.games.order(GameSession.set_read_aloud, True)

    def receive(self, report: Utterance | Silence) -> None:
        if isinstance(report, Utterance):
            self._say(report)
        elif self._synthesiser:
            self._synthesiser.stop()
            if report.overdue:
                self._fail(self._app.say("read_aloud.overdue"))

    def close(self) -> None:
        """Stops at once, without waiting for the game thread, and says nothing more."""
        self._is_closed = True
        self._unload()

    def _switch(self, on: bool) -> None:
        self._app.preferences.setValue(_KEY, on)
        self._explained.clear()
        self._failures = 0
        if on:
            self._prepare()
        else:
            self._app.games.order(GameSession.set_read_aloud, False)
            # The next start lists the voices afresh, and reconnects to an engine that has failed.
            self._unload()

    def _prepare(self) -> None:
        if not self._synthesiser and (synthesiser := load_synthesiser(self)):
            self._synthesiser = synthesiser
            synthesiser.finished.connect(self._finish)
            synthesiser.failed.connect(self._fail)
        voices = self._voices(self._language)
        self._app.games.order(GameSession.set_read_aloud, bool(voices))
        if self._language not in self._explained:
            self._explained.add(self._language)
            self._explain(voices)
        if not (self._synthesiser and any(self._synthesiser.voices.values())):
            self._action.setChecked(False)

    def _explain(self, voices: list[SystemVoice]) -> None:
        say = self._app.say
        if not voices:
            tell(self._app, f"{say(f'read_aloud.no_voice_{self._language}')}\n\n{say(INSTALL_ADVICE)}").open()
        elif self._language == "ja" and not any(voice.reads_kanji for voice in voices):
            self._app.announced.emit(say("read_aloud.kana_only"))

    def _voices(self, language: Language) -> list[SystemVoice]:
        return self._synthesiser.voices[language] if self._synthesiser else []

    def _say(self, utterance: Utterance) -> None:
        self._number = utterance.number
        if self._synthesiser and (voices := self._voices(utterance.language)):
            character = assign(utterance.characters, voices)[utterance.seat - 1]
            self._synthesiser.say(utterance.text, character, utterance.speed)
        else:
            self._release()

    def _finish(self) -> None:
        self._failures = 0
        self._release()

    def _fail(self, reason: str) -> None:
        self._failures += 1
        if self._failures == _MOST_FAILURES:
            self._action.setChecked(False)
            tell(self._app, self._app.say("read_aloud.failed", reason=reason)).open()
        self._release()

    def _release(self) -> None:
        self._app.games.order(GameSession.end_utterance, self._number)

    def _unload(self) -> None:
        if self._synthesiser:
            self._synthesiser.close()
        self._synthesiser = None
