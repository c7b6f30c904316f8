"""A digest of the code and prompts, to check that two machines would play the same game."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import wolfdesk
from wolfdesk.bench.file_hashes import digest
from wolfdesk.paths import ASSETS

_CODE = ("game", "reasoning", "language", "players", "inference", "bench/tournament")
_WORDS = ("playbooks/*/*.md", "prompts/*/*.txt", "phrases/*/*.toml")


@cache
def build() -> str:
    """The version plus a digest of the code and prompts, which also detects an edited checkout.

    The result is cached, so that it goes on describing the code that was imported.
    """
    package = Path(wolfdesk.__file__).parent
    code = [
        package / "table.py",
        *(path for folder in _CODE for path in (package / folder).rglob("[!.]*.py")),
    ]
    words = (path for each in _WORDS for path in ASSETS.glob(each) if not path.name.startswith("."))
    both = hashlib.sha256((digest(package, code) + digest(ASSETS, words)).encode()).hexdigest()
    return f"Wolfdesk {version('wolfdesk')} ({both[:12]}) on Python 3.{sys.version_info.minor}"
