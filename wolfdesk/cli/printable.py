"""Text that a terminal shows and does not obey."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """On one line, so that a speech cannot pose as the next one, and with no escape sequence."""
    return _CONTROLS.sub(" ", text)
