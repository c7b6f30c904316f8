"""The folders that Wolfdesk made by converting, which are the only ones that it ever deletes."""

import json
from pathlib import Path

from wolfdesk.inference.models import folder
from wolfdesk.paths import home

_LABEL = "wolfdesk.json"
_VERSION = 1


def shelf() -> Path:
    return home().absolute() / "models"


def label(place: Path, source: str, revision: str | None, bits: int) -> None:
    """Says what the model was made from, and which files were made."""
    names = sorted(folder.files_in(place))
    facts = {"version": _VERSION, "source": source, "revision": revision, "bits": bits, "files": names}
    (place / _LABEL).write_text(json.dumps(facts, indent=2), encoding="utf-8")


def files(place: Path) -> list[Path]:
    """Those that a conversion wrote. A folder that was put or moved off the shelf is the user's own."""
    made = folder.settings(place / _LABEL).get("files")
    if place.resolve().parent != shelf().resolve() or not isinstance(made, list):
        return []
    return [place / name for name in sorted(folder.files_in(place)) if name in made] + [place / _LABEL]
