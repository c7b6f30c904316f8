"""Error messages in the user's language.

Errors are raised, wrapped, saved and sent between processes as English text. So, as with gettext, the English
template is the key in `assets/phrases/LANGUAGE/errors/*.toml`, and a finished message is matched against it.
In a translation, `{path}` copies a field as it is, and `{why:cause}` looks it up in the table `[cause]`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases
from wolfdesk.paths import ASSETS

FIELD = re.compile(r"\{(\w+)(?::(\w+))?\}")
_EFFORT = 6_000_000
"""What one message may cost to search, so that no text holds the window up. Long texts cost more."""
_STEP = 1000
_DEEPEST = 100


def translated(message: str, language: Language, table: str = "message") -> str:
    """What the catalogue does not know stays in English."""
    if language == "en":
        return message
    return _Search(catalogue(language)).best(message, table, 0).text


@dataclass(frozen=True)
class Template:
    pieces: tuple[str, ...]
    """The English before, between and after the fields."""
    fields: tuple[str, ...]
    translation: str
    letters: int

    @classmethod
    def of(cls, english: str, translation: str) -> "Template":
        parts = FIELD.split(english)
        pieces = tuple(parts[::3])
        return cls(pieces, tuple(parts[1::3]), translation, sum(map(str.isalpha, "".join(pieces))))


@cache
def catalogue(language: Language) -> dict[str, list[Template]]:
    """The tables of every room's file."""
    tables: dict[str, list[Template]] = {}
    for path in sorted((ASSETS / "phrases" / language / "errors").glob("*.toml")):
        for name, entries in phrases(language, f"errors/{path.stem}").items():
            tables.setdefault(name, []).extend(Template.of(*entry) for entry in entries.items())
    # The most telling come first, in case a search runs out of effort.
    return {name: sorted(table, key=lambda each: -each.letters) for name, table in tables.items()}


class _Reading(NamedTuple):
    text: str
    letters: int
    """How much of the English it accounts for."""


class _Search:
    """A path or a wrapped message can hold a template's own punctuation, so a text may have many readings.

    The one that accounts for the most English is taken.
    """

    def __init__(self, tables: dict[str, list[Template]]) -> None:
        self._tables = tables
        self._found: dict[tuple[str, str], _Reading] = {}
        self._effort = _EFFORT

    def best(self, text: str, table: str, depth: int) -> _Reading:
        if (text, table) not in self._found:
            # Stored first, so that tables which lead back to each other end.
            self._found[text, table] = best = _Reading(text, 0)
            templates = self._tables[table]
            for template in templates if depth < _DEEPEST and self._affords(text, len(templates)) else ():
                if text.startswith(template.pieces[0]) and text.endswith(template.pieces[-1]):
                    for values in self._splits(text, len(template.pieces[0]), template.pieces[1:]):
                        reading = self._filled(template, values, depth)
                        best = reading if reading.letters > best.letters else best
            self._found[text, table] = best
        return self._found[text, table]

    def _affords(self, text: str, templates: int = 0) -> bool:
        self._effort -= _STEP + len(text) // 2 + 20 * templates
        return self._effort > 0

    def _splits(self, text: str, start: int, pieces: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        """Each way to read `text` from `start` as fields, each followed by its piece."""
        if not pieces:
            if start == len(text):
                yield ()
        elif len(pieces) == 1:
            if start <= (end := len(text) - len(pieces[0])):
                yield (text[start:end],)
        else:
            end = start - 1
            while (end := text.find(pieces[0], end + 1)) >= 0 and self._affords(text):
                for rest in self._splits(text, end + len(pieces[0]), pieces[1:]):
                    yield (text[start:end], *rest)

    def _filled(self, template: Template, values: tuple[str, ...], depth: int) -> _Reading:
        given, letters = dict(zip(template.fields, values, strict=True)), template.letters
        for name, table in FIELD.findall(template.translation):
            if table:
                given[name], known = self.best(given[name], table, depth + 1)
                # A part that is left out is better accounted for than one that is unknown.
                letters += known or (template.letters > 0 and not given[name])
        return _Reading(FIELD.sub(lambda field: given[field[1]], template.translation), letters)
