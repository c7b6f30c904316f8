"""What a user asks of a run of speed, and the plan that this comes to once it is checked."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from wolfdesk.bench.runs import Run
from wolfdesk.bench.server_entries import own_entry, without_address
from wolfdesk.bench.settings import RunSettings, default_language
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.holder import Assist
from wolfdesk.game.view import Header, Language
from wolfdesk.game.village import MOST_ROUNDS, MOST_SEATS
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file
from wolfdesk.library.codec import read_header, write_header
from wolfdesk.lobby.setup import SEED_BITS, Setup, line_up

HOURS = 0.25
WOLFDESK, UNCACHED = "wolfdesk", "uncached"


class SpeedSettings(RunSettings):
    called = "The settings of the speed run"

    models: tuple[str, ...] = Field(default=(), max_length=20)
    """At most one MLX model, which is the default if none is named, and any servers."""
    hours: float | None = Field(default=None, gt=0, le=240)
    seats: int | None = Field(default=None, ge=1, le=MOST_SEATS)
    """How many seats' requests are timed, in place of as many as fit in the hours."""
    village: str = "classic"
    rounds: int = Field(default=2, ge=1, le=MOST_ROUNDS)
    lang: Language | None = None
    assist: Assist | None = None
    seed: int = Field(default=0, ge=0, lt=2**SEED_BITS)

    @classmethod
    def given(cls, flags: Mapping[str, object]) -> Self:
        return cls.gather(None, flags)


class SpeedPlan(BaseModel, frozen=True):
    """As a run stores it."""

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

    def server(self, name: str) -> Entry:
        return own_entry(self.servers[name])


def planned(settings: SpeedSettings, own_language: Language | None = None) -> SpeedPlan:
    """Checks all that can be checked before anything is downloaded, loaded or saved."""
    if settings.hours and settings.seats:
        raise WolfdeskError("Hours and seats both size the timed part. Keep one.")
    catalogue = Catalogue.load()
    entries = list(dict.fromkeys(map(catalogue.find, settings.models)))
    servers = [entry for entry in entries if entry.on_server]
    model, *others = [entry for entry in entries if not entry.on_server] or [catalogue.default()]
    if others or model.on_server:
        raise WolfdeskError("A speed run takes one MLX model, and any servers that have the same weights.")
    if taken := next((entry for entry in servers if fold(entry.name) in (WOLFDESK, UNCACHED)), None):
        raise WolfdeskError(f"The report has its own {taken.name!r}. Rename that server in {own_file()}.")
    language = settings.lang or default_language([model], own_language)
    setup = Setup(
        settings.village, model=model.name, language=language, rounds=settings.rounds, seed=settings.seed
    )
    header = line_up(setup, Catalogue((model,))).header
    if (settings.seats or 0) > header.village.size:
        raise WolfdeskError(f"{header.village.name} has {header.village.size} seats. Time that many at most.")
    return SpeedPlan(
        model=model,
        servers={entry.name: without_address(entry) for entry in servers},
        table=write_header(header),
        assist=settings.assist or Assist(model.assist),
        hours=settings.hours or HOURS,
        seats=settings.seats,
    )


def plan_of(run: Run) -> SpeedPlan:
    return run.plan(SpeedPlan)
