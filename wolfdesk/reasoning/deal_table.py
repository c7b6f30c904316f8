"""A village's deals as the rows of a table, with seats as bit masks.

Roles are put in groups, and a row says which seats each group has. The ways of dealing a group's cards among
its seats are counted, never listed. Roles of different camps or species never share a group. A role that
decides a night gets a group of its own while the table stays within its limit. Where it does not, `may` and
`must` differ, and the solver keeps a few deals that a full table would rule out.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Flag, auto
from functools import cached_property, lru_cache, reduce
from math import factorial, prod
from operator import or_
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.village import Village

Rows: TypeAlias = NDArray[np.bool_]
Masks: TypeAlias = NDArray[np.uint16]
Group: TypeAlias = tuple[Role, ...]
"""A group's cards, with repeats."""
RoleTest: TypeAlias = Callable[[Role], object]

NOBODY: Masks = np.zeros(1, dtype=np.uint16)
"""No seat in any row. It has one element, so that working with it costs nothing."""


class Camp(Flag):
    """Flags combine to give the camps that a seat may be in."""

    WEREWOLF = auto()
    MADMAN = auto()
    """On the werewolves' side, but not one of them."""
    FOX = auto()
    VILLAGE = auto()
    HUMAN = MADMAN | FOX | VILLAGE
    HOSTILE = WEREWOLF | MADMAN
    ENEMY = HOSTILE | FOX


def camp_of(role: Role) -> Camp:
    if role.is_werewolf:
        return Camp.WEREWOLF
    return {Winner.WEREWOLVES: Camp.MADMAN, Winner.FOX: Camp.FOX}.get(role.side, Camp.VILLAGE)


def mask(seats: Iterable[Seat | None]) -> int:
    return sum({1 << seat for seat in seats if seat})


