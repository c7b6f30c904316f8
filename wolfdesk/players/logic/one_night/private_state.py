"""What a seat privately knows and wants at one request. It decides; it supplies no reasons aloud."""

from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.players.logic.one_night.belief import has_turned
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.reasoning.one_night.facts import facts
from wolfdesk.reasoning.one_night.worlds import Odds
from wolfdesk.reasoning.truth import true_reports


class OneNightPrivateState:
    def __init__(self, seed: int, view: View, request: Request) -> None:
        self.view = view = view.seen_by(request.seat)
        self.request = request
        self.seat = request.seat
        self.dealt = view.board.roles[self.seat]
        self.card = view.board.cards[self.seat]
        """The last that it saw as its own."""
        self.chance = draw(seed, *request.purpose)
        self.public = OneNightPublicState(view, self.seat)
        self.book = self.public.book
        style = draw(seed, "style", self.seat)
        self.conformity = style.uniform(0.12, 0.22)
        """What one trusted vote adds to a choice, on the scale of a probability."""
        self.theatrical = style.random() < (0.6 if self.card is Role.TANNER else 0.35)
        """It will change its story in order to look like a tanner, or like a werewolf."""
        self._credulity = style.uniform(0.45, 0.6)
        self.whims: dict[Seat, float] = {seat: style.random() for seat in self.book.seats}
        """From 0 to 1, and the same all game, so that each speech breaks a tie alike."""

    @cached_property
    def odds(self) -> Odds:
        return self.public.believing(tuple(facts(self.view)))

    @cached_property
    def feels_robbed(self) -> bool:
        """It believes a thief who says so, and that it now holds the thief's card."""
        if self.dealt is Role.THIEF or not self.book.thefts_from(self.seat):
            return False
        robbed = self.odds.final[self.seat][Role.THIEF]
        return robbed > self._credulity or (robbed > 0 and has_turned(self.book, self.seat))

    @property
    def side(self) -> Winner:
        return Winner.VILLAGE if self.feels_robbed else self.card.side

    @property
    def night(self) -> list[st.Sentence]:
        """Its true reports."""
        return true_reports(self.view)

    @property
    def must_decide(self) -> bool:
        """It will not speak again before it votes."""
        return self.request.phase is not ev.Phase.TALK or self.request.round >= self.book.village.rounds
