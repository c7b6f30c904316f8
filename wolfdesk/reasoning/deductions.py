"""What a viewer can conclude from the possible worlds, and on which grounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wolfdesk.game.events import Viewer
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind, contradictions
from wolfdesk.reasoning.facts import Fact, Holds, OwnResult, Pack, Victim, facts
from wolfdesk.reasoning.knowledge import Knowledge, fewest
from wolfdesk.reasoning.ledger import Ledger, ledger
from wolfdesk.reasoning.worlds import Camp, Ground, Word, Worlds, mask

Known = Knowledge[Worlds, Fact, Word]

_VERDICTS = (Camp.WEREWOLF, Camp.MADMAN, Camp.HOSTILE, Camp.VILLAGE, Camp.HUMAN)
_LARGEST_GROUP = 3
_MOST_GROUPS = 2
# The worlds find these from the results themselves.
_DERIVED = (
    ContradictionKind.BLACK_VICTIM,
    ContradictionKind.REVEALED_OTHERWISE,
    ContradictionKind.TOO_MANY_WEREWOLVES,
)


@dataclass(frozen=True)
class Deduction:
    seats: tuple[Seat, ...]
    camp: Camp
    grounds: tuple[Ground, ...]
    """In order. With any one left out, the rest do not prove it."""
    each: bool = True
    """False when it holds of at least one of the seats."""

    @property
    def certain(self) -> bool:
        """Otherwise it holds if the village side tells the truth."""
        return all(isinstance(ground, Fact) for ground in self.grounds)


def words(book: Ledger, clashes: Sequence[Contradiction], viewer: Viewer) -> tuple[Word, ...]:
    """A viewer knows the truth of its own words, so they are no evidence to it."""
    lies = (clash for clash in clashes if clash.liar and clash.kind not in _DERIVED)
    said: tuple[Word, ...] = (*book.claims, *book.results, *lies)
    return tuple(word for word in said if speaker(word) != viewer)


def speaker(word: Word) -> Seat:
    return word.seats[-1] if isinstance(word, Contradiction) else word.seat


def knowledge(view: View) -> Known:
    book = ledger(view)
    said = words(book, contradictions(book), view.viewer)
    return Known(Worlds(view.header.village), facts(view), said)


def deduce(view: View, known: Known) -> tuple[Deduction, ...]:
    """What matters to the game and the viewer was not simply told, the most useful first."""
    if not known.certain:
        return ()
    found = [*_verdicts(view, known), *_groups(view, known)]
    alive = set(view.board.alive)
    return tuple(
        sorted(
            dict.fromkeys(found),
            key=lambda d: (
                alive.isdisjoint(d.seats),
                _VERDICTS.index(d.camp) if d.each else 1,
                not d.certain,
            ),
        )
    )


def _verdicts(view: View, known: Known) -> Iterator[Deduction]:
    blank = known.blank
    claimants = {speaker(word) for word in known.words}
    settled: set[tuple[Seat, Camp]] = set()
    for worlds, grounds in ((known.certain, known.facts), (known.honest, known.grounds)):
        for seat, camp in worlds.camps().items():
            matters = seat in view.board.alive or seat in claimants or camp is Camp.WEREWOLF
            if camp not in _VERDICTS or not matters or (seat, camp) in settled:
                continue
            if _is_news(blank, seat, camp, known.facts):
                proof = fewest(blank.outside(seat, camp), grounds)
                # Who else is named depends on the proof alone, so a deduction stays the same while it holds.
                seats = tuple(
                    other
                    for other, camps in blank.given(*proof).camps().items()
                    if camps in camp and other != view.viewer and _is_news(blank, other, camp, proof)
                )
                settled.update((other, camp) for other in seats)
                yield Deduction(seats, camp, proof)


def _is_news(blank: Worlds, seat: Seat, camp: Camp, grounds: Sequence[Ground]) -> bool:
    """Not if it takes only one card, result or death to see it."""
    otherwise = blank.outside(seat, camp)
    told = (fact for fact in grounds if isinstance(fact, Holds | Pack | OwnResult | Victim))
    return bool(otherwise) and all(otherwise.given(fact) for fact in told)


def _groups(view: View, known: Known) -> Iterator[Deduction]:
    """The smallest groups of the living that hold a werewolf, where no one member is known to be one."""
    sides = known.blank.sides
    packs = np.flatnonzero(np.bincount(sides.werewolves[known.honest.possible()]))
    camps = known.honest.camps()
    others = [seat for seat in view.board.alive if seat != view.viewer]
    unsure = [seat for seat in others if Camp.WEREWOLF in camps[seat] and camps[seat] is not Camp.WEREWOLF]
    groups: list[tuple[Seat, ...]] = []
    for size in range(2, min(_LARGEST_GROUP, len(others) - 2) + 1):
        for group in combinations(unsure, size):
            if (packs & mask(group)).all() and not any(set(smaller) < set(group) for smaller in groups):
                groups.append(group)
    for group in groups[:_MOST_GROUPS]:
        clear = sides.werewolves & mask(group) == 0
        grounds = known.grounds if known.certain.where(clear) else known.facts
        yield Deduction(group, Camp.WEREWOLF, fewest(known.blank.where(clear), grounds), each=False)
