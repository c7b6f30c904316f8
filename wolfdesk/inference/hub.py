"""Models from Hugging Face, kept in its standard cache so that other programs share them.

huggingface_hub starts a broken download again from nothing and cannot be cancelled, so the files come
through its HTTP session instead, into partial files that outlive the process.

Its HTTP client is a third of the window's start-up, so all that brings it in is imported late.
"""

import asyncio
import errno
import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import quote

import huggingface_hub
from huggingface_hub import constants
from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import folder
from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.machine import amount

if TYPE_CHECKING:
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

# Its telemetry makes a request of its own, which would block the loop and which nobody asked for.
constants.HF_HUB_DISABLE_TELEMETRY = True

# No *.py: code that comes with a model is never run.
_WANTED = ["*.json", "model*.safetensors", "tokenizer.model", "merges.txt", "*.jinja"]
_PATIENCE = 30
_ATTEMPTS = 3
SPARE_DISK = 200_000_000
_FOLLOWING_SECONDS = 0.1
_under_way: set[Path] = set()
"""The models that this process is downloading."""


class _Commit(BaseModel):
    sha: str = Field(pattern="^[0-9a-f]{40}$")


class _File(BaseModel):
    path: str
    size: int = 0
    digest: str = Field(
        validation_alias=AliasChoices(AliasPath("lfs", "oid"), "oid"), pattern="^([0-9a-f]{40}|[0-9a-f]{64})$"
    )
    """The SHA-256 of a large file, or Git's name for a small one."""


