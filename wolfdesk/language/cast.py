"""The fifteen characters, in the order in which they take their seats."""

from wolfdesk.game.view import Character, Language
from wolfdesk.language.phrases import phrases


def cast(size: int, language: Language) -> tuple[Character, ...]:
    names = phrases(language, "game")["names"]
    return tuple(Character(name, portrait) for portrait, name in names.items())[:size]
