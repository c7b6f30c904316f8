"""The model folders that Wolfdesk made by converting, which are the only local folders that it may delete."""

import json
from pathlib import Path

from wolfdesk.inference.models import folder
from wolfdesk.paths import home

_LABEL = "wolfdesk.json"
_VERSION = 1


def default_folder() -> Path:
    """The folder in which conversions go by default."""
    return home().absolute() / "models"


def label(place: Path, source: str, revision: str | None, bits: int) -> None:
    """Write `wolfdesk.json`, which records the model's source and the files that were made."""
    names = sorted(folder.files_in(place))
    facts = {"version": _VERSION, "source": source, "revision": revision, "bits": bits, "files": names}
    (place / _LABEL).write_text(json.dumps(facts, indent=2), encoding="utf-8")


def files(place: Path) -> list[Path]:
    """The files that a conversion wrote. Empty for a folder outside `default_folder()`, which is kept."""
    made = folder.settings(place / _LABEL).get("files")
    if place.resolve().parent != default_folder().resolve() or not isinstance(made, list):
        return []
    return [place / name for name in sorted(folder.files_in(place)) if name in made] + [place / _LABEL]
