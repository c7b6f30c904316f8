"""The window's own words."""

import html

from wolfdesk.game.events import Executed, Killed
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._words = phrases(language, "window")

    def __call__(self, key: str, **fields: object) -> str:
        """Takes `table.key`."""
        table, name = key.split(".")
        return str(self._words[table][name]).format(**fields)

    def fate(self, death: Executed | Killed | None) -> str:
        if death is None:
            return self("seat.alive")
        return self("seat.executed" if isinstance(death, Executed) else "seat.killed", day=death.day)


def tooltip(text: str) -> str:
    """Qt has no plain-text tooltips: it guesses. So this is rich text that spells out `text`."""
    return f'<p style="white-space: pre">{html.escape(text)}</p>'
