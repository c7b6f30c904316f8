"""Removes paths and addresses from a report's text, since a report is passed around."""

import re
from pathlib import Path

_FOLDERS = re.compile(
    r"""
    (?<![\w/.~-]) (?:file://|~|\.\.?)? / (?: (?:(?!\.\ |\ [~.]+/)[^/:"\n])* [^/:"'(（：\s] / )+
    | \b[A-Za-z]:\\ (?: [^:"\n]* \\ )?
    """,
    re.VERBOSE | re.ASCII,
)
"""A path up to its last separator, here or on a Windows server. A folder's name may hold spaces."""
_HOST = re.compile(r"\b(?:https?|tcp|tls)://[^\s/)）、。]*[^\s/)）、。.,:]")


def without_places(text: str) -> str:
    """The text with each path cut to its last part, and each server's address left out."""
    # First, since the last part of the home folder is the user's name.
    text = re.sub(rf"{re.escape(str(Path.home()))}(?![A-Za-z0-9_-])", "~", text) if Path.home().name else text
    return _FOLDERS.sub("", _HOST.sub("…", text))
