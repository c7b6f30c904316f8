"""A contradiction, and the kinds that there are."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.game.roles import Seat
from wolfdesk.reasoning.ledger import CastPeace, CastVote, Claim, ClaimedResult, Intention, Line, NightReport

Entry: TypeAlias = Claim | ClaimedResult | NightReport | Intention | CastVote | CastPeace


class ContradictionKind(StrEnum):
    """The kinds, gravest first. From `RIVALS` on, none shows that any one seat has lied."""

    BLACK_VICTIM = "black_victim"
    """A black result on someone killed at night."""
    REVEALED_OTHERWISE = "revealed_otherwise"
    TOO_EARLY = "too_early"
    BLACK_ORACLE = "black_oracle"
    """A black result on day 1, where the first night only names a human."""
    IMPOSSIBLE_TARGET = "impossible_target"
    TOO_MANY_RESULTS = "too_many_results"
    TOO_MANY_WEREWOLVES = "too_many_werewolves"
    ABSENT_ROLE = "absent_role"
    MISSING_CARD = "missing_card"
    """A one-night story that needs a card where none is left for it."""
    SECOND_ACT = "second_act"
    """Two looks, or two swaps."""
    THIRD_CARD = "third_card"
    CHANGED_REPORT = "changed_report"
    CHANGED_RESULT = "changed_result"
    CHANGED_ROLE = "changed_role"
    RIVALS = "rivals"
    SEER_AGAINST_MEDIUM = "seer_against_medium"
    DISPUTED = "disputed"
    """A report against its target's own claim."""
    REPORTS_DIFFER = "reports_differ"
    OVERDRAWN = "overdrawn"
    """Between them, several stories place more of a card than the box has."""
    BROKEN_WORD = "broken_word"
    COVER = "cover"
    """A power role that first posed as a villager."""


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
        """The one seat that this shows to have said something false, if it shows that."""
        return None if self.kind in _NO_PROOF else self.entries[-1].seat
