"""Whether a draft at the `script` level is a faithful rewording of the plan's lines."""

import re
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Seat
from wolfdesk.game.statements import Sentence
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard, is_opinion
from wolfdesk.players.guard.patterns import ME, OTHER, Names, letters, pattern, sentences
from wolfdesk.players.guard.speech_context import SpeechContext

_MIN_KEPT_SHARE = 0.5
"""The share of each line's content words that a rewording must keep."""
_UNSETTLED = re.compile(r"[A-Za-zァ-ヶー]{1,40}\Z")
"""Matches a possibly incomplete last word of a partial draft, such as "Eve" before it becomes "Even"."""
_QUOTATION_MARK = re.compile(r'(?P<opens>[“「]|(?<=[\s:：])")|["”」]')


@dataclass(frozen=True)
class _Content:
    """A text's content words, the players that it names in order, and its count of negations."""

    words: frozenset[str | Seat]
    named: tuple[Seat, ...]
    negations: int


class Script:
    def __init__(self, context: SpeechContext) -> None:
        header = context.view.header
        self._context = context
        self._language = header.language
        self._names = Names(header.names, context.request.seat)
        self._most_added: int = phrases(header.language, "guard")["most_added_words"]
        self._whole = self._content(context.canned)

    def strays(self, begun: str) -> bool:
        """Whether a partial draft already adds too much to be a rewording, however it continues."""
        return self._adds_too_much(self._content(_UNSETTLED.sub("", begun)))

    def is_reworded(self, speech: str) -> bool:
        """Whether the speech makes the same statements about the same players, in mostly the same words."""
        context, content = self._context, self._content(speech)
        said, meant = (
            set(heard(context.view, context.request.seat, text)) for text in (speech, context.canned)
        )
        lines = (self._content(line).words for line in context.plan.lines)
        return (
            self._agrees(said, meant)
            and not self._adds_too_much(content)
            and (content.named, content.negations) == (self._whole.named, self._whole.negations)
            and all(len(line & content.words) >= _MIN_KEPT_SHARE * len(line) for line in lines)
        )

    def is_copied(self, speech: str) -> bool:
        """Whether any of the speech's sentences is one of the canned ones."""
        return not {*map(letters, sentences(speech))}.isdisjoint(
            map(letters, sentences(self._context.canned))
        )

    def _agrees(self, said: set[Sentence], meant: set[Sentence]) -> bool:
        """Whether two readings differ only in unplanned opinions, none of them reversed.

        A reason may read as an opinion in one wording and as nothing in another.
        """
        reversals = {each.content if isinstance(each, st.Not) else st.Not(each) for each in meant}
        return all(
            is_opinion(each) and each not in self._context.plan.statements and each not in reversals - meant
            for each in said ^ meant
        )

    def _adds_too_much(self, content: _Content) -> bool:
        added = content.words - self._whole.words
        return len(added) > self._most_added or any(isinstance(word, int) for word in added)

    def _content(self, text: str) -> _Content:
        masked = self._names.mask(text)
        bare = pattern(self._language, "script", "empty").sub(" ", masked.text)
        bare = bare.replace(ME, " ").replace(OTHER, " ").casefold()
        stems = [match[0] for match in pattern(self._language, "script", "stem").finditer(bare)]
        negations = len(pattern(self._language, "script", "negation").findall(masked.text))
        return _Content(frozenset((*stems, *masked.others)), tuple(dict.fromkeys(masked.others)), negations)


def within_quotation(text: str) -> tuple[str, bool]:
    """The text up to the end of an already open quotation, and whether the closing mark was found."""
    text, depth = re.sub(r'^\s*["“「]', "", text), 0
    for mark in _QUOTATION_MARK.finditer(text):
        depth += 1 if mark["opens"] else -1
        if depth < 0:
            return text[: mark.start()].rstrip(",、"), True
    return text, False
