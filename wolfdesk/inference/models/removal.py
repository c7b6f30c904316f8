"""Removing a model: a plan for the user to confirm, and carrying it out."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference.models import converted, hub_cache, user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.servers import keys


@dataclass(frozen=True)
class Removal:
    entry: Entry
    unlists: bool
    """Whether the entry is removed from the user's `models.toml`. True for entries that the user added."""
    deletes: Path | None = None
    """The folder of a download or a conversion from which Wolfdesk's files are deleted, if any are."""
    frees: int = 0
    stays_for: str | None = None
    """The name of another entry that uses the same files, in which case they are kept."""
    forgets_key: bool = False
    files: frozenset[Path] = frozenset()
    """The files to delete from Hugging Face's cache."""
    unrecorded: frozenset[Path] = frozenset()
    """The model's cached files that Wolfdesk has no record of fetching. They stay unless the user agrees."""

    def keeping_files(self) -> "Removal":
        return Removal(self.entry, self.unlists, stays_for=self.stays_for, forgets_key=self.forgets_key)

    def unrecorded_list(self) -> list[tuple[str, int]]:
        """The names and sizes of the `unrecorded` files, to show to the user."""
        return hub_cache.listed(self.entry, self.unrecorded) if self.unrecorded else []

    def with_unrecorded(self) -> "Removal":
        if not self.unrecorded:
            return self
        files, place = self.files | self.unrecorded, hub_cache.storage_of(self.entry)
        return replace(self, deletes=place, frees=hub_cache.size(files), files=files, unrecorded=frozenset())


def plan(catalogue: Catalogue, entry: Entry) -> Removal:
    unlists = entry.name in catalogue.own and entry in catalogue.entries
    others = [other for other in catalogue.entries if other != entry]
    if unlists and catalogue.chosen == entry.name:
        raise WolfdeskError("models.is_default", name=entry.name, path=own_file())
    if unlists and (user := next((other for other in others if other.draft == entry.name), None)):
        raise WolfdeskError("models.is_draft", name=entry.name, user=user.name, path=own_file())
    if entry.on_server:
        if not unlists:
            raise WolfdeskError("models.replaces_shipped", name=entry.name, path=own_file())
        return Removal(entry, unlists, forgets_key=all(other.base_url != entry.base_url for other in others))
    if entry.borrowed and unlists:
        return Removal(entry, unlists)
    if entry.folder:
        made = converted.files(entry.folder)
        if not (unlists or made):
            raise WolfdeskError("models.own_folder", folder=entry.folder)
        if not made:
            return Removal(entry, unlists)
        place = entry.folder
        planned = Removal(entry, unlists, place, sum(file.stat().st_size for file in made))
    else:
        place, planned = hub_cache.storage_of(entry), _of_download(entry, unlists)
    if unlists and place.is_dir() and (user := next((o for o in others if _uses(o, entry, place)), None)):
        return Removal(entry, unlists, stays_for=user.name)
    return planned


def _of_download(entry: Entry, unlists: bool) -> Removal:
    fetched = hub_cache.fetched(entry)
    files = frozenset(hub_cache.deletable(entry, fetched))
    unrecorded = frozenset(hub_cache.deletable(entry, fetched | hub_cache.used(entry))) - files
    place = hub_cache.storage_of(entry) if files else None
    return Removal(entry, unlists, place, hub_cache.size(files), files=files, unrecorded=unrecorded)


def carry_out(removal: Removal) -> bool:
    """Remove the entry and files as planned. Returns whether an API key was deleted from the keychain."""
    entry = removal.entry
    if removal.unlists:
        user_catalogue.remove(entry.name)
    if removal.deletes and entry.folder:
        _delete_conversion(entry.folder)
    elif removal.files:
        hub_cache.delete(entry, set(removal.files))
    with suppress(WolfdeskError):  # No keychain, so no key.
        return removal.forgets_key and keys.forget(entry.base_url)
    return False


def _uses(other: Entry, entry: Entry, place: Path) -> bool:
    if other.draft and fold(other.draft) == fold(entry.model):
        return True
    if other.folder:
        return other.folder.resolve().is_relative_to(place.resolve())
    return not other.on_server and fold(other.model) == fold(entry.model)


def _delete_conversion(place: Path) -> None:
    try:
        for file in converted.files(place):
            file.unlink()
    except OSError as error:
        raise WolfdeskError("models.cannot_delete", path=place, error=error) from error
    with suppress(OSError):  # The user keeps files of their own in it.
        (place / ".DS_Store").unlink(missing_ok=True)
        place.rmdir()
