"""The game thread's side of reading aloud: asks the window to say a sentence, and knows when it has."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Character, Header, Language
from wolfdesk.language.pronunciation import language_of, pronounceable

_MOST_SECONDS_TO_BEGIN = 8
_MOST_SECONDS_A_LETTER: dict[Language, float] = {"en": 0.15, "ja": 0.6}
"""Two to four times what a voice takes at normal speed."""


@dataclass(frozen=True)
class Utterance:
    """A sentence to say. The window answers with `GameSession.end_utterance(number)`."""

    number: int
    characters: tuple[Character, ...]
    seat: Seat
    language: Language
    text: str
    speed: float


@dataclass(frozen=True)
class Silence:
    """The sentence that is being said must stop."""

    overdue: bool = False
    """Whether that is because its end was never reported."""


class Utterances:
    def __init__(self, report: Callable[[Utterance | Silence], None]) -> None:
        self.wanted = False
        self._report = report
        self._number = 0
        self._deadline: float | None = None

    def begin(self, header: Header, seat: Seat, sentence: str, speed: float) -> None:
        language = language_of(sentence, header.language)
        if text := pronounceable(sentence, language):
            self._number += 1
            seconds = len(text) * _MOST_SECONDS_A_LETTER[language] / min(1, speed)
            self._deadline = monotonic() + _MOST_SECONDS_TO_BEGIN + seconds
            self._report(Utterance(self._number, header.characters, seat, language, text, speed))

    def end(self, number: int) -> None:
        if number == self._number:
            self._deadline = None

    def stop(self, *, overdue: bool = False) -> None:
        if self._deadline is not None:
            self._deadline = None
            self._report(Silence(overdue))

    def poll(self) -> bool:
        """Whether a sentence is still being said. One that is overdue is stopped."""
        if self._deadline is not None and monotonic() > self._deadline:
            self.stop(overdue=True)
        return self._deadline is not None
