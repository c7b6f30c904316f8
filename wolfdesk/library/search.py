"""Searching speeches, whispers and thoughts.

A word matches as a substring. Japanese has no spaces between words, and a trigram index would miss 人狼
and 狼. So a search scans a normalised copy of every line, in time linear in the text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, Event, Speech, Viewer, Whisper, sees
from wolfdesk.game.notes import Note, Thought
from wolfdesk.game.view import View
from wolfdesk.library.codec import TYPE_NAMES
from wolfdesk.library.safe_text import one_line

LONGEST_QUERY = 200
_LEAD_CHARS = 20
_SNIPPET_CHARS = 200
_LETTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*")
"""A character with its accents or voicing marks, which folding joins to it."""
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Hit:
    at: int
    """The line's position: the number of the view's events up to and including the line's event."""
    day: int
    speaker: str
    kind: str
    """`speech`, `whisper` or `thought`."""
    snippet: str
    marks: tuple[tuple[int, int], ...]
    """The start and end of each match in the snippet, in order."""


def searchable(text: str) -> str:
    """The text folded, so that width, case and curly quotation marks make no difference."""
    return fold(one_line(text)).translate(_QUOTES)


def words_in(query: str) -> list[str]:
    if len(query) > LONGEST_QUERY:
        raise WolfdeskError("library.long_search", most=LONGEST_QUERY)
    return list(dict.fromkeys(searchable(query).split()))


def lines_in(items: Iterable[Event | Note]) -> set[str]:
    return {searchable(item.text) for item in items if isinstance(item, Speech | Whisper | Thought)}


def hits(view: View, query: str, viewer: Viewer = ALL) -> Iterator[Hit]:
    """Each line of the view that holds every word, and that `viewer` may see."""
    words = words_in(query)
    for index, event in enumerate(view.events if words else ()):
        for item in (event, *view.notes_on(index)):
            if isinstance(item, Speech | Whisper | Thought) and sees(viewer, item.audience):
                text = searchable(item.text)
                if all(word in text for word in words):
                    seat = item.seat if isinstance(item, Thought) else item.speaker
                    name = one_line(view.header.name(seat))
                    yield Hit(index + 1, event.day, name, TYPE_NAMES[type(item)], *_snippet(item.text, words))


def _snippet(text: str, words: Sequence[str]) -> tuple[str, tuple[tuple[int, int], ...]]:
    text = one_line(text)
    spans = _spans(text, words)
    if spans and spans[0][0] > _LEAD_CHARS:
        start = spans[0][0] - _LEAD_CHARS
        # Start at a word boundary if there is a space nearby.
        text = f"…{text[max(start, text.find(' ', start, start + _LEAD_CHARS // 2) + 1) :]}"
    if len(text) > _SNIPPET_CHARS:
        text = f"{text[:_SNIPPET_CHARS]}…"
    return text, _spans(text, words)


def _spans(text: str, words: Sequence[str]) -> tuple[tuple[int, int], ...]:
    """The (start, end) of each match in `text`. Matching uses folded text, whose length may differ."""
    letters = [
        (character, letter.span())
        for letter in _LETTER.finditer(text)
        for character in unicodedata.normalize("NFKC", letter[0]).casefold().translate(_QUOTES)
    ]
    folded = "".join(character for character, _ in letters)
    spans: list[tuple[int, int]] = []
    matches = (found.span() for word in words for found in re.finditer(re.escape(word), folded))
    for first, last in sorted(matches):
        start, end = letters[first][1][0], letters[last - 1][1][1]
        if spans and start <= spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return tuple(spans)
