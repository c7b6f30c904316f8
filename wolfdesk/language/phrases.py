"""The shipped words: `assets/phrases/LANGUAGE/TOPIC.toml`."""

import os
from functools import cache
from typing import Any, get_args

from wolfdesk.files import read_toml
from wolfdesk.game.view import Language
from wolfdesk.paths import ASSETS

LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def phrases(language: Language, topic: str) -> dict[str, Any]:
    return read_toml(ASSETS / "phrases" / language / f"{topic}.toml")


def system_language() -> Language:
    """The terminal's. An app opened from the Finder has no locale, so the window asks Qt instead."""
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "ja" if chosen.startswith("ja") else "en"
