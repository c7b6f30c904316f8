"""The shipped words: `assets/phrases/LANGUAGE/TOPIC.toml`."""

from functools import cache
from typing import Any, get_args

from wolfdesk.files import read_toml
from wolfdesk.game.view import Language
from wolfdesk.paths import ASSETS

LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def phrases(language: Language, topic: str) -> dict[str, Any]:
    return read_toml(ASSETS / "phrases" / language / f"{topic}.toml")
