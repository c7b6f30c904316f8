"""How likely each seat is to be in each camp: the possible worlds, weighed by what was said and done.

Each weight is a likelihood ratio: how much likelier an act is from one camp than from another. Only acts are
weighed, so staying silent, or not contesting a claim, is no evidence.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.events import Killed
from wolfdesk.game.roles import POWERS, Role, Seat, Species, Winner
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind
from wolfdesk.reasoning.deal_table import Camp, Rows, camp_of, mask
from wolfdesk.reasoning.deductions import Known
from wolfdesk.reasoning.facts import Night
from wolfdesk.reasoning.ledger import Ledger

_CAMPS = (Camp.WEREWOLF, Camp.MADMAN, Camp.FOX)
# How likely each claim is from each of `_CAMPS`, relative to a village-side holder of the role.
_CLAIM = {Role.SEER: (0.08, 0.3, 0.04), Role.MEDIUM: (0.05, 0.1, 0.05), Role.MASON: (0.02, 0.02, 0.02)}
_OTHER_POWER = (0.2, 0.1, 0.2)
_CONFESSION = {Camp.WEREWOLF: (1.0, 0.3, 0.05), Camp.MADMAN: (0.3, 1.0, 0.05), Camp.FOX: (0.2, 0.5, 1.0)}
_FAKE_BLACK = {Role.SEER: 0.3, Role.MEDIUM: 0.5}
_FAKE_BLACK_ON_PACK = 0.05
_VOTE_FOR_PACK = 0.45
_ACCUSE_PACK = 0.7
_BROKEN_WORD = 1.5
_MADMAN_KILLED = 0.4
# Not 0, since the report may be of another night, or the save another bodyguard's.
_SAVED_WEREWOLF = 0.05
# A night's only body is one of these only if the attack failed too.
_LONE_BODY = (0.05, 1.0, 0.15)
_FOX_SURVIVED = 6.0
"""How much likelier an unclaimed target is to survive the attack as a fox than by being saved."""
_FOX_EXPOSED = 8.0


class Belief:
    """Each seat's chance of being a werewolf, a madman or a fox, over the honest worlds."""

    def __init__(self, known: Known, ledger: Ledger, clashes: Sequence[Contradiction]) -> None:
        self.known = known
        self._table, self._alive = known.blank.table, ledger.alive
        self._rows, ways = (known.honest or known.blank).weighted_rows()
        weights = ways * self._likelihood(ledger, clashes)
        self._weights = weights / weights.sum()
        self.werewolf, self.madman, self.fox = (self._shares(camp, self._weights) for camp in _CAMPS)
        """Each is indexed by seat."""

    def trust(self, seat: Seat) -> float:
        """The chance that the seat is on the village side."""
        return round(1 - self.werewolf[seat] - self.madman[seat] - self.fox[seat], 5)

    def quarry(self, seat: Seat) -> float:
        """The chance that the village needs this seat dead: that it is a werewolf or a fox."""
        return self.werewolf[seat] + self.fox[seat]

    def among(self, camp: Camp, seats: Iterable[Seat]) -> NDArray[np.uint8]:
        """How many of these seats are in the camp, in each possible world. `chance` takes a test of this."""
        column = self._table.column(camp)
        counts: NDArray[np.uint8] = np.bitwise_count(column.distinct & mask(seats))
        return counts[column.index[self._rows]]

    def chance(self, worlds: Rows) -> float:
        return round(float(self._weights[worlds].sum()), 6)

    @cached_property
    def fox_lives(self) -> float:
        return min(1.0, sum(self.fox[seat] for seat in self._alive))

    @cached_property
    def fox_wins_without(self) -> list[float]:
        """For each seat, the chance that it is the last werewolf while a fox lives."""
        if not self.fox_lives:
            return [0.0] * len(self.fox)
        last = (self.among(Camp.WEREWOLF, self._alive) == 1) & (self.among(Camp.FOX, self._alive) > 0)
        return self._shares(Camp.WEREWOLF, self._weights * last)

    def _shares(self, camp: Camp, weights: NDArray[np.float64]) -> list[float]:
        if camp not in self._table.camps:
            return [0.0] * (self._table.size + 1)
        # Rounded, so that floating-point differences between machines do not change a game.
        shares: list[float] = self._table.column(camp).shares(self._rows, weights).round(6).tolist()
        return shares

    def _likelihood(self, ledger: Ledger, clashes: Sequence[Contradiction]) -> NDArray[np.float64]:
        alone = _by_seat(ledger, clashes, [fact for fact in self.known.facts if isinstance(fact, Night)])
        likelihood = np.ones(len(self._rows))
        for camp, weights in zip(_CAMPS, alone.T, strict=True):
            if camp in self._table.camps:
                column = self._table.column(camp)
                logs = np.log(weights) @ column.members
                if camp is Camp.WEREWOLF:
                    logs += np.einsum("ar,ar->r", np.log(_by_pair(ledger)) @ column.members, column.members)
                likelihood *= np.exp(logs)[column.index[self._rows]]
        for save in ledger.saves():
            saved_werewolf = self.among(Camp.WEREWOLF, [save.target]) & self.among(Camp.VILLAGE, [save.seat])
            likelihood[saved_werewolf > 0] *= _SAVED_WEREWOLF
        return likelihood


