"""The exact set of multi-day deals that fit given evidence ("grounds"), for any village size.

A row says who the werewolves and the madmen are, as two bit masks. Fifteen seats have at most 756,756 rows.
The ways of dealing the village side's cards within a row are counted, never listed.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache
from math import comb, factorial
from typing import Self, TypeAlias, assert_never

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.roles import Role, Seat, Species, Winner
from wolfdesk.game.village import MOST_SEATS, Village
from wolfdesk.reasoning.contradictions import Contradiction
from wolfdesk.reasoning.facts import Fact, Holds, OwnResult, Pack, QuietNight, Saved, Standing, Victim
from wolfdesk.reasoning.ledger import POWERS, Claim, ClaimedResult

Word: TypeAlias = Claim | ClaimedResult | Contradiction
"""A statement used as evidence: either it is true, or its speaker is on the werewolves' side."""
Ground: TypeAlias = Fact | Word
Rows: TypeAlias = NDArray[np.bool_]
Masks: TypeAlias = NDArray[np.uint16]

_SIZES = range(MOST_SEATS + 1)
_FACTORIAL = np.array([factorial(n) for n in _SIZES])
_CHOOSE = np.array([[comb(n, k) for k in _SIZES] for n in _SIZES])


class Camp(Flag):
    """Werewolf, madman or village side. Flags combine to give the camps that a seat may be in."""

    WEREWOLF = auto()
    MADMAN = auto()
    VILLAGE = auto()
    HUMAN = MADMAN | VILLAGE
    HOSTILE = WEREWOLF | MADMAN


_CAMPS = {Role.WEREWOLF: Camp.WEREWOLF, Role.MADMAN: Camp.MADMAN}


def mask(seats: Iterable[Seat]) -> int:
    return sum(1 << seat for seat in seats)


class Sides:
    """Every way of seating the werewolves and the madmen."""

    def __init__(self, size: int, werewolves: int, madmen: int) -> None:
        subsets = np.arange(1 << size, dtype=np.uint16) << 1
        packs = subsets[np.bitwise_count(subsets) == werewolves]
        madman_sets = subsets[np.bitwise_count(subsets) == madmen]
        pack, mad = np.nonzero(packs[:, None] & madman_sets == 0)
        self.werewolves: Masks = packs[pack]
        self.madmen: Masks = madman_sets[mad]
        self.village: Masks = subsets[-1] ^ self.werewolves ^ self.madmen
        # Each is indexed by seat, then by row.
        self.is_werewolf, self.is_madman, self.is_village = (
            np.array([masks & 1 << seat != 0 for seat in range(size + 1)])
            for masks in (self.werewolves, self.madmen, self.village)
        )

    def within(self, seat: Seat, camp: Camp) -> Rows:
        tables = {Camp.WEREWOLF: self.is_werewolf, Camp.MADMAN: self.is_madman, Camp.VILLAGE: self.is_village}
        rows: Rows = tables[camp][seat] if camp in tables else ~tables[~camp][seat]
        return rows

    def of_species(self, seat: Seat, species: Species) -> Rows:
        rows: Rows = self.is_werewolf[seat]
        return rows if species is Species.WEREWOLF else ~rows


_sides = lru_cache(maxsize=2)(Sides)


@dataclass(frozen=True)
class _Constraint:
    """The condition that one ground puts on a deal."""

    rows: Rows | bool = True
    pin: tuple[Seat, Role] | None = None
    """This seat has this role, if it is on the village side."""
    guards: int | None = None
    """One of these seats is a bodyguard."""
    if_werewolf: Seat | None = None
    """If set, `guards` applies only to the deals in which this seat is a werewolf."""


