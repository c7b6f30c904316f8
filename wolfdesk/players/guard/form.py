"""Checks on one sentence's form: that it is this player speaking, in this language, to this table."""

import re
from dataclasses import replace

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault
from wolfdesk.players.guard.patterns import OTHER, Masked, pattern, plain
from wolfdesk.players.guard.turn import Turn

_LATIN_WORD = re.compile("[A-Za-z]+")
_KANJI = re.compile("[㐀-鿿]")
_KANA = re.compile("[ぁ-ん]")
_DANGLING = (",", "、", ":", ";")


class Form:
    def __init__(self, turn: Turn) -> None:
        header = turn.view.header
        self._language = header.language
        self._roles = turn.roles
        self._first_meeting = turn.request.day == 0
        self._scenery = plain(
            " ".join((header.setting, *header.names, *(each.persona for each in header.characters)))
        )
        self._talk = [event for event in turn.view.events if isinstance(event, ev.Speech)]
        self._mentioned = plain(" ".join((self._scenery, *(event.text for event in self._talk))))

    def fault(self, sentence: Masked) -> Fault | None:
        text = sentence.text
        if self._has("echo", text):
            return Fault.ECHO
        if self._has("commentary", text) or self._has("narration", text):
            return Fault.COMMENTARY
        if self._has("master", text):
            return Fault.OTHER_VOICE
        if self._is_foreign(text) and not self.without_a_slip(sentence):
            return Fault.SCRIPT
        if self._has("wrong_name", text) or self._has(
            "third_person", self._pattern("introduction").sub("", text)
        ):
            return Fault.IDENTITY
        if self._names_a_stranger(text) or self._misreports(sentence):
            return Fault.INVENTION
        return Fault.UNFINISHED if text.endswith(_DANGLING) else None

    def is_idle(self, sentence: Masked) -> bool:
        """It could be said by anyone in any game, and the game has got past the introductions."""
        text = sentence.text
        if self._first_meeting or OTHER in self._pattern("assent").sub("", text) or "?" in text:
            return False
        return self._has("pleasantry", text) or self._has("platitude", text)

    def without_a_slip(self, sentence: Masked) -> Masked | None:
        """The rest of a Japanese sentence that has one stray English word, and is worth keeping with it.

        A word of the game's own is no slip, since the Japanese patterns would miss what it gives away.
        """
        words = _LATIN_WORD.finditer(sentence.text) if self._language == "ja" else ()
        strays = [word for word in words if len(word[0]) > 1 and not self._is_borrowed(word[0])]
        if len(strays) != 1 or pattern("en", "form", "telling").search(strays[0][0]):
            return None
        rest = sentence.text[: strays[0].start()].rstrip() + sentence.text[strays[0].end() :].lstrip()
        return replace(sentence, text=rest) if _KANA.search(rest) and not self._is_foreign(rest) else None

    def _is_borrowed(self, word: str) -> bool:
        return bool(self._pattern("borrowed").fullmatch(word)) or word in self._scenery

    def _is_foreign(self, text: str) -> bool:
        def keep_strange(word: re.Match[str]) -> str:
            return "・" if self._language == "ja" and self._is_borrowed(word[0]) else word[0]

        # Simplified characters are those that no Japanese character set has.
        simplified = any(not kanji.encode("cp932", "ignore") for kanji in _KANJI.findall(text))
        return simplified or self._has("foreign", _LATIN_WORD.sub(keep_strange, text))

    def _names_a_stranger(self, text: str) -> bool:
        words = (match[match.lastindex or 0] for match in self._pattern("person").finditer(text))
        return any(
            word not in self._mentioned and not self._pattern("not_a_name").fullmatch(word) for word in words
        )

    def _misreports(self, sentence: Masked) -> bool:
        """It has someone claim a role that they have never so much as mentioned."""
        for match in self._pattern("report").finditer(sentence.text):
            seats = sentence.named_in(match)
            said = plain(" ".join(event.text for event in self._talk if event.speaker in seats))
            roles = (pattern(self._language, "mentions", role) for role in self._roles)
            if any(role.search(match[0]) and not role.search(said) for role in roles):
                return True
        return False

    def _has(self, key: str, text: str) -> bool:
        return bool(self._pattern(key).search(text))

    def _pattern(self, key: str) -> re.Pattern[str]:
        return pattern(self._language, "form", key)
