"""The deals and swaps of a one-night game that fit some grounds, each with a weight. Exact at every size.

A report links two seats only if the reporter really has the role. So the worlds are split into "cases",
by which reporter is the seer, which is the thief, and what the thief took. Within a case, each seat's
weight is independent.
"""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Self, TypeAlias, assert_never

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.roles import Instead, Role, Seat, Winner
from wolfdesk.game.village import Village
from wolfdesk.reasoning.contradiction_kinds import Contradiction
from wolfdesk.reasoning.facts import Holds, Pack
from wolfdesk.reasoning.ledger import Claim, NightReport
from wolfdesk.reasoning.one_night.deal_sums import CARDS, ROBBED, Weights, deal_sums
from wolfdesk.reasoning.one_night.facts import Announced, Fact, InCentre, Kept, Looked, Took

Word: TypeAlias = Claim | NightReport | Contradiction
"""A statement used as evidence: it is true, or its speaker believes itself not on the village side."""
Ground: TypeAlias = Fact | Word
Mask: TypeAlias = NDArray[np.bool_]

HOSTILE = frozenset(card for card in CARDS if card.side is not Winner.VILLAGE)
_SLOTS = np.arange(ROBBED + 1)
_THIEF = CARDS.index(Role.THIEF)


def among(table: NDArray[np.int64], cards: Collection[Role]) -> Mask:
    found: Mask = np.array([card in cards for card in CARDS])[table]
    return found


@dataclass(frozen=True)
class Odds:
    """Chances by seat and card. A chance is exactly 0 only where no world is left."""

    dealt: dict[Seat, dict[Role, float]]
    believed: dict[Seat, dict[Role, float]]
    final: dict[Seat, dict[Role, float]]
    no_werewolf: float
    some_werewolf: float
    weight: float  # The total weight of the worlds.