def _by_seat(
    ledger: Ledger, clashes: Sequence[Contradiction], nights: Sequence[Night]
) -> NDArray[np.float64]:
    """The weight of each seat's being in each of `_CAMPS`."""
    weights = np.ones((len(ledger.seats) + 1, len(_CAMPS)))
    werewolf, madman, fox = weights.T
    for claim in ledger.claims:
        if claim.role is not Role.VILLAGER:
            weights[claim.seat] = _CLAIM.get(claim.role) or _CONFESSION.get(camp_of(claim.role), _OTHER_POWER)
        if claim.role in POWERS and isinstance(ledger.deaths.get(claim.seat), Killed):
            madman[claim.seat] *= _MADMAN_KILLED
    for result in ledger.results:
        if black := _FAKE_BLACK.get(result.role):
            weights[result.seat] *= black if result.species is Species.WEREWOLF else 1 - black
    for clash in clashes:
        if clash.kind is ContradictionKind.BROKEN_WORD:
            werewolf[clash.seats[0]] *= _BROKEN_WORD
    for night in nights:
        if len(night.dead) == 1 and night.has_attack:
            weights[night.dead[0]] *= _LONE_BODY
        if night.victim and night.victim not in (*night.dead, night.cured):
            fox[night.victim] *= 1 if ledger.role_of(night.victim) is Role.SEER else _FOX_SURVIVED
    for seat in {target for _, target in exposures(ledger)}:
        fox[seat] *= _FOX_EXPOSED
    return weights


def _by_pair(ledger: Ledger) -> NDArray[np.float64]:
    """[a, b] is the weight of a and b both being werewolves."""
    weights = np.ones((len(ledger.seats) + 1,) * 2)
    for result in ledger.results:
        if usual := _FAKE_BLACK.get(result.role):
            black = result.species is Species.WEREWOLF
            ratio = _FAKE_BLACK_ON_PACK / usual if black else (1 - _FAKE_BLACK_ON_PACK) / (1 - usual)
            weights[result.seat, result.target] *= ratio
    for _, seat, target in sorted({(vote.line.day, vote.seat, vote.target) for vote in ledger.votes}):
        weights[seat, target] *= _VOTE_FOR_PACK
    for seat, target in {(opinion.seat, opinion.target) for opinion in ledger.opinions if opinion.hostile}:
        weights[seat, target] *= _ACCUSE_PACK
    np.fill_diagonal(weights, 1)
    return weights


def exposures(ledger: Ledger) -> list[tuple[Seat, Seat]]:
    """Each seat that claims to be a werewolf, with a player whom it has called a fox."""
    named = (opinion for opinion in ledger.opinions if opinion.affirmed and opinion.role.side is Winner.FOX)
    return [(o.seat, o.target) for o in named if (role := ledger.role_of(o.seat)) and role.is_werewolf]
