"""The plan of a speed run, checked and made from its settings."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

from wolfdesk.bench.plan import RunPlan, default_language, restored, without_address
from wolfdesk.bench.settings.speed import HOURS, SpeedSettings
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.holder import Assist, ModelUsed
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file
from wolfdesk.library.codec import read_header, write_header
from wolfdesk.lobby.setup import Setup, line_up

WOLFDESK, UNCACHED = "wolfdesk", "uncached"


class SpeedPlan(RunPlan, frozen=True):
    version: Literal[1] = 1
    model: Entry
    servers: dict[str, dict[str, Any]]
    """Catalogue entries by name, without their addresses."""
    table: dict[str, Any]
    """The game's header."""
    assist: Assist
    hours: float
    seats: int | None

    @cached_property
    def header(self) -> Header:
        return read_header(self.table)

    @property
    def names(self) -> tuple[str, ...]:
        return (WOLFDESK, UNCACHED, *self.servers)

    @property
    def title(self) -> str:
        return ", ".join((self.model.name, *self.servers))

    def entries(self, recorded: Mapping[str, ModelUsed]) -> dict[str, Entry]:
        source = Message("bench.stored_model", name=self.model.name)
        return {WOLFDESK: restored(without_address(self.model), recorded.get(WOLFDESK), source)}


def plan_for(settings: SpeedSettings, own_language: Language | None = None) -> SpeedPlan:
    if settings.deals < 1:
        raise WolfdeskError("bench.bad_speed_deals")
    if settings.hours and settings.seats:
        raise WolfdeskError("bench.hours_and_seats")
    catalogue = Catalogue.load()
    entries = list(dict.fromkeys(map(catalogue.find, settings.models)))
    servers = [entry for entry in entries if entry.on_server]
    model, *others = [entry for entry in entries if not entry.on_server] or [catalogue.default()]
    if others or model.on_server:
        raise WolfdeskError("bench.one_mlx_model")
    if taken := next((entry for entry in servers if fold(entry.name) in (WOLFDESK, UNCACHED)), None):
        raise WolfdeskError("bench.reserved_name", name=taken.name, file=own_file())
    language = settings.lang or default_language([model], own_language)
    setup = Setup(
        settings.village,
        model=model.name,
        language=language,
        rounds=settings.rounds,
        seed=settings.seed,
        personas="shipped",
    )
    header = line_up(setup, Catalogue((model,))).header
    if (settings.seats or 0) > header.village.size:
        raise WolfdeskError("bench.too_many_seats", name=header.village.name, size=header.village.size)
    return SpeedPlan(
        model=model,
        servers={entry.name: without_address(entry) for entry in servers},
        table=write_header(header),
        assist=settings.assist or Assist(model.assist),
        hours=settings.hours or HOURS,
        seats=settings.seats,
    )
