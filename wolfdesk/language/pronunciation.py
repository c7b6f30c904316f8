"""Turns a speech into text for a synthesiser: jargon spelled as it is said, and nothing but plain words."""

import re
import unicodedata
from functools import cache

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases

_JAPANESE = re.compile(r"[々-〇ぁ-ヿ㐀-鿿]")
_LATIN = re.compile(r"[A-Za-z]")
_URL = re.compile(r"https?://[!-~]+")
_PUNCTUATION = frozenset(".,!?:;'\"()-/%、。「」『』・")
"""The only marks that are kept. Engines take commands in <…>, [[…]], backslashes, backticks and controls."""


def language_of(text: str, game: Language) -> Language:
    """The language to read `text` in: the game's, unless it is Japanese said in an English game."""
    # A Japanese letter says about as much as two Latin ones.
    return "ja" if 2 * len(_JAPANESE.findall(text)) > len(_LATIN.findall(text)) else game


def pronounceable(text: str, language: Language) -> str:
    """`text` as a voice of `language` should get it. Empty if there is nothing to say."""
    text = _URL.sub(" ", unicodedata.normalize("NFKC", text).replace("’", "'"))
    for pattern, reading in _readings(language):
        text = pattern.sub(reading, text)
    if language != "ja":
        text = _JAPANESE.sub(" ", text)
    text = " ".join("".join(c if c.isalnum() or c in _PUNCTUATION else " " for c in text).split())
    return text if any(c.isalnum() for c in text) else ""


@cache
def _readings(language: Language) -> list[tuple[re.Pattern[str], str]]:
    rules = phrases(language, "pronunciation")["readings"]
    # With ASCII word boundaries, the CO of 占いCOします is a word.
    return [(re.compile(pattern, re.ASCII), reading) for pattern, reading in rules]