class Worlds:
    """An immutable set of deals, which is false when empty. Roles are taken to stay where they were dealt."""

    def __init__(self, village: Village) -> None:
        self.village = village
        self.sides = _sides(village.size, village.count(Role.WEREWOLF), village.count(Role.MADMAN))
        self._rows: Rows = np.ones(len(self.sides.village), dtype=bool)
        self._pinned = dict.fromkeys((*POWERS, Role.VILLAGER), 0)
        self._guarded: tuple[_Constraint, ...] = ()
        self._constraints: dict[Ground, _Constraint] = {}
        """A cache shared by every set derived from this one, since a proof applies each ground often."""

    def given(self, *grounds: Ground) -> Self:
        for ground in grounds:
            if ground not in self._constraints:
                self._constraints[ground] = self._constraint(ground)
        return self._satisfying(self._constraints[ground] for ground in grounds)

    def where(self, rows: Rows) -> Self:
        return self._satisfying([_Constraint(rows)])

    def outside(self, seat: Seat, camp: Camp) -> Self:
        return self.where(self.sides.within(seat, ~camp))

    def supposing(self, seat: Seat, role: Role) -> Self:
        return self._satisfying([self._holding(seat, role)])

    def allows(self, deal: Sequence[Role]) -> bool:
        return bool(self._satisfying(self._holding(seat, role) for seat, role in enumerate(deal, 1)))

    def __bool__(self) -> bool:
        if not self._guarded or not self._rows.any():
            return bool(self._rows.any())
        rows = np.flatnonzero(self._rows)
        return bool(self._ways(rows[:: len(rows) // 64 + 1]).any() or self._ways(rows).any())

    @property
    def count(self) -> int:
        return int(self.ways().sum())

    def ways(self) -> NDArray[np.int64]:
        """The number of deals that each row of `sides` stands for."""
        ways = np.zeros(len(self._rows), dtype=np.int64)
        rows = np.flatnonzero(self._rows)
        ways[rows] = self._ways(rows)
        return ways

    def possible(self) -> Rows:
        return self.ways() > 0 if self._guarded else self._rows

    def camps(self) -> dict[Seat, Camp]:
        """The camps that each seat may be in."""
        rows, sides = self.possible(), self.sides
        held = [int(np.bitwise_or.reduce(m * rows)) for m in (sides.werewolves, sides.madmen, sides.village)]
        return {
            seat: Camp(sum(camp.value for camp, seats in zip(Camp, held, strict=True) if seats >> seat & 1))
            for seat in range(1, self.village.size + 1)
        }

    def _constraint(self, ground: Ground) -> _Constraint:
        sides = self.sides
        match ground:
            case Holds():
                return self._holding(ground.seat, ground.role)
            case Pack():
                return _Constraint(sides.werewolves == mask(ground.seats))
            case OwnResult():
                return _Constraint(sides.of_species(ground.seat, ground.species))
            case Victim():
                return _Constraint(~sides.is_werewolf[ground.seat])
            case QuietNight():
                return _Constraint(guards=mask(ground.guards))
            case Saved():
                return _Constraint(guards=mask(ground.others), if_werewolf=ground.seat)
            case Standing():
                werewolves = np.bitwise_count(sides.werewolves & mask(ground.alive))
                extinct, parity = werewolves == 0, 2 * werewolves >= len(ground.alive)
                rows_if = {Winner.VILLAGE: extinct, Winner.WEREWOLVES: parity, None: ~(extinct | parity)}
                return _Constraint(rows_if[ground.winner])
            case Claim() if ground.role.side is Winner.VILLAGE:
                # Any power role may pose as a villager, so that claim rules nothing out.
                return _Constraint(pin=(ground.seat, ground.role) if ground.role in POWERS else None)
            case Claim() | Contradiction():
                seat = ground.seat if isinstance(ground, Claim) else ground.liar
                return _Constraint(~sides.is_village[seat] if seat else True)
            case ClaimedResult():
                rows = ~sides.is_village[ground.seat] | sides.of_species(ground.target, ground.species)
                return _Constraint(rows, (ground.seat, ground.role))
            case _:
                assert_never(ground)

    def _holding(self, seat: Seat, role: Role) -> _Constraint:
        rows = self.sides.within(seat, _CAMPS.get(role, Camp.VILLAGE))
        return _Constraint(rows, None if role in _CAMPS else (seat, role))

    def _satisfying(self, constraints: Iterable[_Constraint]) -> Self:
        fewer = copy(self)
        fewer._rows, fewer._pinned = self._rows.copy(), self._pinned.copy()
        for constraint in constraints:
            if constraint.rows is not True:
                fewer._rows &= constraint.rows
            if constraint.pin:
                fewer._pin(*constraint.pin)
            if constraint.guards is not None:
                fewer._guarded += (constraint,)
        return fewer

    def _pin(self, seat: Seat, role: Role) -> None:
        if self._pinned[role] >> seat & 1:
            return
        if any(seats >> seat & 1 for seats in self._pinned.values()):
            self._rows &= ~self.sides.is_village[seat]
            return
        self._pinned[role] |= 1 << seat
        cards = self.village.count(role)
        if self._pinned[role].bit_count() > cards:
            self._rows &= np.bitwise_count(self.sides.village & self._pinned[role]) <= cards

    def _ways(self, rows: NDArray[np.intp]) -> NDArray[np.int64]:
        """The number of deals in each of these rows, in which the unpinned seats share the cards left."""
        village = self.sides.village[rows]
        free = village & ~np.uint16(sum(self._pinned.values()))
        left = {
            role: self.village.count(role) - np.bitwise_count(village & seats)
            for role, seats in self._pinned.items()
        }
        guards = left.pop(Role.BODYGUARD)
        ways: NDArray[np.int64] = _FACTORIAL[np.bitwise_count(free) - guards]
        for cards in left.values():
            ways //= _FACTORIAL[cards]
        pinned = village & self._pinned[Role.BODYGUARD]
        return ways * sum(
            sign * (pinned & barred == 0) * _CHOOSE[np.bitwise_count(free & ~np.uint16(barred)), guards]
            for barred, sign in self._unguarded(rows).items()
        )

    def _unguarded(self, rows: NDArray[np.intp]) -> dict[int, int | NDArray[np.int64]]:
        """Inclusion-exclusion terms: for each seat mask, the coefficient of deals with no bodyguard in it."""
        terms: dict[int, int | NDArray[np.int64]] = {0: 1}
        for constraint in self._guarded:
            applies = self.sides.is_werewolf[constraint.if_werewolf][rows] if constraint.if_werewolf else 1
            for barred, sign in list(terms.items()):
                wider = barred | (constraint.guards or 0)
                terms[wider] = terms.get(wider, 0) - sign * applies
        return terms
