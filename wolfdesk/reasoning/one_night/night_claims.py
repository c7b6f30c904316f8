"""The claim that one sentence makes about its speaker's night in a one-night game."""

from dataclasses import dataclass
from typing import Final

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Instead, Role, Species, Target

ANY_CARD: Final = frozenset(Role)
CENTRE_CARDS_SEEN = 2


@dataclass(frozen=True)
class NightClaim:
    role: Role
    """Seer or thief."""
    target: Target | None
    """None for a player who is not named."""
    cards: frozenset[Role] = ANY_CARD
    """The cards that the reported card may be: several if only a species, or nothing, was named."""
    copies: int = 1
    """2 if this is the second of two identical centre cards."""

    @property
    def card(self) -> Role | None:
        return next(iter(self.cards)) if len(self.cards) == 1 else None

    def implies(self, other: "NightClaim") -> bool:
        return self._is_within(other) and self.cards <= other.cards and self.copies == other.copies

    def denies(self, other: "NightClaim") -> bool:
        """Whether this claim and `other` give the same player different cards."""
        same = self.is_same_act(other) and self.target is not Instead.CENTRE
        return same and self.cards.isdisjoint(other.cards)

    def is_same_act(self, other: "NightClaim") -> bool:
        return self._is_within(other) or other._is_within(self)

    def _is_within(self, other: "NightClaim") -> bool:
        return self.target == other.target or (other.target is None and isinstance(self.target, int))


def night_claim_in(sentence: st.Sentence, affirmed: bool, seats: range) -> NightClaim | None:
    if not affirmed:
        kept = isinstance(sentence, st.Stole) and sentence.target == sentence.role == st.ANY
        return NightClaim(Role.THIEF, Instead.KEEP) if kept else None
    match sentence:
        case st.SawInCentre(card):
            return NightClaim(Role.SEER, Instead.CENTRE, _cards(card))
        case st.Saw(target, named) | st.Stole(target, named) | st.Divined(target, named):
            role = Role.THIEF if isinstance(sentence, st.Stole) else Role.SEER
            if isinstance(target, int) and target in seats:
                return NightClaim(role, target, _cards(named))
            # "I used my power" could mean a look at the centre, so it is not a report on a player.
            vague = role is Role.SEER and named == st.ANY
            return None if vague else NightClaim(role, None, _cards(named))
    return None


def _cards(named: str) -> frozenset[Role]:
    if isinstance(named, Species):
        return frozenset(role for role in Role if role.species is named)
    return frozenset({named}) if isinstance(named, Role) else ANY_CARD