class Column:
    """One set of seats in each row. Work on its few `distinct` masks is spread to the rows by `index`."""

    def __init__(self, masks: Masks, size: int) -> None:
        self.distinct: Masks = np.flatnonzero(np.bincount(masks)).astype(np.uint16)
        places = np.zeros(2 << size, dtype=np.uint16)
        places[self.distinct] = np.arange(len(self.distinct))
        self.index: Masks = places[masks]
        self.members = (self.distinct >> np.arange(size + 1)[:, None] & 1).astype(np.float64)
        """Whether each seat is in each distinct mask."""

    def shares(self, rows: NDArray[np.intp], weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each seat, the total weight of those of these rows that have it."""
        return self.members @ np.bincount(self.index[rows], weights, len(self.distinct))


class DealTable:
    def __init__(self, groups: Sequence[Group], fixed: Mapping[Seat, int], most_rows: int) -> None:
        """Lists the rows in which the `fixed` seats are in those groups, or samples if there are too many."""
        self.groups = tuple(groups)
        self.size = sum(map(len, groups))
        free = [seat for seat in range(1, self.size + 1) if seat not in fixed]
        sizes = _sizes_left(groups, fixed)
        self.sampled = _multinomial(sizes) > most_rows
        columns = _sample(free, sizes, most_rows // 4) if self.sampled else _enumerate(free, sizes)
        self._masks = [
            column | np.uint16(mask(seat for seat in fixed if fixed[seat] == number))
            for number, column in enumerate(columns)
        ]
        self.length = len(columns[0])
        self._unions: dict[tuple[int, ...], Masks] = {}
        self._columns: dict[Group | Camp, Column] = {}

    @cached_property
    def camps(self) -> dict[Camp, Masks]:
        """The seats of each camp that the village has."""
        present = {camp_of(group[0]) for group in self.groups}
        return {camp: self._in_camp(camp) for camp in Camp if camp in present}

    @property
    def werewolves(self) -> Masks:
        return self.camps[Camp.WEREWOLF]

    def seats_in(self, camp: Camp) -> Masks:
        return self.camps[camp] if camp in self.camps else self._in_camp(camp)

    def within(self, seat: Seat, camp: Camp) -> Rows:
        return has(self.seats_in(camp), seat)

    def may(self, test: RoleTest) -> Masks:
        """The seats whose role may pass the test."""
        return self._union(lambda group: any(map(test, group)))

    def must(self, test: RoleTest) -> Masks:
        return self._union(lambda group: all(map(test, group)))

    def cards(self, test: RoleTest) -> int:
        return sum(bool(test(role)) for group in self.groups for role in group)

    def group_of(self, role: Role) -> Group:
        """Empty if the village has no such card."""
        return next((group for group in self.groups if role in group), ())

    def column(self, key: Group | Camp) -> Column:
        if key not in self._columns:
            masks = self.seats_in(key) if isinstance(key, Camp) else self._masks[self.groups.index(key)]
            self._columns[key] = Column(np.broadcast_to(masks, self.length), self.size)
        return self._columns[key]

    def _in_camp(self, camp: Camp) -> Masks:
        return self._union(lambda group: camp_of(group[0]) in camp)

    def _union(self, wanted: Callable[[Group], bool]) -> Masks:
        key = tuple(number for number, group in enumerate(self.groups) if wanted(group))
        if key not in self._unions:
            self._unions[key] = reduce(or_, (self._masks[number] for number in key)) if key else NOBODY
        return self._unions[key]


def has(masks: Masks, seat: Seat) -> Rows:
    rows: Rows = masks & np.uint16(1 << seat) != 0
    return rows


def deal_table(
    village: Village, apart: Sequence[Role], cards: Mapping[Seat, Role], most_rows: int
) -> DealTable:
    """The table in which seats have these `cards`, and as many roles as fit, in order, stand `apart`."""
    return _built(*_layout(village.cards, tuple(apart), tuple(cards.items()), most_rows), most_rows)


def rows_needed(village: Village) -> int:
    """The rows of the smallest table that has every deal."""
    return _multinomial(list(map(len, _grouped(village.cards, ()))))


@lru_cache(maxsize=64)
def _layout(
    cards: Group, apart: Group, held: tuple[tuple[Seat, Role], ...], most_rows: int
) -> tuple[tuple[Group, ...], tuple[tuple[Seat, int], ...]]:
    chosen: Group = ()
    for role in apart:
        groups = _grouped(cards, (*chosen, role))
        if _multinomial(_sizes_left(groups, _placed(groups, held))) <= most_rows:
            chosen += (role,)
    groups = _grouped(cards, chosen)
    return groups, tuple(_placed(groups, held).items())


@lru_cache(maxsize=3)
def _built(groups: tuple[Group, ...], fixed: tuple[tuple[Seat, int], ...], most_rows: int) -> DealTable:
    return DealTable(groups, dict(fixed), most_rows)


def _grouped(cards: Group, apart: Group) -> tuple[Group, ...]:
    groups: dict[object, Group] = {}
    for role in cards:
        key = role if role in apart else (camp_of(role), role.species)
        groups[key] = (*groups.get(key, ()), role)
    return tuple(groups.values())


def _placed(groups: Sequence[Group], held: Iterable[tuple[Seat, Role]]) -> dict[Seat, int]:
    """Each seat's group. A card that the village has no room for is left out."""
    fixed: dict[Seat, int] = {}
    for seat, role in held:
        for number, group in enumerate(groups):
            if role in group and list(fixed.values()).count(number) < len(group):
                fixed[seat] = number
    return fixed


def _sizes_left(groups: Sequence[Group], fixed: Mapping[Seat, int]) -> list[int]:
    return [len(group) - list(fixed.values()).count(number) for number, group in enumerate(groups)]


def _multinomial(sizes: Sequence[int]) -> int:
    return factorial(sum(sizes)) // prod(map(factorial, sizes))


def _enumerate(seats: Sequence[Seat], sizes: Sequence[int]) -> list[Masks]:
    everyone = mask(seats)
    subsets = np.arange(everyone + 1, dtype=np.uint16)
    subsets = subsets[subsets & ~np.uint16(everyone) == 0]
    # The largest group takes the seats that are left, which keeps the intermediate arrays small.
    largest, *others = sorted(range(len(sizes)), key=lambda number: -sizes[number])
    columns: dict[int, Masks] = {}
    taken = NOBODY
    for number in others:
        choices = subsets[np.bitwise_count(subsets) == sizes[number]]
        row, choice = np.nonzero(taken[:, None] & choices == 0)
        columns = {key: column[row] for key, column in columns.items()} | {number: choices[choice]}
        taken = taken[row] | choices[choice]
    columns[largest] = taken ^ np.uint16(everyone)
    return [columns[number] for number in range(len(sizes))]


def _sample(seats: Sequence[Seat], sizes: Sequence[int], rows: int) -> list[Masks]:
    bits = np.tile(np.array([1 << seat for seat in seats], dtype=np.uint16), (rows, 1))
    shuffled = np.random.default_rng(0).permuted(bits, axis=1)
    return [part.sum(axis=1, dtype=np.uint16) for part in np.split(shuffled, np.cumsum(sizes)[:-1], axis=1)]
