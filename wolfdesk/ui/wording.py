"""The window's text, from `assets/phrases/LANGUAGE/window/`."""

import html
from functools import cache

from wolfdesk.game import events as ev
from wolfdesk.game.view import Header, Language
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases, village_title
from wolfdesk.library.safe_text import one_line
from wolfdesk.paths import ASSETS


@cache
def window_words(language: Language) -> dict[str, dict[str, str]]:
    """The TOML tables of all the window's phrase files, by name."""
    files = sorted((ASSETS / "phrases" / language / "window").glob("*.toml"))
    return {name: table for path in files for name, table in phrases(language, f"window/{path.stem}").items()}


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._words = window_words(language)

    def __call__(self, key: str, **fields: object) -> str:
        """The phrase `table.name`, with its fields filled in."""
        table, name = key.split(".")
        return str(self._words[table][name]).format(**fields)

    def village(self, name: str) -> str:
        return one_line(village_title(name, self.language))


class GameWording(Narrator):
    """Narration and window phrases in a game's language. For a one-night game, day numbers are omitted."""

    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.say = Wording(header.language)

    def dated(self, key: str, day: int) -> str:
        return self.say(f"one_night.{key}" if self._one_night else f"dated.{key}", day=day)

    def fate(self, death: ev.Death | None) -> str:
        if isinstance(death, ev.Executed | ev.Killed):
            return self.dated(self.cause(death), death.day)
        return self.say(f"seat.{self.cause(death)}" if death else "seat.alive")


def tooltip(text: str) -> str:
    """Rich text that shows `text` literally. Qt guesses a tooltip's format, so plain text is unsafe."""
    return f'<p style="white-space: pre">{html.escape(text)}</p>'