class OneNightWorlds:
    """An immutable set of weighted worlds, which is false when empty."""

    def __init__(self, village: Village, reports: Iterable[NightReport] = ()) -> None:
        """`given` later accepts only reports whose seat and role match those of one of `reports`."""
        self._sums = sums = deal_sums(village)
        made = {(report.role, report.seat) for report in reports if village.count(report.role)}
        seers, thieves = (sorted(s for r, s in made if r is role) for role in (Role.SEER, Role.THIEF))
        cases = np.array(list(product([0, *seers], [0, *thieves], sums.loots)))
        seer, thief, loot = cases.T[:, :, None]
        self._real = {Role.SEER: seer, Role.THIEF: thief}
        self.loot = loot
        """The card that the thief took, by case. It is the thief card if there was no swap."""
        # These are by case and slot.
        self.dealt = np.where(_SLOTS == ROBBED, loot, _SLOTS)
        self.believed = np.where(_SLOTS == _THIEF, loot, self.dealt)
        """The card that a seat last saw as its own: a robbed player is not told."""
        self.final = np.where(_SLOTS == ROBBED, _THIEF, self.believed)
        self.may_lie = among(self.believed, HOSTILE)
        self._seats = np.ones((len(cases), village.size, len(_SLOTS)))
        self._ends = sums.prior[loot[:, 0]]
        for role, seat in made:
            self._seats[:, seat - 1] *= among(self.dealt, {role}) == self.is_real(seat, role)

    def is_real(self, seat: Seat, role: Role) -> Mask:
        """Whether this reporter was dealt the role, by case."""
        real: Mask = self._real[role] == seat
        return real

    def held(self, card: Role) -> NDArray[np.int64]:
        """The number of players dealt this card, indexed by case and final tally."""
        count: NDArray[np.int64] = self._sums.held[self.loot[:, 0], :, CARDS.index(card)]
        return count

    def in_centre(self, card: Role) -> NDArray[np.int64]:
        count: NDArray[np.int64] = self._sums.cards[CARDS.index(card)] - self.held(card)
        return count

    def weighing(self, seat: Seat, by_slot: Mask | Weights) -> Self:
        weighed = copy(self)
        weighed._seats = self._seats.copy()
        weighed._seats[:, seat - 1] *= by_slot
        return weighed

    def weighing_all(self, by_tally: Mask | Weights) -> Self:
        weighed = copy(self)
        weighed._ends = self._ends * by_tally
        return weighed

    def given(self, *grounds: Ground) -> Self:
        worlds = self
        for ground in grounds:
            worlds = worlds._given(ground)
        return worlds

    def allows(self, deal: Sequence[Role], robbed: Seat | None) -> bool:
        """Whether a world has these players' cards and this seat robbed."""
        worlds = self.weighing_all(self.loot == (CARDS.index(deal[robbed - 1]) if robbed else _THIEF))
        for seat, card in enumerate(deal, 1):
            worlds = worlds.weighing(seat, np.equal(_SLOTS, ROBBED if seat == robbed else CARDS.index(card)))
        return bool(worlds)

    def __bool__(self) -> bool:
        return self._sums.has_any(self._seats, self._ends)

    def odds(self) -> Odds:
        by_slot, by_end = self._sums.sums(self._seats, self._ends)
        weight = float(by_end.sum())
        total = weight or 1

        def chances(table: NDArray[np.int64]) -> dict[Seat, dict[Role, float]]:
            rows = (by_slot @ np.eye(len(CARDS))[table]).sum(axis=0) / total
            return {seat: dict(zip(CARDS, row, strict=True)) for seat, row in enumerate(rows.tolist(), 1)}

        some = self.held(Role.WEREWOLF) > 0
        no_werewolf, some_werewolf = (float(by_end[ends].sum() / total) for ends in (~some, some))
        dealt, believed, final = map(chances, (self.dealt, self.believed, self.final))
        return Odds(dealt, believed, final, no_werewolf, some_werewolf, weight)

    def bearing_out(self, report: NightReport, binding: Mask, doubt: float = 0) -> Self:
        """In the cases where `binding` is true, scales by `doubt` the worlds in which the report is false."""

        def unless(true: Mask) -> Weights:
            return np.where(~binding | true, 1, doubt)

        cards, target = report.account.cards, report.target
        if report.role is Role.THIEF:
            took = {Role.THIEF} if target is Instead.KEEP else cards - {Role.THIEF}
            if isinstance(target, int):
                return self.weighing(target, unless((_SLOTS == ROBBED) & among(self.loot, took)))
            return self.weighing_all(unless(among(self.loot, took)))
        if isinstance(target, int):
            return self.weighing(target, unless(among(self.dealt, cards)))
        if target is Instead.CENTRE:
            spare = np.sum([self.in_centre(card) for card in CARDS if card in cards], axis=0)
            return self.weighing_all(unless(spare >= report.account.copies))
        others = np.sum([self.held(card) for card in CARDS if card in cards - {Role.SEER}], axis=0)
        return self.weighing_all(unless(others > 0))

    def _given(self, ground: Ground) -> Self:
        match ground:
            case Holds() | Looked():
                return self.weighing(ground.seat, among(self.dealt, {ground.role}))
            case Pack():
                worlds = self.weighing_all(self.held(Role.WEREWOLF) == len(ground.seats))
                return worlds.given(*(Holds(ground.line, seat, Role.WEREWOLF) for seat in ground.seats))
            case InCentre():
                enough = [self.in_centre(card) >= ground.cards.count(card) for card in ground.cards]
                return self.weighing_all(np.all(enough, axis=0))
            case Announced():
                exact = [self.held(card) == ground.cards.count(card) for card in CARDS]
                return self.weighing_all(np.all(exact, axis=0))
            case Took():
                return self.weighing(ground.seat, (_SLOTS == ROBBED) & among(self.loot, {ground.role}))
            case Kept():
                return self.weighing_all(self.loot == _THIEF)
            case Claim():
                return self.weighing(ground.seat, self.may_lie | among(self.dealt, {ground.role}))
            case Contradiction():
                return self.weighing(ground.seats[-1], self.may_lie)
            case NightReport():
                real = self.is_real(ground.seat, ground.role)
                binding = real & ~among(self.loot, HOSTILE) if ground.role is Role.THIEF else real
                return self.weighing(ground.seat, self.may_lie | real).bearing_out(ground, binding)
            case _:
                assert_never(ground)
