"""The shipped words, in `assets/phrases/LANGUAGE/TOPIC.toml`, and which language the user reads."""

import os
import re
import sys
from functools import cache
from typing import Any, get_args

from wolfdesk.files import read_toml
from wolfdesk.game.view import Language
from wolfdesk.paths import ASSETS

LANGUAGES: tuple[Language, ...] = get_args(Language)
_ENV_VAR = "WOLFDESK_LANGUAGE"


@cache
def phrases(language: Language, topic: str) -> dict[str, Any]:
    return read_toml(ASSETS / "phrases" / language / f"{topic}.toml")


def village_title(name: str, language: Language) -> str:
    """A shipped village's title. Any other village keeps its name."""
    return str(phrases(language, "window/villages")["shipped"].get(name, name))


def system_language() -> Language:
    """The user's language: the window's choice, else the locale's, else the Mac's. English for any other.

    An app opened from the Finder has no locale in its environment.
    """
    wanted = [tag for var in (_ENV_VAR, "LC_ALL", "LC_MESSAGES", "LANG") if (tag := os.environ.get(var))][:1]
    if not wanted and sys.platform == "darwin":
        from Foundation import NSLocale

        wanted = list(NSLocale.preferredLanguages())
    codes = (re.split(r"[-_.@]", tag.lower())[0] for tag in wanted)
    return next((language for code in codes for language in LANGUAGES if code == language), "en")


def choose_language(language: Language) -> None:
    """Sets the `system_language` of this process, and of those that it starts."""
    os.environ[_ENV_VAR] = language
