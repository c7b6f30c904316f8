"""What this computer holds of each model, and whether the model fits. Never uses the network."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import converted, folder, hub, hub_cache, machine
from wolfdesk.inference.catalogue import Catalogue, Entry
from wolfdesk.inference.machine import GIGABYTE, Fit

_NAMED_QUANTIZED = re.compile(r"\d-?bit|[mn][xv]fp\d|[-_](q\d|awq|gptq|dwq|int[48])", re.IGNORECASE)


class Held(Enum):
    ABSENT = "absent"
    PARTIAL = "partial"
    DOWNLOADED = "downloaded"
    CONVERTED = "converted"
    FOLDER = "folder"
    LOST = "lost"
    SERVER = "server"


@dataclass(frozen=True)
class Stock:
    entry: Entry
    held: Held
    size: int | None = None
    """Of the weights if they are here, or else as the catalogue lists it."""
    on_disk: int = 0
    quantized: bool = False
    place: Path | None = None
    """The folder of a whole model."""

    @property
    def ready(self) -> bool:
        return self.place is not None or self.held is Held.SERVER

    @property
    def memory(self) -> int | None:
        """What its weights take once loaded. A CPU holds unquantized ones as float32."""
        return self.size and self.size * (1 if self.quantized or machine.has_apple_gpu() else 2)

    @property
    def fit(self) -> Fit | None:
        return machine.fit(self.memory) if self.memory else None

    @property
    def convertible(self) -> bool:
        return not self.quantized and self.held not in (Held.SERVER, Held.LOST)


@dataclass(frozen=True)
class Survey:
    catalogue: Catalogue
    stocks: tuple[Stock, ...]
    recommended: str
    """The default's name."""
    free_disk: int
    """Where downloads go."""

    @property
    def on_disk(self) -> int:
        """Entries that share their files count once."""
        return sum({stock.entry.model: stock.on_disk for stock in self.stocks if stock.on_disk}.values())


def survey() -> Survey:
    catalogue = Catalogue.load()
    stocks = tuple(map(stock_of, catalogue.entries))
    return Survey(catalogue, stocks, catalogue.default().name, machine.free_disk(hub_cache.root()))


def stock_of(entry: Entry) -> Stock:
    if entry.on_server:
        return Stock(entry, Held.SERVER)
    listed = round(entry.gigabytes * GIGABYTE) if entry.gigabytes else None
    try:
        if place := entry.folder:
            folder.check(place)
            held, size = Held.CONVERTED if converted.files(place) else Held.FOLDER, folder.size(place)
            return Stock(entry, held, size, size, folder.is_quantized(place), place)
        place = hub.on_disk(entry)
        files = hub_cache.fetched(entry) | hub_cache.used(entry)
        # What stays only for another program's revision is no partial download.
        here = hub_cache.size(files if place else hub_cache.deletable(entry, files))
        if place:
            return Stock(entry, Held.DOWNLOADED, folder.size(place), here, folder.is_quantized(place), place)
    except (WolfdeskError, OSError):
        return Stock(entry, Held.LOST)
    quantized = bool(_NAMED_QUANTIZED.search(entry.model))
    return Stock(entry, Held.PARTIAL if here else Held.ABSENT, listed, here, quantized)
