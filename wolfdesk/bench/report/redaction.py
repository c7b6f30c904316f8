"""Removes paths and addresses from a report's text, since reports are shared."""

import re
from pathlib import Path

_FOLDERS = re.compile(
    r"""
    (?<![\w/.~-]) (?:file://|~|\.\.?)? / (?: (?:(?!\.\ |\ [~.]+/)[^/:"\n])* [^/:"'(（：\s] / )+
    | \b[A-Za-z]:\\ (?: [^:"\n]* \\ )?
    """,
    re.VERBOSE | re.ASCII,
)
"""Matches a POSIX or Windows path up to its last separator. A folder's name may contain spaces."""
_HOST = re.compile(r"\b(?:https?|tcp|tls)://[^\s/)）、。]*[^\s/)）、。.,:]")


def without_places(text: str) -> str:
    """The text with each path cut to its last part, and each server's address left out."""
    # Replace the home folder first, since its last part is the user's name.
    text = re.sub(rf"{re.escape(str(Path.home()))}(?![A-Za-z0-9_-])", "~", text) if Path.home().name else text
    return _FOLDERS.sub("", _HOST.sub("…", text))
