"""Making a quantized MLX copy of a model. Imports no MLX.

It runs in a child process, so Stop is immediate, a running game is not blocked, and all memory is freed.
"""

import asyncio
import fcntl
import multiprocessing
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.models import converted, folder, hub, hub_cache, user_catalogue
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.hub import Download

BITS = (2, 3, 4, 5, 6, 8)
_DRAFT_PREFIX = ".wolfdesk-converting-"
_POLLING_SECONDS = 0.05


@dataclass(frozen=True)
class Conversion:
    source: Entry
    name: str
    bits: int
    target: Path
    size: int
    """The estimated bytes of the result."""
    download: Download | None
    """The download that must come first, if the source is not on disk."""


def estimate(size: int, bits: int) -> int:
    """The quantized bytes of `size` bytes of 16-bit weights. Each group of 64 adds a scale and an offset."""
    return round(size * (bits + 0.5) / 16)


def usual_name(source: Entry, bits: int) -> str:
    return f"{user_catalogue.name_for(source.name)}-{bits}bit"


async def plan(source: Entry, bits: int, name: str | None = None, output: Path | None = None) -> Conversion:
    """Plan a conversion, checking all that can be checked before a byte is downloaded or written."""
    if source.on_server:
        raise WolfdeskError("models.convert_server", name=source.name)
    if bits not in BITS:
        raise WolfdeskError("models.bad_bits", bits=bits, choices=", ".join(map(str, BITS)))
    name = user_catalogue.checked(usual_name(source, bits) if name is None else name)
    target = _target(name, output)
    if place := _source_folder(source):
        download, size = None, estimate(folder.size(place), bits)
    else:
        download = await hub.look_up(source)
        size = estimate(download.size, bits)
    with _writing(target):
        needed, free = size + hub.SPARE_DISK, machine.free_disk(target)
        disks = {machine.existing(path).stat().st_dev for path in (target, hub_cache.root())}
    if download and len(disks) == 1:
        needed += download.size - download.done()
    if needed > free:
        raise WolfdeskError(
            "models.no_disk_to_convert",
            name=source.name,
            needed=amount(needed),
            folder=target.parent,
            free=amount(free),
        )
    return Conversion(source, name, bits, target, size, download)


async def convert(conversion: Conversion, progress: Callable[[int, int], None]) -> Entry:
    """Convert a source that is on disk, and add the result to the catalogue with the source's settings."""
    source, target = conversion.source, conversion.target
    if (place := _source_folder(source)) is None:
        raise WolfdeskError("models.not_downloaded", name=source.name, model=source.model)
    with _writing(target), _draft_in(target.parent) as draft:
        await _run_child(source.name, place, draft, conversion.bits, progress)
        converted.label(draft, source.model, None if source.folder else place.name, conversion.bits)
        gigabytes = max(0.001, round(folder.size(draft) / GIGABYTE, 3))
        draft.rename(target)
    try:
        return user_catalogue.adopt(
            source, conversion.name, model=str(target), revision=None, borrowed=None, gigabytes=gigabytes
        )
    except WolfdeskError as error:
        raise WolfdeskError("models.converted_not_added", error=error, target=target) from error


def _target(name: str, output: Path | None) -> Path:
    target = output.expanduser().absolute() if output else converted.default_folder() / name
    if os.path.lexists(target):
        raise WolfdeskError("models.folder_exists" if output else "models.name_exists", target=target)
    return target


def _source_folder(source: Entry) -> Path | None:
    if source.folder:
        folder.check(source.folder)
    place = source.folder or hub.on_disk(source)
    if place and folder.is_quantized(place):
        raise WolfdeskError("models.already_quantized", name=source.name)
    return place


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WolfdeskError("models.cannot_write_conversion", target=target, error=error) from error


@contextmanager
def _draft_in(parent: Path) -> Iterator[Path]:
    """A hidden temporary folder, deleted unless renamed. Also deletes any unlocked ones left by a crash."""
    for left in parent.glob(f"{_DRAFT_PREFIX}*"):
        with suppress(OSError), _locked(left):
            shutil.rmtree(left)
    draft = parent / f"{_DRAFT_PREFIX}{uuid.uuid4().hex}"
    draft.mkdir(parents=True)
    try:
        with _locked(draft):
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _locked(place: Path) -> Iterator[None]:
    handle = os.open(place, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)


async def _run_child(
    name: str, source: Path, draft: Path, bits: int, progress: Callable[[int, int], None]
) -> None:
    # A bundle starts such a child through `multiprocessing.freeze_support`.
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_convert_in_child, args=(name, source, draft, bits, sender), daemon=True)
    with receiver:
        with sender:
            child.start()
        try:
            while True:
                if not receiver.poll():
                    await asyncio.sleep(_POLLING_SECONDS)
                    continue
                match receiver.recv():
                    case (done, total):
                        progress(done, total)
                    case WolfdeskError() as error:
                        raise error
                    case None:
                        return
        except EOFError:
            raise WolfdeskError("models.conversion_killed", name=name) from None
        finally:
            child.kill()
            child.join()


def _convert_in_child(name: str, source: Path, draft: Path, bits: int, sender: Connection) -> None:
    """The child's work. It sends (done, total) pairs, and then an error or None."""

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        shutil.rmtree(draft, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and ends this process.
    threading.Thread(target=end_with_parent, daemon=True).start()
    os.nice(5)
    try:
        from wolfdesk.inference.models.quantizing import quantize

        quantize(source, draft, bits, lambda done, total: sender.send((done, total)))
        sender.send(None)
    except Exception as error:
        sender.send(WolfdeskError("models.cannot_convert", name=name, cause=folder.cause_of(error)))
