"""Untrusted text, made safe to show: nothing in it can drive a terminal or reorder the words around it."""

import re

from wolfdesk.errors import Message

UNSHOWABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, line separators, direction overrides and halves of surrogate pairs."""


def plain(text: str) -> str:
    """The text with each kind of line break as a newline, and unshowable characters as U+FFFD."""
    return UNSHOWABLE.sub("\ufffd", "\n".join(text.splitlines()))


def one_line(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", plain(text)).strip()


class OneLine(Message):
    """A message that quotes untrusted text. It is worded on one line, and cut after `limit` characters."""

    def __init__(self, message: Message, limit: int | None = None) -> None:
        super().__init__(message.key, **message.fields)
        self._message, self._limit = message, limit

    def worded(self, language: str) -> str:
        text = one_line(self._message.worded(language))
        return text if self._limit is None or len(text) <= self._limit else f"{text[: self._limit]}…"
