"""Rewrites a neutral line in a character's own voice, from `assets/phrases/*/voices.toml`.

A line is written with `stand_ins` for the players' names, so that no rule can touch a name. The result
depends on the line alone, which lets a listener work out how any character would have said it.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

from wolfdesk.game.view import Character, Language
from wolfdesk.language.conjugation import POLITE, conjugated, is_set_phrase
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split

NEUTRAL = "neutral"
"""The style that leaves a line as it is written."""
_FIRST_STAND_IN = 0xE000
_STAND_IN = "[\ue000-\ue0ff]"
_NAME_LIST = re.compile(f"(?:{_STAND_IN}さん[、と]?)+")
_CLAUSE = re.compile(
    rf"""(?P<clause>[^。、！？]*?(?:{POLITE}))
    (?: (?P<link>から|ので|が|けれど|けど|し(?=、)) | (?P<particle>よね|[ねよか])?(?P<mark>[。、！？]) )""",
    re.VERBOSE,
)
_OPEN_QUESTION = re.compile("(?:誰|何|どちら|どこ|どれ|いつ)(?![かも]|でも)|なぜ|どう|どの|どんな")
_MOODS = {None: "tell", "ね": "agree", "よね": "check", "よ": "insist", "か": "muse"}
_TAIL_CHARS = 6
"""How much of a clause's end picks among a voice's endings."""
_SPEECHES_PER_HABIT = 4


class CharacterVoice:
    """One way of speaking. `key` is None for the neutral voice, which changes nothing."""

    def __init__(self, language: Language, key: str | None) -> None:
        voices = phrases(language, "voices")
        own = voices["characters"][key] if key else {}
        layers = [*(voices["styles"][style] for style in own.get("styles", ())), own]
        traits: dict[str, Any] = {name: value for layer in layers for name, value in layer.items()}
        self._neutral_honorific: str = phrases(language, "phrasebook")["honorific"]
        self.honorific: str = traits.get("honorific", self._neutral_honorific)
        self._habits: list[str] = traits.get("habits", [])
        self._but: str | None = traits.get("but")
        self._endings = {mood: forms for layer in layers for mood, forms in layer.get("endings", {}).items()}
        swaps = [(voices["terms"][term], traits[term]) for term in voices["terms"] if term in traits]
        swaps += [swap for layer in reversed(layers) for swap in layer.get("words", ())]
        self._swaps = [(re.compile(old), new) for old, new in swaps]

    def say(self, line: str, names: tuple[str, ...]) -> str:
        """The line in this voice, with the names in place of their `stand_ins`."""
        return _said(self, line, names)

    def habit(self, speech: str) -> str:
        """The interjection that opens this speech, as a sentence of its own. Empty for most speeches."""
        turn, pick = divmod(crc32(speech.encode()), max(1, len(self._habits)))
        return self._habits[pick] if self._habits and turn % _SPEECHES_PER_HABIT == 0 else ""

    def rewrite(self, line: str) -> str:
        """The line in this voice, still with its stand-ins."""
        finished, rest = split(line)
        line = "".join(map(self._sentence, (*finished, rest)))
        return re.sub(f"(?<={_STAND_IN}){self._neutral_honorific}", self.honorific, line)

    def _sentence(self, sentence: str) -> str:
        for old, new in self._swaps:
            sentence = old.sub(new, sentence)
        return _CLAUSE.sub(self._clause, sentence) if self._endings else sentence

    def _clause(self, found: re.Match[str]) -> str:
        clause, link, mark = conjugated(found["clause"]), found["link"], found["mark"]
        if not clause or (link and not self._but):
            return found[0]
        if link:
            joins_with_na = link == "ので" and clause.kind in ("noun", "reason")
            plain = clause.plain[:-1] + "な" if joins_with_na else clause.plain
            return f"{plain}{self._but if link == 'が' else link}"
        mood = _mood(found)
        forms = self._endings.get(f"{mood}_{clause.kind}")
        if forms is None and clause.kind not in ("request", "proposal", "guess"):
            forms = self._endings.get(mood)
        if not forms:
            return found[0]
        tail = _NAME_LIST.sub("", found.string[: found.end("clause")])[-_TAIL_CHARS:]
        said: str = forms[crc32(tail.encode()) % len(forms)].format(**vars(clause))
        if mark == "、":
            return said.rstrip("！…") + mark
        return said if said.endswith("！") else said + mark


def _mood(found: re.Match[str]) -> str:
    if found["mark"] != "？" or found["particle"] not in (None, "か"):
        return _MOODS[found["particle"]]
    if found["clause"].endswith("ません"):
        return "invite"
    return "ask_open" if _OPEN_QUESTION.search(found.string) else "ask"


@cache
def voice_of(character: Character, language: Language) -> CharacterVoice:
    """The voice of the character's style. Without one, only a shipped character with a persona has a voice.

    A contest's player has a persona too, but only borrows its portrait, under another name.
    """
    names = phrases(language, "game")["names"]
    shipped = character.persona and names.get(character.portrait) == character.name
    style = character.style or (character.portrait if shipped else NEUTRAL)
    return _voice(language, style if style in names else None)


def neutral_voice(language: Language) -> CharacterVoice:
    return _voice(language, None)


def stand_ins(names: Sequence[str]) -> tuple[str, ...]:
    """One private-use character for each name."""
    return tuple(chr(_FIRST_STAND_IN + index) for index in range(len(names)))


def unconverted(line: str) -> list[str]:
    """The clauses of a Japanese line that every voice leaves polite, for want of a rule or a listed word."""
    unknown = [found["clause"] for found in _CLAUSE.finditer(line) if not conjugated(found["clause"])]
    unplaced = re.findall(f"[^。、！？]*(?:{POLITE})[^。、！？]*", _CLAUSE.sub("、", line))
    return [clause for clause in (*unknown, *unplaced) if not is_set_phrase(clause)]


@cache
def _voice(language: Language, key: str | None) -> CharacterVoice:
    return CharacterVoice(language, key)


@lru_cache(maxsize=32768)
def _said(voice: CharacterVoice, line: str, names: tuple[str, ...]) -> str:
    return voice.rewrite(line).translate(dict(enumerate(names, _FIRST_STAND_IN)))
