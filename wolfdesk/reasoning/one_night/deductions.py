"""The conclusions that a viewer of a one-night game can draw from the possible worlds."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, islice

from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.knowledge import Deduction, Knowledge, needs_proof, words
from wolfdesk.reasoning.ledger import Ledger, NightReport
from wolfdesk.reasoning.one_night.facts import Fact, facts
from wolfdesk.reasoning.one_night.worlds import HOSTILE, Ground, Odds, OneNightWorlds, Word, among

Known = Knowledge[OneNightWorlds, Fact, Word]

_MOST_OF_A_KIND = 3
"""The most deductions of one kind. Each needs a proof, so this bounds the time in a large village."""


class Conclusion(StrEnum):
    """The verdicts, most useful first. All except `HOSTILE` refer to the cards after the swap."""

    WEREWOLF = "werewolf"
    NONE_IN_PLAY = "none_in_play"
    ONE_OF = "one_of"
    """At least one of the seats holds a werewolf card."""
    TANNER = "tanner"
    ROBBED = "robbed"
    HOSTILE = "hostile"
    """The card that the seat last saw as its own is not on the village side."""
    SOME_IN_PLAY = "some_in_play"
    NOT_ROBBED = "not_robbed"
    CLEAR = "clear"
    """The seat holds no werewolf card."""


@dataclass(frozen=True)
class OneNightDeduction(Deduction[Ground]):
    verdict: Conclusion

    @property
    def decisive(self) -> bool:
        """Whether it settles the vote. Such a deduction is shown however long its proof is."""
        return self.verdict in (Conclusion.WEREWOLF, Conclusion.NONE_IN_PLAY)


def knowledge(view: View) -> Known:
    ledger = Ledger(view)
    said = words(ledger, ledger.reports, contradictions(ledger), view.viewer)
    reports = [word for word in said if isinstance(word, NightReport)]
    return Known(OneNightWorlds(view.header.village, reports), tuple(facts(view)), said)


def deduce(view: View, known: Known) -> tuple[OneNightDeduction, ...]:
    """The conclusions that do not just repeat a known fact, the most useful first."""
    if not known.certain:
        return ()
    odds = known.honest.odds()
    found: list[OneNightDeduction] = []
    for verdict in Conclusion:
        proved = (_proved(known, verdict, seats) for seats in _subjects(view, known, odds, verdict))
        found += islice(filter(None, proved), _MOST_OF_A_KIND)
    return tuple(found)


def _where_wrong(worlds: OneNightWorlds, verdict: Conclusion, seats: tuple[Seat, ...]) -> OneNightWorlds:
    werewolf = among(worlds.final, {Role.WEREWOLF})
    robbed = among(worlds.final, {Role.THIEF}) & ~among(worlds.dealt, {Role.THIEF})
    if not seats:
        return worlds.weighing_all((worlds.held(Role.WEREWOLF) > 0) == (verdict is Conclusion.NONE_IN_PLAY))
    wrong = {
        Conclusion.TANNER: ~among(worlds.final, {Role.TANNER}),
        Conclusion.ROBBED: ~robbed,
        Conclusion.NOT_ROBBED: robbed,
        Conclusion.HOSTILE: ~worlds.may_lie,
        Conclusion.CLEAR: werewolf,
    }.get(verdict, ~werewolf)
    for seat in seats:
        worlds = worlds.weighing(seat, wrong)
    return worlds


def _subjects(view: View, known: Known, odds: Odds, verdict: Conclusion) -> Iterator[tuple[Seat, ...]]:
    """Each group of seats for which the verdict is true, unless a stronger verdict covers it."""
    others = [seat for seat in view.header.seats if seat != view.viewer]
    final = {seat: {card for card, chance in odds.final[seat].items() if chance} for seat in odds.final}
    found = any(cards == {Role.WEREWOLF} for cards in final.values())
    match verdict:
        case Conclusion.WEREWOLF | Conclusion.TANNER:
            yield from ((seat,) for seat in others if final[seat] == {Role(verdict)})
        case Conclusion.NONE_IN_PLAY if not odds.some_werewolf:
            yield ()
        case Conclusion.SOME_IN_PLAY if not odds.no_werewolf and not found:
            yield ()
        case Conclusion.ONE_OF if not odds.no_werewolf and len(others) > 2:
            chance = {seat: odds.final[seat][Role.WEREWOLF] for seat in others if len(final[seat]) > 1}
            pairs = (pair for pair in combinations(chance, 2) if sum(map(chance.__getitem__, pair)) > 0.999)
            yield from (pair for pair in pairs if not _where_wrong(known.honest, verdict, pair))
        case Conclusion.ROBBED | Conclusion.NOT_ROBBED if isinstance(view.viewer, int):
            if not _where_wrong(known.honest, verdict, (view.viewer,)):
                yield (view.viewer,)
        case Conclusion.HOSTILE:
            for seat in others:
                believed = {card for card, chance in odds.believed[seat].items() if chance}
                if believed <= HOSTILE and final[seat] not in ({Role.WEREWOLF}, {Role.TANNER}):
                    yield (seat,)
        case Conclusion.CLEAR if odds.some_werewolf:
            yield from ((seat,) for seat in others if Role.WEREWOLF not in final[seat])


def _proved(known: Known, verdict: Conclusion, seats: tuple[Seat, ...]) -> OneNightDeduction | None:
    wrong = _where_wrong(known.blank, verdict, seats)
    # "No werewolf is in play" decides the vote, so it is reported even if a single fact shows it.
    if not needs_proof(wrong, () if verdict is Conclusion.NONE_IN_PLAY else known.facts):
        return None
    return OneNightDeduction(seats, known.disproof(wrong), verdict)
