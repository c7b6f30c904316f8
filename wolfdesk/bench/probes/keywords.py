"""The baseline that understands nothing: it counts words such as 黒 and "human" near a player's name."""

import re
from collections.abc import Mapping
from statistics import fmean

from wolfdesk.bench.probes.pair import Twin
from wolfdesk.bench.ranking import RANKING_CHANCE, ranking
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.history import History


def keyword_credit(view: View, twin: Twin) -> float:
    """The share of a minimal pair that it gets right, by calling a player guilty if the count says so."""
    views = (view, twin.change.applied(view))
    picks = (twin.guilty if _counts(each)[twin.subject] > 0 else 1 - twin.guilty for each in views)
    return fmean(pick == right for right, pick in enumerate(picks))


def keyword_detection(view: View, truths: Mapping[Seat, bool]) -> tuple[float, float]:
    """How far over chance it votes for a werewolf, by taking the highest count, and ranks the candidates."""
    counts = _counts(view)
    top = max(counts[seat] for seat in truths)
    voted = fmean(truths[seat] for seat in truths if counts[seat] == top) - fmean(truths.values())
    ranked = ranking([(counts[seat], truth) for seat, truth in truths.items()])
    assert ranked is not None
    return voted, ranked - RANKING_CHANCE


def _counts(view: View) -> dict[Seat, int]:
    """The accusing words near each name in the seat's history, less the clearing words."""
    words = phrases(view.header.language, "probes")["keywords"]
    lines = [line.text for line in History(view).lines()]

    def count(name: str) -> int:
        found = ((line, each) for line in lines for each in re.finditer(re.escape(name), line))
        near = " ".join(
            line[max(0, at.start() - words["near"]) : at.end() + words["near"]] for line, at in found
        )
        return len(re.findall(words["black"], near)) - len(re.findall(words["white"], near))

    return {seat: count(view.header.name(seat)) for seat in view.header.seats}
