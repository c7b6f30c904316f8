"""The plan of a run of probes, checked and made from its settings."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from wolfdesk.bench.entrants import Entrant
from wolfdesk.bench.plan import RunPlan, is_bot, own_entry, restored, without_address
from wolfdesk.bench.probes.positions import recorded
from wolfdesk.bench.settings.probes import DEALS, MOST_DEALS, ProbeSettings
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.view import Language, View
from wolfdesk.game.village import Village
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.library.store import GameId, Library
from wolfdesk.library.villages import load_village


class ProbePlan(RunPlan, frozen=True):
    """A run of probes as it is stored. Its units are the games of the library, and then the deals."""

    version: Literal[1] = 1
    models: dict[str, dict[str, Any]]
    """Catalogue entries by the names shown, without a server's address."""
    languages: tuple[Language, ...]
    villages: tuple[Village, ...]
    games: tuple[GameId, ...]
    deals: int
    """The number of deals. With `hours`, it is an upper limit."""
    hours: float | None
    seed: int
    generate: bool

    @property
    def units(self) -> int:
        return len(self.games) + self.deals

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        """Those who answer at every position, by name."""
        return {name: Entrant(name=name, model=keys) for name, keys in self.models.items()}

    @property
    def title(self) -> str:
        return ", ".join(self.entrants)

    def entries(self, recorded: Mapping[str, ModelUsed]) -> dict[str, Entry]:
        entries = {}
        for name, keys in self.models.items():
            context = {} if keys["backend"] == "mlx" else {"context": own_entry(keys).context}
            entries[name] = restored(
                keys | context, recorded.get(name), Message("bench.stored_model", name=name)
            )
        return entries


def plan_for(settings: ProbeSettings, own_language: Language | None = None) -> ProbePlan:
    """Probes are asked in every language that the models share, so `own_language` is not used."""
    catalogue = Catalogue.load()
    if bot := next((name for name in settings.models if is_bot(name)), None):
        raise WolfdeskError("bench.bot_in_probes", bot=bot)
    entries = [catalogue.find(name) for name in settings.models] or [catalogue.default()]
    if twice := next((entry for entry in entries if entries.count(entry) > 1), None):
        raise WolfdeskError("bench.model_twice", name=twice.name)
    names = [entry.name for entry in entries]
    villages = multi_day_villages(settings.villages)
    spoken = tuple(each for each in entries[0].languages if all(each in e.languages for e in entries))
    if not (languages := settings.languages or spoken):
        raise WolfdeskError("bench.no_shared_language")
    games = library_games(settings.games)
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
        raise WolfdeskError("bench.game_in_play", game=game)
    return record


def multi_day_villages(typed: Sequence[str]) -> tuple[Village, ...]:
    villages = tuple(map(load_village, typed))
    if short := next((village for village in villages if village.one_night), None):
        raise WolfdeskError("bench.one_night_probes", name=short.name)
    return villages


def library_games(typed: Sequence[str]) -> tuple[GameId, ...]:
    """The games that `--game` names. Raises unless each gives a position."""
    if not typed:
        return ()
    with Library() as library:

        def usable(game: GameId) -> bool:
            return any(recorded(opened(library, game), 0))

        games = [library.find(word) for word in typed if word != "all"]
        if unusable := next((game for game in games if not usable(game)), None):
            raise WolfdeskError("bench.game_without_position", game=unusable)
        if "all" in typed:
            games += [each.game for each in library.games() if not each.confined_to and usable(each.game)]
    if not games:
        raise WolfdeskError("bench.library_without_position")
    return tuple(dict.fromkeys(games))
