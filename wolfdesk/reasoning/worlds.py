"""The set of multi-day deals that fit given evidence ("grounds"), for any village."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from math import factorial
from operator import or_
from typing import Self, TypeAlias, assert_never

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.roles import POWERS, Power, Role, Seat, Species, Winner
from wolfdesk.game.village import LAST_DAY, MOST_SEATS, Village
from wolfdesk.reasoning.contradictions import Contradiction
from wolfdesk.reasoning.deal_table import Camp, DealTable, Rows, deal_table, has, mask, rows_needed
from wolfdesk.reasoning.facts import Attacked, Execution, Fact, Holds, Night, OwnResult, Pack, Standing
from wolfdesk.reasoning.ledger import Claim, ClaimedResult
from wolfdesk.reasoning.nights import Outcomes, deciding_roles, in_turn, is_cursed, outcomes

Word: TypeAlias = Claim | ClaimedResult | Contradiction
"""A statement used as evidence: either it is true, or its speaker is not on the village side."""
Ground: TypeAlias = Fact | Word

MOST_ROWS = 800_000
_CACHE_BYTES = 50_000_000
_FACTORIAL = np.array([factorial(n) for n in range(MOST_SEATS + 1)])
_NO_ROWS = np.zeros(1, dtype=bool)


@dataclass(frozen=True)
class _Constraint:
    """The condition that one ground puts on a deal."""

    rows: Rows | None = None
    pin: tuple[Seat, Role] | None = None
    """This seat has this role, if it is in the role's group."""
    night: Outcomes | None = None


