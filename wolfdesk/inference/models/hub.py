"""Downloading models from Hugging Face into its standard cache, so that other programs share them.

huggingface_hub lists and transfers the files. `hf_hub_download` discards an interrupted download and cannot
be cancelled, so this module calls `http_get` with partial files that are kept between runs. The library's
HTTP client is imported lazily, since it would take a third of the window's start-up time.
"""

import asyncio
import errno
import fcntl
import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar
from urllib.parse import quote

import huggingface_hub
from huggingface_hub import constants
from pydantic import BaseModel, Field

from wolfdesk.atomic_write import atomic_write
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import folder, hub_cache
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.hub_cache import storage_of
from wolfdesk.inference.servers import keys

# The library's telemetry makes a request that the user did not ask for.
constants.HF_HUB_DISABLE_TELEMETRY = True
# Write bytes as they arrive. The default 10 MB chunks hide slow progress, and are lost if the link drops.
constants.DOWNLOAD_CHUNK_SIZE = None  # type: ignore[assignment]
# The library logs each retry, in English, over the progress bar.
for _module in ("file_download", "utils._http"):
    logging.getLogger(f"huggingface_hub.{_module}").setLevel(logging.ERROR)

SPARE_DISK = 200_000_000
PAUSES = (1, 2, 4, 8, 16, 30)
"""Seconds between tries of a file that gets HTTP 5xx. `http_get` itself retries only 408 and 429."""
_TIMEOUT_SECONDS = 30
_PROGRESS_SECONDS = 0.1
_downloading: set[Path] = set()
"""The cache folders of the models that this process is downloading."""
_Result = TypeVar("_Result")


class _Commit(BaseModel):
    sha: str = Field(pattern="^[0-9a-f]{40}$")


class _File(BaseModel):
    path: str
    size: int
    digest: str = Field(pattern="^([0-9a-f]{40}|[0-9a-f]{64})$")
    """The SHA-256 of a large file, or Git's blob hash of a small one."""


