"""The fifteen shipped characters, in the order in which they take their seats."""

from functools import cache

from wolfdesk.files import fold
from wolfdesk.game.view import Character, Language
from wolfdesk.language.phrases import LANGUAGES, phrases


def cast(size: int, language: Language) -> tuple[Character, ...]:
    names = phrases(language, "game")["names"]
    return tuple(Character(name, portrait) for portrait, name in names.items())[:size]


def shipped_keys() -> tuple[str, ...]:
    """`alice` to `olivia`. A key names a character, its portrait, and its bot's style of speech."""
    return tuple(phrases(LANGUAGES[0], "game")["names"])


def shipped_key(name: str) -> str | None:
    """The key of the shipped character that has this name, in any case, width or language."""
    return _keys_by_name().get(fold(name))


def spellings(name: str) -> set[str]:
    """A name, case-folded. A shipped character's name is spelled in both languages."""
    key = shipped_key(name)
    return {fold(name), *(spelling for spelling, whose in _keys_by_name().items() if whose == key)}


@cache
def _keys_by_name() -> dict[str, str]:
    tables = (phrases(language, "game")["names"] for language in LANGUAGES)
    return {fold(name): key for table in tables for key, name in table.items()}
