"""The conclusions that a viewer of a multi-day game can draw from the possible worlds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.deal_table import Camp, mask
from wolfdesk.reasoning.facts import Attacked, Fact, Holds, Night, OwnResult, Pack, facts
from wolfdesk.reasoning.knowledge import Deduction, Knowledge, needs_proof, speaker, words
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.worlds import Ground, Word, Worlds

Known = Knowledge[Worlds, Fact, Word]

_VERDICTS = (Camp.WEREWOLF, Camp.FOX, Camp.MADMAN, Camp.HOSTILE, Camp.ENEMY, Camp.VILLAGE, Camp.HUMAN)
"""In order of usefulness, and each before any that includes it."""
_LARGEST_GROUP = 3
_MOST_GROUPS = 2


@dataclass(frozen=True)
class MultiDayDeduction(Deduction[Ground]):
    verdict: Camp
    each: bool = True
    """False when the verdict holds of at least one of the seats, rather than of each."""

    @property
    def decisive(self) -> bool:
        """Whether it identifies a werewolf or a fox. Such a deduction is shown however long its proof is."""
        return self.verdict in (Camp.WEREWOLF, Camp.FOX) and self.each


def knowledge(view: View) -> Known:
    ledger = Ledger(view)
    said = words(ledger, ledger.results, contradictions(ledger), view.viewer)
    known = facts(view)
    return Known(Worlds(view.header.village, known), known, said)


def mistakes(known: Known) -> tuple[tuple[Ground, ...], ...]:
    """The sets of grounds that are proved not to fit together. A sample proves nothing."""
    return () if known.blank.table.sampled else known.mistakes


def deduce(view: View, known: Known) -> tuple[MultiDayDeduction, ...]:
    """The useful conclusions that do not just repeat a known fact, the most useful first."""
    if not known.certain or known.blank.table.sampled:
        return ()

    def rank(found: MultiDayDeduction) -> tuple[bool, int, bool]:
        all_dead = set(view.board.alive).isdisjoint(found.seats)
        return all_dead, _VERDICTS.index(found.verdict if found.each else Camp.MADMAN), not found.certain

    return tuple(sorted(dict.fromkeys((*_verdicts(view, known), *_groups(view, known))), key=rank))


def _verdicts(view: View, known: Known) -> Iterator[MultiDayDeduction]:
    blank = known.blank
    claimants = {speaker(word) for word in known.words}
    settled: set[tuple[Seat, Camp]] = set()
    for worlds in (known.certain, known.honest):
        for seat, possible in worlds.camps().items():
            camp = next((verdict for verdict in _VERDICTS if possible in verdict), None)
            matters = seat in view.board.alive or seat in claimants or camp in (Camp.WEREWOLF, Camp.FOX)
            if not camp or not matters or (seat, camp) in settled:
                continue
            if _is_news(blank, seat, camp, known.facts):
                proof = known.disproof(blank.outside(seat, camp))
                # The seats named depend only on the proof, so the deduction does not change on later turns.
                seats = tuple(
                    other
                    for other, camps in blank.given(*proof).camps().items()
                    if camps in camp and other != view.viewer and _is_news(blank, other, camp, proof)
                )
                settled.update((other, camp) for other in seats)
                yield MultiDayDeduction(seats, proof, camp)


def _is_news(blank: Worlds, seat: Seat, camp: Camp, grounds: Sequence[Ground]) -> bool:
    """Whether it takes more than one card, result or death to see that the seat is in this camp."""
    told = (
        fact
        for fact in grounds
        if isinstance(fact, Holds | Pack | OwnResult | Attacked)
        or (isinstance(fact, Night) and len(fact.dead) == 1)
    )
    return needs_proof(blank.outside(seat, camp), told)


def _groups(view: View, known: Known) -> Iterator[MultiDayDeduction]:
    """The smallest groups of living players that must contain a werewolf, though no member is a known one."""
    packs, camps = known.honest.packs(), known.honest.camps()
    others = [seat for seat in view.board.alive if seat != view.viewer]
    unsure = [seat for seat in others if Camp.WEREWOLF in camps[seat] and camps[seat] is not Camp.WEREWOLF]
    groups: list[tuple[Seat, ...]] = []
    for size in range(2, min(_LARGEST_GROUP, len(others) - 2) + 1):
        for group in combinations(unsure, size):
            if (packs & mask(group)).all() and not any(set(smaller) < set(group) for smaller in groups):
                groups.append(group)
    for group in groups[:_MOST_GROUPS]:
        clear = known.blank.where(known.blank.table.werewolves & mask(group) == 0)
        yield MultiDayDeduction(group, known.disproof(clear), Camp.WEREWOLF, each=False)