@dataclass(frozen=True)
class Download:
    entry: Entry
    commit: str
    files: tuple[_File, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def done(self) -> int:
        """The bytes that are already on disk."""
        paths = [(_blob(self.entry, file), _partial(self.entry, file)) for file in self.files]
        return sum(next((path.stat().st_size for path in pair if path.exists()), 0) for pair in paths)


def on_disk(entry: Entry) -> Path | None:
    """The folder of a complete download, named for its commit, or None. Never uses the network."""
    from huggingface_hub import errors

    try:
        snapshot = huggingface_hub.snapshot_download(
            entry.model,
            revision=entry.revision,
            local_files_only=True,
            allow_patterns=hub_cache.WANTED,
            ignore_patterns="*/*",
        )
        return None if folder.missing_files(folder.files_in(Path(snapshot))) else Path(snapshot)
    except OSError:
        return None
    except errors.HFValidationError as error:
        raise WolfdeskError("models.bad_hub_id", model=entry.model) from error


def endpoint() -> str:
    """The hub's address, under which the keychain holds its token. A mirror does not get another's token."""
    return constants.ENDPOINT


async def look_up(entry: Entry) -> Download:
    """Ask the hub for the model's commit and files, and check that it can be downloaded and loaded."""
    with _explained(entry):
        return await _in_thread(lambda: _look_up(entry))


def _look_up(entry: Entry) -> Download:
    from huggingface_hub import HfApi, RepoFile
    from huggingface_hub.utils import hf_raise_for_status, http_backoff  # type: ignore[attr-defined]

    api = HfApi(headers=(headers := _headers()))
    # Unlike `model_info`, this retries after HTTP 429. Connection errors are not retried.
    url = f"{api.endpoint}/api/models/{entry.model}/revision/{quote(entry.revision or 'main', safe='')}"
    response = http_backoff("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS, retry_on_exceptions=())
    hf_raise_for_status(response)
    commit = _Commit.model_validate_json(response.content).sha
    listing = [f for f in api.list_repo_tree(entry.model, revision=commit) if isinstance(f, RepoFile)]
    names = [file.path for file in listing]
    missing = folder.missing_files(names)
    # A large GGUF repository keeps each quantization in a folder, which the listing does not enter.
    if folder.only_gguf(names) or (missing and entry.model.lower().endswith("gguf")):
        raise folder.GgufError(Message("models.only_gguf", model=entry.model), entry.model)
    if missing:
        raise WolfdeskError("models.incomplete", model=entry.model, missing=missing)
    # Anyone may list a gated repository, but those without access see asterisks for its checksums.
    if any(file.lfs and "*" in file.lfs.sha256 for file in listing):
        raise _gated(entry, signed_in="authorization" in headers)
    files = [
        _File(path=file.path, size=file.size, digest=file.lfs.sha256 if file.lfs else file.blob_id)
        for file in listing
        if hub_cache.is_wanted(file.path)
    ]
    # config.json comes last, so that a partial snapshot never looks complete.
    return Download(entry, commit, tuple(sorted(files, key=lambda file: file.path == "config.json")))


async def fetch(download: Download, progress: Callable[[int, int], None]) -> None:
    """Download the files, resuming partial ones and verifying each against the hub's checksum.

    If this process is already fetching the model, follow that download, and take it over if it stops.
    """

    def report() -> None:
        progress(download.done(), download.size)

    storage = storage_of(download.entry)
    while storage in _downloading:
        report()
        await asyncio.sleep(_PROGRESS_SECONDS)
    _downloading.add(storage)
    try:
        with _explained(download.entry):
            _check_disk_space(download)
            report()
            headers = await _in_thread(_headers)
            for file in download.files:
                if not _blob(download.entry, file).exists():
                    await _fetch_file(download, file, headers, report)
                    report()
            _link(download)
    finally:
        _downloading.remove(storage)


def _check_disk_space(download: Download) -> None:
    storage = storage_of(download.entry)
    (storage / "blobs").mkdir(parents=True, exist_ok=True)
    left, free = download.size - download.done(), shutil.disk_usage(storage).free
    if left > 0 and left + SPARE_DISK > free:
        raise WolfdeskError(
            "models.no_disk_to_download",
            name=download.entry.name,
            needed=amount(left + SPARE_DISK),
            folder=storage.parent,
            free=amount(free),
        )


async def _fetch_file(
    download: Download, file: _File, headers: dict[str, str], report: Callable[[], None]
) -> None:
    from huggingface_hub import errors, file_download
    from huggingface_hub.utils.tqdm import silent_tqdm

    entry = download.entry
    url = huggingface_hub.hf_hub_url(entry.model, file.path, revision=download.commit)

    def append() -> None:
        file_download.http_get(
            url,
            partial,
            resume_size=partial.tell(),
            headers=headers | {"Accept-Encoding": "identity"},
            tqdm_class=silent_tqdm,
        )

    def flush_and_report() -> None:
        partial.flush()
        report()

    # Cancelling closes the file, which ends the library's thread at its next write.
    with _partial(entry, file).open("a+b") as partial:
        try:
            fcntl.flock(partial, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise WolfdeskError("models.download_locked", name=entry.name) from error
        failures = 0
        while (before := partial.tell()) < file.size:
            try:
                await _in_thread(append, flush_and_report)
                break
            except errors.HfHubHTTPError as error:
                failures = 1 if partial.tell() > before else failures + 1
                if not error.response.is_server_error or failures > len(PAUSES):
                    raise
                await asyncio.sleep(PAUSES[failures - 1])
        if await _in_thread(lambda: _digest(partial, file)) != file.digest:
            _partial(entry, file).unlink()
            raise WolfdeskError("models.damaged_download", path=file.path, name=entry.name)
        await asyncio.to_thread(os.fsync, partial.fileno())
        hub_cache.record(entry, _partial(entry, file).replace(_blob(entry, file)))


def _digest(partial: BinaryIO, file: _File) -> str:
    from huggingface_hub.utils import sha

    partial.seek(0)
    return sha.sha_fileobj(partial).hex() if len(file.digest) == 64 else sha.git_hash(partial.read())


def _link(download: Download) -> None:
    """Make the snapshot's links. A file that another program has put there is not recorded as ours."""
    entry, storage = download.entry, storage_of(download.entry)
    snapshot = storage / "snapshots" / download.commit
    snapshot.mkdir(parents=True, exist_ok=True)
    for file in download.files:
        if not (link := snapshot / file.path).exists():
            link.unlink(missing_ok=True)
            link.symlink_to(Path("../../blobs", file.digest))
            hub_cache.record(entry, link)
    if entry.revision != download.commit:
        reference = storage / "refs" / (entry.revision or "main")
        reference.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(reference) as draft:
            draft.write_text(download.commit)


async def _in_thread(work: Callable[[], _Result], meanwhile: Callable[[], None] = lambda: None) -> _Result:
    """Like `asyncio.to_thread`, but a cancelled call that is waiting on the network does not delay exit."""
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    waited = asyncio.wrap_future(outcome)
    try:
        while (await asyncio.wait([waited], timeout=_PROGRESS_SECONDS))[1]:
            meanwhile()
        return waited.result()
    finally:
        waited.cancel()


def _headers() -> dict[str, str]:
    """Request headers, with the token from HF_TOKEN, or else the keychain, or else `hf auth login`."""
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    kept = None if os.environ.get("HF_TOKEN", "").strip() else keys.stored_for(endpoint())
    return build_hf_headers(token=kept)


def _blob(entry: Entry, file: _File) -> Path:
    return storage_of(entry) / "blobs" / file.digest


def _partial(entry: Entry, file: _File) -> Path:
    return _blob(entry, file).with_suffix(hub_cache.PARTIAL)


def _gated(entry: Entry, signed_in: bool) -> WolfdeskError:
    page = f"{endpoint()}/{entry.model}"
    return WolfdeskError(
        "models.gated_no_access" if signed_in else "models.gated", model=entry.model, page=page
    )


@contextmanager
def _explained(entry: Entry) -> Iterator[None]:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    model = entry.model
    try:
        yield
    except errors.GatedRepoError as error:
        raise _gated(entry, signed_in="authorization" in error.response.request.headers) from error
    except errors.RevisionNotFoundError as error:
        raise WolfdeskError("models.unknown_revision", model=model, revision=entry.revision) from error
    except errors.OfflineModeIsEnabled as error:
        raise WolfdeskError("models.offline", model=model) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if "Invalid credentials" in error.response.headers.get("X-Error-Message", ""):
            raise WolfdeskError("models.bad_token") from error
        if status in (401, 403, 404):
            raise WolfdeskError("models.not_on_hub", model=model, status=status) from error
        raise WolfdeskError("models.hub_failed", model=model, status=status) from error
    except (httpx.HTTPError, ValueError) as error:
        # A ValueError is an answer that is not the hub's, such as a hotel's sign-in page.
        raise WolfdeskError("models.hub_unreachable", model=model) from error
    except OSError as error:
        key = "models.disk_full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "models.cannot_save"
        raise WolfdeskError(key, model=model, folder=constants.HF_HUB_CACHE, error=error) from error
