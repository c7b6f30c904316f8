"""The state of each model on this computer's disk, and whether it fits in memory. Never uses the network."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, MemoryFit
from wolfdesk.inference.models import converted, folder, hub, hub_cache
from wolfdesk.inference.models.catalogue import Catalogue, Entry

_NAMED_QUANTIZED = re.compile(r"\d-?bit|[mn][xv]fp\d|[-_](q\d|awq|gptq|dwq|int[48])", re.IGNORECASE)


class DiskState(Enum):
    ABSENT = "absent"
    PARTIAL = "partial"
    DOWNLOADED = "downloaded"
    CONVERTED = "converted"
    FOLDER = "folder"
    LOST = "lost"
    SERVER = "server"


@dataclass(frozen=True)
class ModelStatus:
    entry: Entry
    held: DiskState
    size: int | None = None
    """The bytes of the weights, or the catalogue's figure if they are not on disk."""
    on_disk: int = 0
    quantized: bool = False
    place: Path | None = None
    """The model's folder, if the model is complete."""

    @property
    def ready(self) -> bool:
        return self.place is not None or self.held is DiskState.SERVER

    @property
    def memory(self) -> int | None:
        """The bytes of the weights once loaded. A CPU holds unquantized ones as float32."""
        return self.size and self.size * (1 if self.quantized or machine.has_apple_gpu() else 2)

    @property
    def fit(self) -> MemoryFit | None:
        return machine.fit(self.memory) if self.memory else None

    @property
    def convertible(self) -> bool:
        return not self.quantized and self.held not in (DiskState.SERVER, DiskState.LOST)


@dataclass(frozen=True)
class Inventory:
    catalogue: Catalogue
    statuses: tuple[ModelStatus, ...]
    recommended: str
    """The name of the default model."""
    free_disk: int
    """The free bytes on the disk that downloads go to."""
    memory: dict[str, str]
    """From `machine.memory_figures`, whose first call imports MLX on a Mac and so is kept off Qt's thread."""

    @property
    def on_disk(self) -> int:
        """The bytes of all models on disk. Entries that share their files count once."""
        return sum({each.entry.model: each.on_disk for each in self.statuses if each.on_disk}.values())


def survey() -> Inventory:
    catalogue = Catalogue.load()
    statuses = tuple(map(status_of, catalogue.entries))
    free_disk = machine.free_disk(hub_cache.root())
    return Inventory(catalogue, statuses, catalogue.default().name, free_disk, machine.memory_figures())


def status_of(entry: Entry) -> ModelStatus:
    if entry.on_server:
        return ModelStatus(entry, DiskState.SERVER)
    listed = round(entry.gigabytes * GIGABYTE) if entry.gigabytes else None
    try:
        if place := entry.folder:
            folder.check(place)
            state = DiskState.CONVERTED if converted.files(place) else DiskState.FOLDER
            size = folder.size(place)
            return ModelStatus(entry, state, size, size, folder.is_quantized(place), place)
        place = hub.on_disk(entry)
        files = hub_cache.fetched(entry) | hub_cache.used(entry)
        # Files that only another program's revision needs are not a partial download.
        here = hub_cache.size(files if place else hub_cache.deletable(entry, files))
        if place:
            size = folder.size(place)
            return ModelStatus(entry, DiskState.DOWNLOADED, size, here, folder.is_quantized(place), place)
    except (WolfdeskError, OSError):
        return ModelStatus(entry, DiskState.LOST)
    quantized = bool(_NAMED_QUANTIZED.search(entry.model))
    return ModelStatus(entry, DiskState.PARTIAL if here else DiskState.ABSENT, listed, here, quantized)
