"""The licence of every library that the app bundles, from the libraries' own metadata."""

import sys
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).parent
_LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING", "NOTICE")


def bundled(name: str = "wolfdesk") -> list[Distribution]:
    """A distribution, and all that it needs on this platform."""
    found: dict[str, Distribution] = {}
    waiting, seen = [(name, "")], set()
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        package = distribution(wanted[0])
        found[package.name.lower()] = package
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": wanted[1]}):
                waiting += [(need.name, extra) for extra in ("", *need.extras)]
    return [found[key] for key in sorted(found)]


def notice(package: Distribution) -> str:
    facts = package.metadata
    classed = [
        each.split(" :: ")[-1] for each in facts.get_all("Classifier", []) if each.startswith("License")
    ]
    licence = facts.get("License-Expression") or facts.get("License") or ", ".join(classed)
    texts = [
        file.read_text(encoding="utf-8")
        for file in package.files or ()
        if file.name.upper().startswith(_LICENCE_FILES) and not file.suffix.startswith(".py")
    ]
    return "\n\n".join([f"{'=' * 80}\n{package.name} {package.version}: {licence}", *texts])


def write_notices(path: Path) -> Path:
    python = Path(sys.base_prefix).glob("lib/python*/LICENSE.txt")
    # Qt's wheels leave their licence out.
    files = (HERE.parent / "LICENSE", HERE.parent / "NOTICES.md", *sorted(HERE.glob("licences/*")), *python)
    opening = [file.read_text(encoding="utf-8") for file in files]
    path.write_text("\n\n".join([*opening, *map(notice, bundled())]), encoding="utf-8")
    return path
