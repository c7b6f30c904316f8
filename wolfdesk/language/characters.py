"""The fifteen characters, in the order in which they take their seats."""

from wolfdesk.files import fold
from wolfdesk.game.view import Character, Language
from wolfdesk.language.phrases import LANGUAGES, phrases


def cast(size: int, language: Language) -> tuple[Character, ...]:
    names = phrases(language, "game")["names"]
    return tuple(Character(name, portrait) for portrait, name in names.items())[:size]


def spellings(character: Character) -> set[str]:
    """A character's case-folded names. A shipped character has its name in both languages."""
    names = {phrases(language, "game")["names"].get(character.portrait) for language in LANGUAGES}
    return {fold(name) for name in (names if character.name in names else {character.name})}
