"""A seat's private knowledge, belief and play style in a one-night game."""

from functools import cached_property

from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.players.logic.one_night.belief import has_turned
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.players.logic.state import PrivateState
from wolfdesk.reasoning.one_night.facts import facts
from wolfdesk.reasoning.one_night.worlds import Odds


class OneNightPrivateState(PrivateState[OneNightPublicState]):
    def __init__(self, seed: int, view: View, request: Request) -> None:
        super().__init__(seed, view, request, OneNightPublicState)
        self.card = self.view.board.cards[self.seat]
        """The card that the seat last saw as its own."""
        style = draw(seed, "style", self.seat)
        self.conformity = style.uniform(0.12, 0.22)
        """The weight that one trusted vote adds to a choice, on the scale of a probability."""
        self.theatrical = style.random() < (0.6 if self.card is Role.TANNER else 0.35)
        """Whether the seat will change its story in order to look like a tanner or a werewolf."""
        self._credulity = style.uniform(0.45, 0.6)
        self.whims: dict[Seat, float] = {seat: style.random() for seat in self.ledger.seats}
        """A tie-breaker from 0 to 1 for each seat, fixed for the game so that speeches agree."""

    @cached_property
    def odds(self) -> Odds:
        return self.public.believing(facts(self.view))

    def werewolf_chance(self, seat: Seat) -> float:
        return self.odds.final[seat][Role.WEREWOLF]

    @cached_property
    def feels_robbed(self) -> bool:
        """Whether the seat believes a thief who reports robbing it, and so plays for the village."""
        if self.role is Role.THIEF or not self.ledger.thefts_from(self.seat):
            return False
        robbed = self.odds.final[self.seat][Role.THIEF]
        return robbed > self._credulity or (robbed > 0 and has_turned(self.ledger, self.seat))

    @property
    def side(self) -> Winner:
        return Winner.VILLAGE if self.feels_robbed else self.card.side
