"""Removing from a finding whatever should not be pasted into a public bug report."""

import getpass
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from wolfdesk.doctor.findings import Finding
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.library.safe_text import plain

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_MIN_SECRET_CHARS = 8
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def redacted(finding: Finding, scratch: Path) -> Finding:
    """The finding without keys, the user's name, the home path or other machines' addresses.

    Quotes are unchanged: models know nothing of the user, and hiding a player "Alice" would reveal her name.
    """
    hidden = list(_replacements(scratch))

    def clean(text: str) -> str:
        for pattern, placeholder in hidden:
            text = re.sub(pattern, placeholder, text, flags=re.IGNORECASE)
        return plain(text)

    return replace(finding, text=clean(finding.text), advice=clean(finding.advice))


def _replacements(scratch: Path) -> Iterator[tuple[str, str]]:
    entries: tuple[Entry, ...] = ()
    with suppress(WolfdeskError):
        entries = Catalogue.load().entries
    named = {entry.api_key_env for entry in entries}
    for name, value in os.environ.items():
        if (name in named or _SECRET_NAME.search(name)) and len(value.strip()) >= _MIN_SECRET_CHARS:
            yield re.escape(value.strip()), "[key]"
    yield r"(?<=://)[^/\s]+@", ""
    for entry in entries:
        if (host := urlsplit(entry.base_url).hostname) and host not in _LOOPBACK:
            yield _word(host), "[server]"
    for folder, placeholder in ((scratch, "[scratch]"), (Path.home(), "~")):
        for spelling in (folder.resolve(), folder):
            if spelling.name:
                yield re.escape(str(spelling)) + r"(?![\w-])", placeholder
    with suppress(KeyError, OSError):  # A container's user may have no name.
        yield _word(getpass.getuser()), "[user]"


def _word(text: str) -> str:
    return rf"(?<![a-z0-9]){re.escape(text)}(?![a-z0-9])"
