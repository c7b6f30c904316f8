"""Groups a tournament's games by the models that they need, so that few models are loaded twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.inference.models import folder, hub
from wolfdesk.inference.models.catalogue import Entry


@dataclass(frozen=True)
class ModelGroup:
    """The games that are played with one set of models in memory."""

    matchups: tuple[Pair, ...]

    @property
    def entrants(self) -> list[int]:
        return sorted({each for matchup in self.matchups for each in matchup})


def size_of(entry: Entry) -> int:
    """The bytes of a model's weights, or 0 if they are not on this machine."""
    place = None if entry.on_server else entry.folder or hub.on_disk(entry)
    return folder.size(place) if place and place.is_dir() else 0


def model_groups(
    matchups: Sequence[Pair], weights: Mapping[int, str], sizes: Mapping[str, int]
) -> list[ModelGroup]:
    """Groups for models that do not all fit at once. `weights` names each entrant's local model, if any.

    The largest pair comes first, so a run that cannot fit fails at once. Where possible, each later group
    keeps a model of the previous group, preferably the larger, so that only one model is loaded.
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
