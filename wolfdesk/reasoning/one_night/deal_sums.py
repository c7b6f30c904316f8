"""Sums weights over every deal and swap of a one-night village by dynamic programming, without listing them.

Once the card that the thief took is fixed, a swap only marks one card as robbed. So a world gives each seat a
"slot": one of the seven cards, or the robbed card. The sum runs seat by seat, and its only state is the
"tally": how many of each slot the earlier seats have used. `worlds.py` explains "cases".
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from math import comb, factorial, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village

Weights: TypeAlias = NDArray[np.float64]

CARDS = (Role.VILLAGER, Role.WEREWOLF, Role.MADMAN, Role.SEER, Role.HUNTER, Role.THIEF, Role.TANNER)
ROBBED = len(CARDS)
"""The last slot. The others are the cards, in order."""
KEEPS = 0.1
"""The assumed probability that a thief keeps its card."""
_MAX_WEREWOLF_CHANCE = 0.99
"""A cap on `werewolf_chance`, since a combination without a werewolf can be chosen in secret."""
_CASES_AT_ONCE = 16
_THIEF, _WEREWOLF = CARDS.index(Role.THIEF), CARDS.index(Role.WEREWOLF)


class DealSums:
    """The sums for one village. Tables are indexed first by loot: the card taken, or `THIEF` for no swap."""

    def __init__(self, village: Village) -> None:
        self.size = village.size
        self.cards = np.array([village.count(card) for card in CARDS])
        self.loots = np.array([_THIEF])
        if self.cards[_THIEF]:
            self.loots = np.flatnonzero(self.cards)
        # Villagers are not tallied, since they fill whichever seats are left.
        shape = (1, *(self.cards[1:] + 1), self.cards[_THIEF] + 1)
        tallies = np.indices(shape).reshape(len(shape), -1).T
        order = np.argsort(tallies.sum(axis=1), kind="stable")
        tallies, places = tallies[order], np.append(np.argsort(order), -1)
        self._tallies = len(tallies)
        steps = np.diag([0] + [1] * ROBBED)[:, None]
        self._before, self._after = (places[_index(tallies + sign * steps, shape)] for sign in (-1, 1))
        self._reached = [
            slice(*np.searchsorted(tallies.sum(axis=1), (seats - self.cards[0], seats + 1)))
            for seats in range(self.size + 1)
        ]
        """For each number of seats, the slice of tallies that so many seats can produce."""
        tallies = tallies[self._reached[-1]].copy()
        tallies[:, 0] = self.size - tallies.sum(axis=1)
        self.held = tallies[:, :ROBBED] + tallies[:, ROBBED:] * np.eye(ROBBED, dtype=int)[:, None]
        """The number of copies dealt to players, indexed by loot, final tally and card."""
        self.prior = self._prior(village, tallies)

    def has_any(self, seats: Weights, ends: Weights) -> bool:
        last = self._reached[-1]
        return any((self._forward(s)[-1][:, last] * e).any() for _, s, e in _in_parts(seats, ends))

    def sums(self, seats: Weights, ends: Weights) -> tuple[Weights, Weights]:
        """The total weight of the worlds that use each entry of `seats` and of `ends`.

        `seats` is indexed by case, seat and slot. `ends` is indexed by case and final tally.
        """
        by_slot, by_end = np.zeros_like(seats), np.zeros_like(ends)
        for cases, weights, last in _in_parts(seats, ends):
            behind = self._forward(weights)
            by_end[cases] = behind[-1][:, self._reached[-1]] * last
            ahead = np.zeros_like(behind)
            ahead[-1][:, self._reached[-1]] = last
            for seat in reversed(range(self.size)):
                here = self._reached[seat]
                onward = ahead[seat + 1][:, self._after[:, here]]
                by_slot[cases, seat] = weights[:, seat] * (onward @ behind[seat][:, here, None])[..., 0]
                ahead[seat, :, here] = (weights[:, seat, None] @ onward)[:, 0]
        return by_slot, by_end

    def _forward(self, seats: Weights) -> Weights:
        """Weights by seat, case and tally. The last column stays 0, for tallies that cannot occur."""
        tables = np.zeros((self.size + 1, len(seats), self._tallies + 1))
        tables[0, :, 0] = 1
        for seat, there in enumerate(self._reached[1:]):
            sources = tables[seat][:, self._before[:, there]]
            tables[seat + 1, :, there] = (seats[:, seat, None] @ sources)[:, 0]
        return tables

    def _prior(self, village: Village, tallies: NDArray[np.int64]) -> Weights:
        """The prior probability of one world, indexed by loot and final tally."""
        fixed = np.array([village.always_dealt.count(card) for card in CARDS])
        ways: Counter[bool] = Counter()
        chances = {}
        for held in self.held[_THIEF][(tallies[:, ROBBED] == 0)]:
            if (fixed <= held).all() and (held <= self.cards).all():
                draws = prod(map(comb, self.cards - fixed, held - fixed))
                ways[bool(held[_WEREWOLF])] += draws
                chances[tuple(held)] = draws * prod(map(factorial, held)) / factorial(self.size)
        some = ways[True] / ways.total()
        if village.werewolf_chance and ways[False]:
            some = min(village.werewolf_chance, _MAX_WEREWOLF_CHANCE)
        for key in chances:
            chances[key] *= some / ways[True] if key[_WEREWOLF] else (1 - some) / ways[False]
        deals = np.array([[chances.get(tuple(held), 0) for held in rows] for rows in self.held.tolist()])
        thief, robbed = tallies[:, _THIEF], tallies[:, ROBBED]
        swaps = np.tile(thief * robbed * (1 - KEEPS) / (self.size - 1), (ROBBED, 1))
        swaps[_THIEF] = (1 - robbed) * np.where(thief, KEEPS, 1)
        prior: Weights = deals * swaps
        return prior


def deal_sums(village: Village) -> DealSums:
    return _deal_sums(village.model_dump_json())


@lru_cache(maxsize=8)
def _deal_sums(village: str) -> DealSums:
    return DealSums(Village.model_validate_json(village))


def _index(tallies: NDArray[np.int64], shape: tuple[int, ...]) -> NDArray[np.intp]:
    inside = np.all((tallies >= 0) & (tallies < shape), axis=-1)
    return np.where(inside, np.ravel_multi_index(tuple(np.moveaxis(tallies, -1, 0)), shape, mode="clip"), -1)


def _in_parts(seats: Weights, ends: Weights) -> Iterator[tuple[NDArray[np.intp], Weights, Weights]]:
    """Yields batches of cases, to limit memory use. Skips cases whose weights are obviously zero."""
    cases = np.flatnonzero(np.all(np.any(seats, axis=2), axis=1) & ends.any(axis=1))
    for start in range(0, len(cases), _CASES_AT_ONCE):
        part = cases[start : start + _CASES_AT_ONCE]
        yield part, seats[part], ends[part]
