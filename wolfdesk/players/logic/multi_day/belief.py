"""How likely each seat is to be a werewolf: the possible worlds, weighed by what was said and done.

Each weight is a likelihood ratio: how much likelier an act is from one camp than from another. Only acts are
weighed, so staying silent, or not contesting a claim, is no evidence.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wolfdesk.game.events import Killed
from wolfdesk.game.roles import Role, Seat, Species
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind
from wolfdesk.reasoning.deductions import Known
from wolfdesk.reasoning.ledger import POWERS, Ledger
from wolfdesk.reasoning.worlds import Rows

# How likely each claim is from (a werewolf, a madman), relative to a village-side holder of the role.
_CLAIM = {
    Role.SEER: (0.08, 0.3),
    Role.MEDIUM: (0.05, 0.1),
    Role.BODYGUARD: (0.2, 0.1),
    Role.WEREWOLF: (1.0, 0.3),
    Role.MADMAN: (0.3, 1.0),
}
_FAKE_BLACK = {Role.SEER: 0.3, Role.MEDIUM: 0.5}
_FAKE_BLACK_ON_PACK = 0.05
_VOTE_FOR_PACK = 0.45
_ACCUSE_PACK = 0.7
_BROKEN_WORD = 1.5
_MADMAN_KILLED = 0.4
# Not 0, since the report may be of another night, or the save another bodyguard's.
_SAVED_WEREWOLF = 0.05


class Belief:
    """Each seat's chance of being a werewolf or a madman, over the honest worlds."""

    def __init__(self, known: Known, ledger: Ledger, clashes: Sequence[Contradiction]) -> None:
        self.known = known
        sides = known.blank.sides
        ways = (known.honest or known.blank).ways()
        self._rows = np.flatnonzero(ways)
        werewolf, madman = sides.is_werewolf[:, self._rows], sides.is_madman[:, self._rows]
        weights = ways[self._rows] * _likelihood(werewolf, madman, ledger, clashes)
        self._weights = weights / weights.sum()
        # Rounded, so that floating-point differences between machines do not change a game.
        self.werewolf: list[float] = (werewolf @ self._weights).round(6).tolist()
        """Indexed by seat, as is `madman`."""
        self.madman: list[float] = (madman @ self._weights).round(6).tolist()

    def trust(self, seat: Seat) -> float:
        """The chance that the seat is on the village side."""
        return round(1 - self.werewolf[seat] - self.madman[seat], 5)

    def chance(self, rows: Rows) -> float:
        return round(float(self._weights[rows[self._rows]].sum()), 6)


def _likelihood(
    werewolf: Rows, madman: Rows, ledger: Ledger, clashes: Sequence[Contradiction]
) -> NDArray[np.float64]:
    seats = len(werewolf)
    as_werewolf, as_madman = np.ones(seats), np.ones(seats)
    # [a, b] is the weight of a and b both being werewolves.
    as_pack = np.ones((seats, seats))
    for claim in ledger.claims:
        as_werewolf[claim.seat], as_madman[claim.seat] = _CLAIM.get(claim.role, (1, 1))
        if claim.role in POWERS and isinstance(ledger.deaths.get(claim.seat), Killed):
            as_madman[claim.seat] *= _MADMAN_KILLED
    for result in ledger.results:
        black = result.species is Species.WEREWOLF
        usual, on_pack = (p if black else 1 - p for p in (_FAKE_BLACK[result.role], _FAKE_BLACK_ON_PACK))
        as_werewolf[result.seat] *= usual
        as_madman[result.seat] *= usual
        as_pack[result.seat, result.target] *= on_pack / usual
    for clash in clashes:
        if clash.kind is ContradictionKind.BROKEN_WORD:
            as_werewolf[clash.seats[0]] *= _BROKEN_WORD
    for _, seat, target in sorted({(vote.line.day, vote.seat, vote.target) for vote in ledger.votes}):
        as_pack[seat, target] *= _VOTE_FOR_PACK
    for seat, target in {(opinion.seat, opinion.target) for opinion in ledger.opinions if opinion.hostile}:
        as_pack[seat, target] *= _ACCUSE_PACK
    np.fill_diagonal(as_pack, as_werewolf)
    pairs = np.einsum("ar,ar->r", np.log(as_pack) @ werewolf, werewolf)
    likelihood: NDArray[np.float64] = np.exp(pairs + np.log(as_madman) @ madman)
    for save in ledger.saves():
        likelihood[werewolf[save.target] & ~(werewolf | madman)[save.seat]] *= _SAVED_WEREWOLF
    return likelihood
