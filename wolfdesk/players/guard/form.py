"""Checks a speech's form: it must be this player's own line, in the game's language, to living players."""

import re
from collections import Counter
from functools import cache

from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Species
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.markup import TAG
from wolfdesk.players.guard.patterns import (
    ME,
    OTHER,
    QUOTATION,
    Masked,
    Names,
    letters,
    pattern,
    plain,
    sentences,
)
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.players.guard.trimming import has_aside

_LATIN_WORD = re.compile("[A-Za-z]+")
_KANJI = re.compile("[㐀-鿿]")
_KANA = re.compile("[ぁ-ん]")
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_BOLD_ITEM = re.compile(r"^ *(?:(?:[-*・]|\d+\.) *\*\*|\*\*\d+\.)([^*\n]+)\*\*", re.MULTILINE)
_LOOP = re.compile(r"(?=.{0,2}\w)(?:(.{3,15}?)\1{4}|(.{16,80}?)\2{2})")
_ONLY_TAGS = re.compile(rf"(?:[{ME}{OTHER}] ?{TAG}[ ,.、。]*)+")
_DANGLING = (",", "、", ":", "：", ";")
_LONG_SENTENCE = 24
"""A sentence with at least this many letters counts as a loop if it is said twice."""


def is_looping(text: str) -> bool:
    counts = Counter(map(letters, sentences(text)))
    twice = any(count > 1 and len(words) >= _LONG_SENTENCE for words, count in counts.items())
    thrice = any(count > 2 and len(words) >= _LONG_SENTENCE / 3 for words, count in counts.items())
    return twice or thrice or bool(_LOOP.search(text))


@cache
def _square_tag(language: Language) -> re.Pattern[str]:
    """Matches a square bracket that opens with a whole badge, about any player or role."""
    badges = phrases(language, "game")["badge"]
    acts = (re.escape(words) for key, words in badges.items() if key not in tuple(Species))
    badge = re.sub(r"\\{\w+\\}", ".{1,40}?", "|".join(acts))
    return re.compile(rf"\[(?:{badge})[\];]")


class FormCheck:
    def __init__(self, context: SpeechContext) -> None:
        header = context.view.header
        self._language = header.language
        self._names = Names(header.names, context.request.seat)
        self._dead = context.view.board.deaths.keys()
        personas = (character.persona for character in header.characters)
        self._scenery = plain(" ".join((header.setting, *header.names, *personas)))

    def fault(self, speech: str, draft: str) -> Fault | None:
        """The speech's first fault of form. The raw `draft` is needed to detect Markdown formatting."""
        if is_looping(speech):
            return Fault.REPETITION
        if self._copies_tags(speech):
            return Fault.ECHO
        if has_aside(speech) or self._is_a_report(speech, draft):
            return Fault.COMMENTARY
        for sentence in self._names.sentences(speech):
            if fault := self._in_sentence(sentence):
                return fault
        if self._is_foreign(self._names.mask(speech).text):
            return Fault.SCRIPT
        return Fault.UNFINISHED if speech.endswith(_DANGLING) else None

    def _in_sentence(self, sentence: Masked) -> Fault | None:
        own_words = QUOTATION.sub("「」", sentence.text)
        if self._has("echo", own_words):
            return Fault.ECHO
        if self._has("commentary", own_words) or self._has("narration", sentence.text):
            return Fault.COMMENTARY
        if self._has("master", own_words):
            return Fault.OTHER_VOICE
        if self._has("wrong_name", own_words):
            return Fault.IDENTITY
        call = pattern(self._language, "form", "call").search(sentence.text)
        if call and call[0] in own_words and sentence.named_in(call) & self._dead:
            return Fault.CALLS_THE_DEAD
        return None

    def _copies_tags(self, speech: str) -> bool:
        """Whether the speech copies badges. People do write 【占い師CO】, so that counts only when alone."""
        only_tags = _ONLY_TAGS.fullmatch(self._names.mask(speech).text)
        return bool(only_tags or _square_tag(self._language).search(speech))

    def _is_a_report(self, speech: str, draft: str) -> bool:
        """Whether the speech is formatted as a report: a heading, or a bold item about no player or claim."""
        items = (self._names.mask(item).text for item in _BOLD_ITEM.findall(draft) if item in speech)
        return bool(_HEADING.search(speech)) or any(
            OTHER not in item and not self._has("board_item", item) for item in items
        )

    def _is_foreign(self, text: str) -> bool:
        """Whether the text is in the wrong script. Japanese may have one harmless English word."""
        if self._language == "ja":
            strays = [word for word in _LATIN_WORD.findall(text) if not self._is_borrowed(word)]
            allowed = 1 if _KANA.search(text) else 0
            if len(strays) > allowed or any(map(pattern("en", "form", "telling").search, strays)):
                return True
        # Simplified Chinese characters are those that no Japanese character set has.
        kanji = _KANJI.findall(text)
        simplified = any(not (k.encode("cp932", "ignore") or k.encode("sjis_2004", "ignore")) for k in kanji)
        return simplified or self._has("foreign", text)

    def _is_borrowed(self, word: str) -> bool:
        known = len(word) == 1 or word in self._scenery
        return known or bool(pattern(self._language, "form", "borrowed").fullmatch(word))

    def _has(self, key: str, text: str) -> bool:
        return bool(pattern(self._language, "form", key).search(text))
