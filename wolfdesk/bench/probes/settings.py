"""What a user asks of a run of probes, and the plan that this comes to once it is checked."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from wolfdesk.bench.probes.positions import recorded
from wolfdesk.bench.server_entries import address_of, own_entry, without_address
from wolfdesk.bench.settings import RunSettings, as_list, beside, keyword
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.game.view import Language, View
from wolfdesk.game.village import Village
from wolfdesk.inference.models.catalogue import BOTS, Catalogue, Entry
from wolfdesk.library.store import GameId, Library
from wolfdesk.library.villages import load_village
from wolfdesk.lobby.setup import SEED_BITS

DEALS = 60
MOST_DEALS = 10_000


class ProbeSettings(RunSettings):
    called = "The settings of the probes"
    example = 'models = ["MODEL"]'

    models: tuple[str, ...] = Field(default=(), max_length=20)
    deals: int | None = Field(default=None, ge=1, le=MOST_DEALS)
    hours: float | None = Field(default=None, gt=0, le=240)
    languages: tuple[Language, ...] = ()
    """Empty for those that every model speaks."""
    villages: tuple[str, ...] = Field(default=("aiwolf5", "standard"), min_length=1)
    games: tuple[str, ...] = ()
    """Ids in the library, `last` or `all`."""
    seed: int = Field(default=0, ge=0, lt=2**SEED_BITS)
    generate: bool = False

    _numbers = field_validator("deals", "hours", "seed", mode="before")(keyword)

    def placed(self, base: Path) -> dict[str, Any]:
        named = {"models": self.models, "villages": self.villages}
        return {key: [beside(base, name) for name in names] for key, names in named.items()}

    @field_validator("models", "villages", "games", "languages", mode="before")
    @classmethod
    def _as_a_list(cls, value: object, info: ValidationInfo) -> object:
        items = as_list(value)
        if info.field_name in ("games", "languages"):
            return list(dict.fromkeys(fold(str(item)) for item in items))
        return items


class ProbePlan(BaseModel, frozen=True):
    """As a run stores it. A unit is a game of the library or, after those, a deal."""

    version: Literal[1] = 1
    models: dict[str, dict[str, Any]]
    """Catalogue entries by the names shown, without a server's address."""
    languages: tuple[Language, ...]
    villages: tuple[Village, ...]
    games: tuple[GameId, ...]
    deals: int
    """With `hours`, the most."""
    hours: float | None
    seed: int
    generate: bool

    @property
    def units(self) -> int:
        return len(self.games) + self.deals

    def entry(self, name: str) -> Entry:
        keys = self.models[name]
        if keys["backend"] != "mlx":
            keys = keys | address_of(keys) | {"context": own_entry(keys).context}
        return validated(Entry, keys, f"The run's model {name}")


def planned(settings: ProbeSettings) -> ProbePlan:
    """Checks all that can be checked before anything is downloaded, loaded or saved."""
    catalogue = Catalogue.load()
    if bot := next((name for name in settings.models if fold(name).partition(":")[0] in BOTS), None):
        raise WolfdeskError(
            f"{bot} is a bot, which reads no questions. Give a model from `wolfdesk models`, or rate the bot "
            "with `wolfdesk bench tournament`."
        )
    entries = [catalogue.find(name) for name in settings.models] or [catalogue.default()]
    if twice := next((entry for entry in entries if entries.count(entry) > 1), None):
        raise WolfdeskError(f"{twice.name} is named twice. Name each model once.")
    names = [entry.name for entry in entries]
    villages = tuple(map(load_village, settings.villages))
    if short := next((village for village in villages if village.one_night), None):
        raise WolfdeskError(f"{short.name} lasts one night. Probes need a village of days, such as standard.")
    spoken = tuple(each for each in entries[0].languages if all(each in e.languages for e in entries))
    if not (languages := settings.languages or spoken):
        raise WolfdeskError("These models share no language. Choose one with --lang.")
    games = _games(settings.games)
    return ProbePlan(
        models={
            f"{e.name} ({n})" if names.count(e.name) > 1 else e.name: without_address(e)
            for n, e in enumerate(entries, 1)
        },
        languages=languages,
        villages=villages,
        games=games,
        deals=settings.deals or (0 if games else MOST_DEALS if settings.hours else DEALS),
        hours=settings.hours,
        seed=settings.seed,
        generate=settings.generate,
    )


def opened(library: Library, game: GameId) -> View:
    record = library.load(game)
    if record.confined_to:
        raise WolfdeskError(f"A person is still playing game {game}, and scores would tell roles. Finish it.")
    return record


def _games(typed: Sequence[str]) -> tuple[GameId, ...]:
    if not typed:
        return ()
    with Library() as library:

        def serves(game: GameId) -> bool:
            return any(recorded(opened(library, game), 0))

        games = [library.find(word) for word in typed if word != "all"]
        if idle := next((game for game in games if not serves(game)), None):
            raise WolfdeskError(
                f"Game {idle} gives no position. That takes a ballot, the view of a living player on the "
                "village side, and another's role. Choose another game, or `all`."
            )
        if "all" in typed:
            games += [each.game for each in library.games() if not each.confined_to and serves(each.game)]
    if not games:
        raise WolfdeskError("No game in the library gives a position. Play or import one first.")
    return tuple(dict.fromkeys(games))
