"""How well suspicions put the werewolves first, whatever their scale."""

from collections.abc import Sequence
from statistics import fmean

RANKING_CHANCE = 0.5


def ranking(suspicions: Sequence[tuple[float, bool]]) -> float | None:
    """The share of (werewolf, human) pairs in which the werewolf is suspected more. A tie counts half.

    Each row is a suspicion and whether that player is a werewolf. None unless there are both kinds.
    """
    werewolves, humans = ([chance for chance, truth in suspicions if truth is kind] for kind in (True, False))
    pairs = [(werewolf > human) + (werewolf == human) / 2 for werewolf in werewolves for human in humans]
    return fmean(pairs) if pairs else None
