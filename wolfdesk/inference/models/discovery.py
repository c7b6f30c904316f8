"""Finding the chat models that other programs have put on this computer. Never uses the network."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference.models import converted, folder, hub, hub_cache, user_catalogue
from wolfdesk.inference.models.catalogue import Catalogue, Entry

_MAX_FOLDER_DEPTH = 4
_MOST_FOLDERS = 20_000
# Not Documents or Downloads: macOS would ask for permission to look there.
_FOLDERS = {
    ".lmstudio/models": "LM Studio",
    ".cache/lm-studio/models": "LM Studio",
    ".cache/modelscope/hub": "ModelScope",
    "Library/Caches/llama.cpp": "llama.cpp",
    ".cache/llama.cpp": "llama.cpp",
    "Library/Application Support/Jan/data": "Jan",
    "models": "~/models",
}
_NO_CHAT = re.compile("mmproj|embed|rerank", re.IGNORECASE)
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    kind: Literal["hub", "folder", "ollama", "gguf"]
    model: str
    """A Hugging Face id, a path, or Ollama's name for the model."""
    size: int
    keeper: str
    """The name of the program or folder that has the model."""
    revision: str | None = None


class SearchResult(NamedTuple):
    models: list[Found]
    warnings: list[Message]
    """One for each usual place that was too large to search to its end."""


class _TooManyFoldersError(WolfdeskError):
    pass


def search(folders: Sequence[Path] = ()) -> SearchResult:
    """The models in `folders`, or else in the usual places, except those already in the catalogue.

    Too large a folder is refused if it is in `folders`. A usual place is searched up to the limit.
    """
    for place in folders:
        if not place.is_dir():
            raise WolfdeskError("models.not_a_folder", place=place)
    entries = Catalogue.load().entries
    seen = {_identity(e.model + ":latest" * (e.backend == "ollama" and ":" not in e.model)) for e in entries}
    places = {place.absolute(): place.absolute().name for place in folders} or _usual_folders()
    everything = [] if folders else [*_in_hub_cache(), *_in_ollama()]
    found, warnings = [], []
    for place, keeper in places.items():
        try:
            # `extend` keeps the models that were found before the error.
            everything.extend(_under(place, keeper))
        except _TooManyFoldersError as error:
            if folders:
                raise
            warnings.append(error.message)
    for each in everything:
        if (identity := _identity(each.model)) not in seen:
            seen.add(identity)
            found.append(each)
    return SearchResult(sorted(found, key=lambda each: each.kind == "gguf"), warnings)


def add(found: Found) -> Entry:
    """Add the model to the catalogue under an unused name. Nothing is copied or moved."""
    catalogue = Catalogue.load()
    if found.kind == "ollama":
        entry = user_catalogue.served(found.model, "ollama")
        return user_catalogue.adopt(entry, user_catalogue.unused(entry.name, catalogue))
    name = user_catalogue.unused(user_catalogue.name_for(found.model), catalogue)
    borrowed = found.kind == "hub" or None
    return user_catalogue.adopt(catalogue.find(found.model), name, revision=found.revision, borrowed=borrowed)


def _identity(model: str) -> str:
    return os.path.realpath(model) if Path(model).is_absolute() else fold(model)


def _usual_folders() -> dict[Path, str]:
    places = {Path.home() / place: keeper for place, keeper in _FOLDERS.items()}
    moved = folder.settings(Path.home() / ".lmstudio/settings.json").get("downloadsFolder")
    if isinstance(moved, str) and Path(moved).is_absolute():
        places[Path(moved)] = "LM Studio"
    return places | {converted.default_folder(): "Wolfdesk"}


def _in_hub_cache() -> Iterator[Found]:
    for snapshot in sorted(hub_cache.root().glob("models--*--*/snapshots/*")):
        model = snapshot.parents[1].name.removeprefix("models--").replace("--", "/", 1)
        with suppress(OSError, WolfdeskError):
            yield from _ggufs(snapshot, folder.files_in(snapshot), "Hugging Face")
            for revision in (None, snapshot.name):
                if place := hub.on_disk(
                    Entry(name=model, model=model).model_copy(update={"revision": revision})
                ):
                    if folder.can_chat(place):
                        yield Found("hub", model, folder.size(place), "Hugging Face", revision)
                    break


def _in_ollama() -> Iterator[Found]:
    root = Path(os.environ.get("OLLAMA_MODELS") or Path.home() / ".ollama/models")
    for manifest in sorted(root.glob("manifests/*/*/*/*")):
        host, owner, name, tag = manifest.parts[-4:]
        prefix = f"{host}/{owner}/" if "ollama" not in host else "" if owner == "library" else f"{owner}/"
        with suppress(KeyError, TypeError, ValueError):
            # A model that runs in Ollama's cloud has no layers here.
            size = sum(int(layer["size"]) for layer in folder.settings(manifest)["layers"])
            if size and not _NO_CHAT.search(name):
                yield Found("ollama", f"{prefix}{name}:{tag}", size, "Ollama")


def _under(root: Path, keeper: str) -> Iterator[Found]:
    for visited, (path, inner, names) in enumerate(os.walk(root, followlinks=True)):
        if visited == _MOST_FOLDERS:
            raise _TooManyFoldersError("models.too_many_folders", root=root, most=_MOST_FOLDERS)
        place = Path(path)
        deeper = len(place.parts) - len(root.parts) < _MAX_FOLDER_DEPTH
        inner[:] = sorted(name for name in inner if deeper and not name.startswith("."))
        with suppress(OSError):
            if not folder.missing_files(names) and folder.can_chat(place):
                yield Found("folder", path, folder.size(place), keeper)
            yield from _ggufs(place, names, keeper)


def _ggufs(place: Path, names: Sequence[str], keeper: str) -> Iterator[Found]:
    """The GGUF models among these files. A model in several shards is named by its first."""
    models: dict[str, list[Path]] = {}
    for name in sorted(names):
        if name.lower().endswith(".gguf") and not name.startswith(".") and not _NO_CHAT.search(name):
            models.setdefault(_SHARD.sub("", name), []).append(place / name)
    for files in models.values():
        yield Found("gguf", str(files[0]), sum(file.stat().st_size for file in files), keeper)
