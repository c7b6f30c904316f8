"""Which models are in memory when, so that few are loaded twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wolfdesk.bench.server_entries import ADDRESS, address_of
from wolfdesk.bench.tournament.plan import Pair, TournamentPlan
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.models import folder, hub
from wolfdesk.inference.models.catalogue import Entry


@dataclass(frozen=True)
class ModelGroup:
    """The games that are played with one set of models in memory."""

    matchups: tuple[Pair, ...]

    @property
    def entrants(self) -> list[int]:
        return sorted({each for matchup in self.matchups for each in matchup})


def entries_of(plan: TournamentPlan, weighed: Mapping[int, ModelUsed]) -> dict[int, Entry]:
    """As the plan has them, whatever the catalogue says now, and held to the weigh-in if there was one."""
    entries = {}
    for place, entrant in enumerate(plan.entrants):
        if entrant.model is None:
            continue
        keys = {key: value for key, value in entrant.model.items() if key not in ADDRESS}
        if keys.get("backend") != "mlx":
            keys |= address_of(keys)
        elif place in weighed and weighed[place].revision:
            keys["revision"] = weighed[place].revision
        if place in weighed:
            keys |= {"context": weighed[place].context, "resumed": True}
        entries[place] = validated(Entry, keys, f"The run's contestant {entrant.name}")
    return entries


def size_of(entry: Entry) -> int:
    """The bytes of its weights, as far as this machine can tell."""
    place = None if entry.on_server else entry.folder or hub.on_disk(entry)
    return folder.size(place) if place and place.is_dir() else 0


def heats(matchups: Sequence[Pair], weights: Mapping[int, str], sizes: Mapping[str, int]) -> list[ModelGroup]:
    """For models that do not all fit at once. `weights` names what each entrant needs in memory, if anything.

    The heaviest two come first, so a run that cannot fit fails at once. Each later heat keeps a model of the
    last, the heavier where it can, so it loads only one.
    """

    def bytes_of(models: frozenset[str]) -> tuple[int, list[str]]:
        return sum(sizes[each] for each in models), sorted(models)

    needs = {matchup: frozenset(weights[each] for each in matchup if each in weights) for matchup in matchups}
    waiting = {need for need in needs.values() if not any(need < other for other in needs.values())}
    ordered, held = [], frozenset[str]()
    while waiting:
        held = max(waiting, key=lambda need: (len(need & held), bytes_of(need & held), bytes_of(need)))
        waiting.remove(held)
        ordered.append(ModelGroup(tuple(matchup for matchup, need in needs.items() if need <= held)))
        needs = {matchup: need for matchup, need in needs.items() if not need <= held}
    return ordered
