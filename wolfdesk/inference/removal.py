"""Removing a model: first what would go, for the user to see, and then the deed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference import converted, hub, own_entries
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.servers import keys


@dataclass(frozen=True)
class Removal:
    entry: Entry
    unlists: bool
    """The user added the entry, so it leaves their `models.toml`."""
    deletes: Path | None = None
    """The folder of a download or of a conversion."""
    frees: int = 0
    stays_for: str | None = None
    """Another entry, for which the files stay."""
    forgets_key: bool = False

    def keeping_files(self) -> "Removal":
        return replace(self, deletes=None, frees=0)


def plan(catalogue: Catalogue, entry: Entry) -> Removal:
    unlists = entry.name in catalogue.own and entry in catalogue.entries
    others = [other for other in catalogue.entries if other != entry]
    if unlists and catalogue.chosen == entry.name:
        raise WolfdeskError(f"{entry.name} is the default in {own_file()}. Change that line first.")
    if entry.on_server:
        if not unlists:
            raise WolfdeskError(f"{entry.name} replaces a shipped entry. Delete its lines in {own_file()}.")
        return Removal(entry, unlists, forgets_key=all(other.base_url != entry.base_url for other in others))
    if entry.borrowed and unlists:
        return Removal(entry, unlists)
    if entry.folder:
        made = converted.files(entry.folder)
        if not (unlists or made):
            raise WolfdeskError(f"{entry.folder} is your own folder, which Wolfdesk never deletes.")
        place, size = entry.folder if made else None, sum(file.stat().st_size for file in made)
    else:
        place, size = hub.storage_of(entry), hub.held(entry)
    if place is None or not place.is_dir():
        return Removal(entry, unlists)
    if unlists and (user := next((other for other in others if _uses(other, entry, place)), None)):
        return Removal(entry, unlists, stays_for=user.name)
    return Removal(entry, unlists, place, size)


def carry_out(removal: Removal) -> bool:
    """Returns whether a key left the keychain."""
    entry = removal.entry
    if removal.unlists:
        own_entries.remove(entry.name)
    if removal.deletes and entry.folder:
        _delete_conversion(entry.folder)
    elif removal.deletes:
        hub.delete(entry)
    with suppress(WolfdeskError):  # No keychain, so no key.
        return removal.forgets_key and keys.forget(entry)
    return False


def _uses(other: Entry, entry: Entry, place: Path) -> bool:
    if other.folder:
        return other.folder.resolve().is_relative_to(place.resolve())
    return not other.on_server and fold(other.model) == fold(entry.model)


def _delete_conversion(place: Path) -> None:
    try:
        for file in converted.files(place):
            file.unlink()
    except OSError as error:
        raise WolfdeskError(f"Cannot delete {place}: {error.strerror}. Delete it by hand.") from error
    with suppress(OSError):  # The user keeps files of their own in it.
        (place / ".DS_Store").unlink(missing_ok=True)
        place.rmdir()
