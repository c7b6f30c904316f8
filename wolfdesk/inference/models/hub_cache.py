"""A model's files in Hugging Face's cache, and which of them Wolfdesk put there.

A repository's folder has `blobs/DIGEST` for contents, `snapshots/COMMIT/NAME` for links to those, and
`refs/REVISION` for commits. Other programs write there too, so Wolfdesk keeps a record of its own files.
"""

import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from huggingface_hub import constants

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Entry

# No *.py: code that comes with a model is never run.
WANTED = ["*.json", "model*.safetensors", "tokenizer.model", "merges.txt", "*.jinja"]
PARTIAL = ".wolfdesk.incomplete"
_RECORD = "wolfdesk-files.txt"


def root() -> Path:
    return Path(constants.HF_HUB_CACHE)


def storage_of(entry: Entry) -> Path:
    from huggingface_hub.file_download import repo_folder_name

    return root() / repo_folder_name(repo_id=entry.model, repo_type="model")


def is_wanted(name: str) -> bool:
    """Whether loading a model needs this file of its repository."""
    return "/" not in name and any(fnmatch(name, pattern) for pattern in WANTED)


def record(entry: Entry, path: Path) -> None:
    """Record a file as Wolfdesk's. The record lapses if another program later replaces the file."""
    storage = storage_of(entry)
    with (storage / _RECORD).open("a", encoding="utf-8") as file:
        file.write(f"\n{_stamp(storage, path)}")


def fetched(entry: Entry) -> set[Path]:
    """The links, blobs and partial files that Wolfdesk made, for any revision."""
    storage, stamps, found = storage_of(entry), [], set()
    with suppress(FileNotFoundError):
        stamps = (storage / _RECORD).read_text(encoding="utf-8", errors="replace").splitlines()
    for path in (*storage.glob("blobs/*"), *_links(storage)):
        with suppress(FileNotFoundError):  # A running download renames its files.
            if path.name.endswith(PARTIAL) or _stamp(storage, path) in stamps:
                found.add(path)
    return found


def used(entry: Entry) -> set[Path]:
    """The files that the entry loads, and the unlinked blobs of a broken download, whoever fetched them."""
    storage, commit = storage_of(entry), entry.revision or "main"
    with suppress(OSError, ValueError):
        commit = (storage / "refs" / commit).read_text(encoding="ascii").strip()
    links = _links(storage)
    own = {link for link in links if link.parent == storage / "snapshots" / commit and is_wanted(link.name)}
    whole = {blob for blob in storage.glob("blobs/*") if not blob.suffix}
    return own | (whole - _targets(links - own))


def deletable(entry: Entry, paths: set[Path]) -> set[Path]:
    """`paths` without the blobs that a link outside `paths` still needs."""
    return paths - _targets(_links(storage_of(entry)) - paths)


def size(paths: Collection[Path]) -> int:
    """The total bytes of these files. A link in a snapshot counts as none."""
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total += 0 if path.is_symlink() and path.parent.name != "blobs" else path.stat().st_size
    return total


def listed(entry: Entry, paths: Collection[Path]) -> list[tuple[str, int]]:
    """Each file's name and bytes, largest first. A blob goes by the name of a link to it, if there is one."""
    names = {blob: link.name for link in _links(storage_of(entry)) for blob in _targets([link])}
    sizes = {names.get(path, path.name): size([path]) for path in sorted(paths, key=lambda p: size([p]))}
    return sorted(sizes.items(), key=lambda file: (-file[1], file[0]))


def delete(entry: Entry, paths: set[Path]) -> None:
    """Delete the files, any snapshots that this empties, their refs, and the folder once it is empty."""
    from huggingface_hub import DeleteCacheStrategy

    storage, none = storage_of(entry), frozenset[Path]()
    try:
        paths = deletable(entry, paths)
        # These blobs link into a store shared by all repositories, which huggingface_hub must clean up.
        shared = frozenset(path for path in paths if path.parent.name == "blobs" and path.is_symlink())
        DeleteCacheStrategy(
            size(paths), shared, none, none, none, files=frozenset(paths - shared), cache_dir=root()
        ).execute()
        for snapshot in {path.parent for path in paths if path.parents[1].name == "snapshots"}:
            (snapshot / ".DS_Store").unlink(missing_ok=True)
            if not any(snapshot.iterdir()):
                for ref in storage.glob("refs/**/*"):
                    if ref.is_file() and ref.read_bytes().strip() == snapshot.name.encode():
                        ref.unlink()
                snapshot.rmdir()
        if not _links(storage) and not any(storage.glob("blobs/[!.]*")):
            shutil.rmtree(storage)
    except OSError as error:
        raise WolfdeskError("models.cannot_delete", path=error.filename or storage, error=error) from error


def _stamp(storage: Path, path: Path) -> str:
    return f"{path.lstat().st_mtime_ns} {path.relative_to(storage)}"


def _links(storage: Path) -> set[Path]:
    """Every file of every snapshot. On a disk without symbolic links they are ordinary files."""
    walked = os.walk(storage / "snapshots")
    return {Path(place, name) for place, _, names in walked for name in names if name != ".DS_Store"}


def _targets(links: Iterable[Path]) -> set[Path]:
    return {Path(os.path.normpath(link.parent / link.readlink())) for link in links if link.is_symlink()}