@dataclass(frozen=True)
class Download:
    entry: Entry
    commit: str
    files: tuple[_File, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def done(self) -> int:
        """The bytes of it that are on disk already."""
        paths = [(_blob(self.entry, file), _partial(self.entry, file)) for file in self.files]
        return sum(next((path.stat().st_size for path in pair if path.exists()), 0) for pair in paths)


def on_disk(entry: Entry) -> Path | None:
    """The folder of a whole download, named for its commit. Never uses the network."""
    from huggingface_hub import errors

    try:
        snapshot = huggingface_hub.snapshot_download(
            entry.model,
            revision=entry.revision,
            local_files_only=True,
            allow_patterns=_WANTED,
            ignore_patterns="*/*",
        )
        return None if folder.lacks(folder.files_in(Path(snapshot))) else Path(snapshot)
    except OSError:
        return None
    except errors.HFValidationError as error:
        raise WolfdeskError(f"{entry.model} is not a Hugging Face id. Write it as owner/name.") from error


async def look_up(entry: Entry) -> Download:
    from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

    api = f"{constants.ENDPOINT}/api/models/{entry.model}"
    with _explained(entry):
        async with huggingface_hub.get_async_session() as session:

            async def get(url: str) -> bytes:
                response = await session.get(url, headers=build_hf_headers(), timeout=_PATIENCE)
                hf_raise_for_status(response)
                return response.content

            revision = quote(entry.revision or "main", safe="")
            commit = _Commit.model_validate_json(await get(f"{api}/revision/{revision}")).sha
            listing = TypeAdapter(list[_File]).validate_json(await get(f"{api}/tree/{commit}"))
    names = [file.path for file in listing]
    fault = folder.lacks(names)
    # A large one keeps each quantization in a folder, which the listing does not enter.
    if folder.only_gguf(names) or (fault and entry.model.lower().endswith("gguf")):
        raise folder.GgufError(f"{entry.model} holds only GGUF weights", entry.model)
    if fault:
        raise WolfdeskError(f"{entry.model} {fault}")
    files = [f for f in listing if "/" not in f.path and any(fnmatch(f.path, wanted) for wanted in _WANTED)]
    # A snapshot with no config.json is never taken for a whole one, so that file comes last.
    return Download(entry, commit, tuple(sorted(files, key=lambda file: file.path == "config.json")))


async def fetch(download: Download, progress: Callable[[int, int], None]) -> None:
    """If this process is fetching the model already, that is followed, and taken over should it stop."""
    storage = storage_of(download.entry)
    while storage in _under_way:
        progress(download.done(), download.size)
        await asyncio.sleep(_FOLLOWING_SECONDS)
    _under_way.add(storage)
    try:
        await _fetch(download, progress)
    finally:
        _under_way.remove(storage)


async def _fetch(download: Download, progress: Callable[[int, int], None]) -> None:
    entry = download.entry
    storage = storage_of(entry)
    snapshot = storage / "snapshots" / download.commit
    with _explained(entry):
        (storage / "blobs").mkdir(parents=True, exist_ok=True)
        done, free = download.done(), shutil.disk_usage(storage).free
        if done < download.size and download.size - done + SPARE_DISK > free:
            raise WolfdeskError(
                f"{entry.name} needs {amount(download.size - done + SPARE_DISK)} of disk space in "
                f"{storage.parent}, and {amount(free)} is free. Make room, or set HF_HOME to another disk."
            )

        def advance(count: int) -> None:
            nonlocal done
            done += count
            progress(done, download.size)

        advance(0)
        async with huggingface_hub.get_async_session() as session:
            for file in download.files:
                if not _blob(entry, file).exists():
                    await _fetch_file(session, download, file, advance)
        snapshot.mkdir(parents=True, exist_ok=True)
        for file in download.files:
            (snapshot / file.path).unlink(missing_ok=True)
            (snapshot / file.path).symlink_to(Path("../../blobs", file.digest))
        if entry.revision != download.commit:
            reference = storage / "refs" / (entry.revision or "main")
            reference.parent.mkdir(parents=True, exist_ok=True)
            reference.write_text(download.commit)
        progress(download.size, download.size)


def cache() -> Path:
    return Path(constants.HF_HUB_CACHE)


def held(entry: Entry) -> int:
    """The bytes of every downloaded revision of a model, whole or partial."""
    from huggingface_hub import errors

    sizes = {}
    with suppress(errors.HFValidationError):
        for path in (*storage_of(entry).glob("blobs/*"), *storage_of(entry).glob("snapshots/*/*")):
            with suppress(OSError):  # A download that is under way renames its files.
                if path.is_file():
                    sizes[path.resolve()] = path.stat().st_size
    return sum(sizes.values())


def delete(entry: Entry) -> int:
    """Delete every downloaded revision of a model, whole or partial. Returns the bytes freed."""
    storage = storage_of(entry)
    if not storage.is_dir():
        return 0
    try:
        size = held(entry)
        # The library's own deletion also frees the blobs that it keeps outside the model's folder.
        scan = huggingface_hub.scan_cache_dir(cache())
        repos = frozenset(repo for repo in scan.repos if repo.repo_path == storage.resolve())
        commits = (each.commit_hash for repo in repos for each in repo.revisions)
        # It deletes a commit from the first repository that has it, and a copied or renamed one has the same.
        replace(scan, repos=repos).delete_revisions(*commits).execute()
        if storage.exists():
            shutil.rmtree(storage)
    except OSError as error:
        raise WolfdeskError(
            f"Cannot delete {storage}: {error.strerror or error}. Delete it by hand."
        ) from error
    return size


async def _fetch_file(
    session: "httpx.AsyncClient", download: Download, file: _File, advance: Callable[[int], None]
) -> None:
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    entry = download.entry
    url = huggingface_hub.hf_hub_url(entry.model, file.path, revision=download.commit)
    with _partial(entry, file).open("a+b") as partial:
        try:
            fcntl.flock(partial, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise WolfdeskError(f"Another Wolfdesk is downloading {entry.name}. Let it finish.") from error
        failures = 0
        while (before := partial.tell()) < file.size:
            try:
                await _append(session, url, partial, advance)
                break
            except httpx.TransportError:
                failures = 0 if partial.tell() > before else failures + 1
                if failures == _ATTEMPTS:
                    raise
                await asyncio.sleep(failures / 2)
        if await _digest(partial, file) != file.digest:
            _partial(entry, file).unlink()
            raise WolfdeskError(f"{file.path} of {entry.name} arrived damaged and was discarded. Try again.")
        await asyncio.to_thread(os.fsync, partial.fileno())
        _partial(entry, file).replace(_blob(entry, file))


async def _append(
    session: "httpx.AsyncClient", url: str, partial: BinaryIO, advance: Callable[[int], None]
) -> None:
    from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if partial.tell():
        headers["Range"] = f"bytes={partial.tell()}-"
    async with session.stream("GET", url, headers=headers, timeout=_PATIENCE) as response:
        if response.is_error:
            await response.aread()
        hf_raise_for_status(response)
        if response.status_code != HTTPStatus.PARTIAL_CONTENT and partial.tell():
            advance(-partial.tell())
            partial.seek(0)
            partial.truncate()
        async for chunk in response.aiter_bytes():
            partial.write(chunk)
            advance(len(chunk))


async def _digest(partial: BinaryIO, file: _File) -> str:
    digest = hashlib.sha256() if len(file.digest) == 64 else hashlib.sha1(b"blob %d\0" % file.size)
    partial.seek(0)
    while block := partial.read(1 << 23):
        digest.update(block)
        await asyncio.sleep(0)
    return digest.hexdigest()


def storage_of(entry: Entry) -> Path:
    from huggingface_hub.file_download import repo_folder_name

    return cache() / repo_folder_name(repo_id=entry.model, repo_type="model")


def _blob(entry: Entry, file: _File) -> Path:
    return storage_of(entry) / "blobs" / file.digest


def _partial(entry: Entry, file: _File) -> Path:
    return _blob(entry, file).with_suffix(".wolfdesk.incomplete")


@contextmanager
def _explained(entry: Entry) -> Iterator[None]:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    model, kept = entry.model, "What has arrived is kept."
    try:
        yield
    except errors.GatedRepoError as error:
        raise WolfdeskError(
            f"{model} is gated. Accept its licence on its Hugging Face page, and set HF_TOKEN to your token."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise WolfdeskError(f"{model} has no revision {entry.revision}. Check the revision.") from error
    except errors.OfflineModeIsEnabled as error:
        raise WolfdeskError(f"{model} is not downloaded, and HF_HUB_OFFLINE is set. Unset it.") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise WolfdeskError(
                f"Hugging Face offers no model {model} (HTTP {status}), and there is no such folder. "
                "Check the spelling; for a private model, set HF_TOKEN."
            ) from error
        raise WolfdeskError(f"Hugging Face answered HTTP {status} for {model}. Try later. {kept}") from error
    except (httpx.HTTPError, ValueError) as error:
        # A ValueError is an answer that is not the hub's, such as a hotel's sign-in page.
        raise WolfdeskError(
            f"Cannot reach Hugging Face to download {model}. Check the network and try again, or choose "
            f"a model that is downloaded already. {kept}"
        ) from error
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        fix = "Make room and try again" if full else "Check the folder, or set HF_HOME to another"
        raise WolfdeskError(
            f"Cannot save {model} in {constants.HF_HUB_CACHE}: {error.strerror}. {fix}. {kept}"
        ) from error