class Worlds:
    """An immutable set of deals, which is false when empty. Roles are taken to stay where they were dealt."""

    def __init__(
        self,
        village: Village,
        facts: Sequence[Fact] = (),
        *,
        settled: Sequence[Fact] = (),
        most_rows: int = MOST_ROWS,
    ) -> None:
        """Every deal, in a table that is laid out for the `facts` that it will be given.

        The cards among `settled` are built in, which saves rows but leaves them out of proofs. So are those
        among `facts`, if the village needs more than `most_rows`. If it still does, the rows are a sample.
        """
        self.village = village
        apart = deciding_roles(village, [fact for fact in facts if isinstance(fact, Night)])
        cards = _cards_in(facts if rows_needed(village) > most_rows else settled, village)
        self.table = deal_table(village, apart, cards, most_rows)
        alone = all(len(set(self.table.group_of(role))) == 1 for role in apart)
        self.exact = alone and not self.table.sampled and village.with_power(Power.POTIONS) < 2
        """If false, the set may keep deals that the grounds rule out, so what it cannot prove may be true."""
        self._rows: Rows = np.ones(self.table.length, dtype=bool)
        self._pinned: dict[Role, int] = {}
        self._nights: Outcomes = {(0, 0): np.ones(1, dtype=bool)}
        self._constraint = _constraints_on(self.table)

    def given(self, *grounds: Ground) -> Self:
        return self._satisfying(map(self._constraint, grounds))

    def where(self, rows: Rows) -> Self:
        return self._satisfying([_Constraint(rows)])

    def outside(self, seat: Seat, camp: Camp) -> Self:
        return self.where(~self.table.within(seat, camp))

    def supposing(self, seat: Seat, role: Role) -> Self:
        return self._satisfying([_holding(self.table, seat, role)])

    def allows(self, deal: Sequence[Role]) -> bool:
        """A sample rules nothing out."""
        holdings = (_holding(self.table, seat, role) for seat, role in enumerate(deal, 1))
        return self.table.sampled or bool(self._satisfying(holdings))

    def __bool__(self) -> bool:
        return bool(self._rows.any())

    @property
    def count(self) -> int:
        return int(self.weighted_rows()[1].sum())

    def weighted_rows(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The possible rows of `table`, and the number of deals that each stands for."""
        rows = np.flatnonzero(self._rows)
        ways = np.ones(len(rows), dtype=np.int64)
        for group in self.table.groups:
            if len(roles := set(group)) > 1:
                column = self.table.column(group)
                pinned = {r: np.bitwise_count(column.distinct & self._pinned.get(r, 0)) for r in roles}
                each = _FACTORIAL[len(group) - sum(pinned.values())]
                for role, seats in pinned.items():
                    each //= _FACTORIAL[group.count(role) - np.minimum(seats, group.count(role))]
                ways *= each[column.index[rows]]
        return rows, ways

    def chances(self, camp: Camp) -> dict[Seat, float]:
        """The share of the deals in which each seat is in this camp."""
        rows, ways = self.weighted_rows()
        return dict(enumerate(self.table.column(camp).shares(rows, ways / ways.sum())[1:].tolist(), 1))

    def packs(self) -> NDArray[np.intp]:
        """The possible sets of werewolves, as masks."""
        return np.flatnonzero(np.bincount(self.table.werewolves[self._rows]))

    def camps(self) -> dict[Seat, Camp]:
        """The camps that each seat may be in."""
        held = {
            camp: -1 if self.table.sampled else int(np.bitwise_or.reduce(masks * self._rows))
            for camp, masks in self.table.camps.items()
        }
        return {
            seat: reduce(or_, (camp for camp, seats in held.items() if seats >> seat & 1), Camp(0))
            for seat in range(1, self.village.size + 1)
        }

    def _satisfying(self, constraints: Iterable[_Constraint]) -> Self:
        fewer = copy(self)
        fewer._rows, fewer._pinned = self._rows.copy(), self._pinned.copy()
        for constraint in constraints:
            if constraint.rows is not None:
                fewer._rows &= constraint.rows
            if constraint.pin:
                fewer._pin(*constraint.pin)
            if constraint.night is not None:
                fewer._nights = in_turn(
                    fewer._nights, constraint.night, self.village.with_power(Power.POTIONS)
                )
        if fewer._nights is not self._nights:
            fewer._rows &= reduce(or_, fewer._nights.values(), _NO_ROWS)
        return fewer

    def _pin(self, seat: Seat, role: Role) -> None:
        group, seats = self.table.group_of(role), self._pinned.get(role, 0)
        if seats >> seat & 1 or len(set(group)) < 2:
            return
        in_group = self.table.may(lambda other: other is role)
        if any(self._pinned.get(other, 0) >> seat & 1 for other in group):
            self._rows &= ~has(in_group, seat)
            return
        self._pinned[role] = seats = seats | 1 << seat
        if seats.bit_count() > group.count(role):
            self._rows &= np.bitwise_count(in_group & seats) <= group.count(role)


def _cards_in(facts: Sequence[Fact], village: Village) -> dict[Seat, Role]:
    kinds = [role for role in village.dealt if role.is_werewolf]
    pack = {s: kinds[0] for fact in facts if isinstance(fact, Pack) and len(kinds) == 1 for s in fact.seats}
    return pack | {fact.seat: fact.role for fact in facts if isinstance(fact, Holds)}


@lru_cache(maxsize=3)
def _constraints_on(table: DealTable) -> Callable[[Ground], _Constraint]:
    """`_constraint`, cached: a proof applies each ground often, and so does every later turn."""
    return lru_cache(min(2048, _CACHE_BYTES // table.length))(partial(_constraint, table))


def _constraint(table: DealTable, ground: Ground) -> _Constraint:
    match ground:
        case Holds():
            return _holding(table, ground.seat, ground.role)
        case Pack():
            return _Constraint(table.werewolves == mask(ground.seats))
        case OwnResult():
            return _Constraint(_reads_as(table, ground.seat, ground.species, ground.outlived))
        case Attacked():
            return _Constraint(~has(table.werewolves, ground.seat))
        case Night():
            return _Constraint(night=outcomes(table, ground))
        case Execution():
            return _Constraint(has(table.may(lambda r: r.definition.revenge is ground.revenge), ground.seat))
        case Standing():
            return _Constraint(_stands(table, ground))
        case Claim() if ground.role.side is Winner.VILLAGE:
            # Any power role may pose as a villager, so that claim rules nothing out.
            return _claiming(table, ground.seat, ground.role) if ground.role in POWERS else _Constraint()
        case Claim() | Contradiction():
            seat = ground.seat if isinstance(ground, Claim) else ground.liar
            return _Constraint(~table.within(seat, Camp.VILLAGE) if seat else None)
        case ClaimedResult():
            return _claiming(table, ground.seat, ground.claimed, _is_true(table, ground))
        case _:
            assert_never(ground)


def _holding(table: DealTable, seat: Seat, role: Role) -> _Constraint:
    return _Constraint(has(table.may(lambda other: other is role), seat), (seat, role))


def _claiming(table: DealTable, seat: Seat, role: Role, and_that: Rows | bool = True) -> _Constraint:
    """Unless the seat is against the village, it has this role and the rest is true."""
    rows = has(table.may(lambda other: other is role), seat) & and_that | ~table.within(seat, Camp.VILLAGE)
    return _Constraint(rows, (seat, role) if role.side is Winner.VILLAGE else None)


def _is_true(table: DealTable, result: ClaimedResult) -> Rows:
    if result.role is Role.MASON:
        return table.within(result.target, Camp.VILLAGE)
    if result.role is Role.WITCH:
        return ~has(table.werewolves, result.target)
    return _reads_as(table, result.target, result.species, result.outlived)


def _reads_as(table: DealTable, seat: Seat, species: Species, outlived: bool) -> Rows:
    return has(table.may(lambda role: role.species is species and not (outlived and is_cursed(role))), seat)


def _stands(table: DealTable, standing: Standing) -> Rows:
    alive = mask(standing.alive)
    werewolves, foxes = (np.bitwise_count(table.seats_in(camp) & alive) for camp in (Camp.WEREWOLF, Camp.FOX))
    extinct, parity = werewolves == 0, 2 * werewolves + foxes >= len(standing.alive)
    rows: Rows = {
        None: ~(extinct | parity),
        Winner.VILLAGE: extinct & (foxes == 0),
        Winner.WEREWOLVES: ~extinct & parity & (foxes == 0),
        Winner.FOX: (extinct | parity | (standing.line.day == LAST_DAY)) & (foxes > 0),
    }[standing.winner]
    return rows
