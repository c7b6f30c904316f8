"""A contradiction, and the kinds that there are."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.game.roles import Seat
from wolfdesk.reasoning.ledger import CastPeace, CastVote, Claim, ClaimedResult, Intention, Line, NightReport

Entry: TypeAlias = Claim | ClaimedResult | NightReport | Intention | CastVote | CastPeace


class ContradictionKind(StrEnum):
    """The kinds, most serious first. `RIVALS` and later kinds do not prove that a particular seat lied."""

    BLACK_VICTIM = "black_victim"
    """A werewolf ("black") result on a player who was killed at night, where only humans can be."""
    REVEALED_OTHERWISE = "revealed_otherwise"
    NO_REVENGE = "no_revenge"
    """A claimed cat or hunter was executed or attacked, and its death set nothing off."""
    TOO_EARLY = "too_early"
    BLACK_ORACLE = "black_oracle"
    """A werewolf result on day 1, in a village where the seer's first result is always a human."""
    IMPOSSIBLE_TARGET = "impossible_target"
    TOO_MANY_RESULTS = "too_many_results"
    TOO_MANY_WEREWOLVES = "too_many_werewolves"
    ABSENT_ROLE = "absent_role"
    MISSING_CARD = "missing_card"
    """A one-night report names a card of which no copy can be in that place."""
    SECOND_ACT = "second_act"
    """A seat reports two different night actions: two looks, or two swaps."""
    THIRD_CARD = "third_card"
    CHANGED_REPORT = "changed_report"
    CHANGED_RESULT = "changed_result"
    CHANGED_ROLE = "changed_role"
    RIVALS = "rivals"
    SEER_AGAINST_MEDIUM = "seer_against_medium"
    DISPUTED = "disputed"
    """A report contradicts the role that its target claims."""
    REPORTS_DIFFER = "reports_differ"
    OVERDRAWN = "overdrawn"
    """The claims and reports together need more copies of a card than the village has."""
    BROKEN_WORD = "broken_word"  # A vote that differs from the one that the seat announced.
    COVER = "cover"
    """A seat claimed to be a villager, and later claimed another role on the village side."""


_NO_PROOF = list(ContradictionKind)[list(ContradictionKind).index(ContradictionKind.RIVALS) :]


@dataclass(frozen=True)
class Contradiction:
    kind: ContradictionKind
    entries: tuple[Entry, ...]
    """The entries that clash, in order, except that a seer's result comes before a medium's."""

    @property
    def line(self) -> Line:
        return self.entries[-1].line

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(entry.line for entry in self.entries)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(dict.fromkeys(entry.seat for entry in self.entries))

    @property
    def liar(self) -> Seat | None:
        """The seat that this contradiction proves to have said something false, or None."""
        return None if self.kind in _NO_PROOF else self.entries[-1].seat
