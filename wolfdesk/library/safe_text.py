"""Anyone's text, made fit to show: nothing in it can drive a terminal or reorder the words around it."""

import re

UNSHOWABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, line separators, direction overrides and halves of surrogate pairs."""


def plain(text: str) -> str:
    """Every kind of line break becomes a newline, and what cannot be shown becomes U+FFFD."""
    return UNSHOWABLE.sub("\ufffd", "\n".join(text.splitlines()))


def one_line(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", plain(text)).strip()
