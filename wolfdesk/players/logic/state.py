"""What a seat knows at one request, split into public and private. Each rule family adds its own beliefs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, Self, TypeVar

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.players.logic.voice import Voice
from wolfdesk.players.plan import is_on_open_floor
from wolfdesk.reasoning.contradictions import Contradiction, contradictions
from wolfdesk.reasoning.ledger import Appeal, Ledger, Line


class PublicState:
    """The public record and a seat's own claims. Spoken reasons use only this, so they leak no secret."""

    def __init__(self, view: View, seat: Seat, ledger: Ledger | None = None) -> None:
        # The bot reads no notes, and filtering them would take a twentieth of a game's time.
        self.view = (replace(view, notes=()) if view.notes else view).seen_by(ev.PUBLIC)
        self.seat = seat
        self.ledger = ledger or Ledger(self.view)
        self.role = self.ledger.role_of(seat)
        """The role that the seat claims, if any."""
        self.spoken = {e.speaker: i for i, e in enumerate(self.view.events) if isinstance(e, ev.Speech)}
        """The index of each seat's latest speech."""

    def after(self, statements: Sequence[st.Sentence]) -> Self:
        """The state as it would be if the seat said these next."""
        if not statements:
            return self
        return type(self)(self.view, self.seat, self.ledger.after(self.seat, statements))

    def is_recent(self, line: Line) -> bool:
        """Whether the line came after the seat's latest speech."""
        return line.event > self.spoken.get(self.seat, -1)

    @property
    def recent_appeals(self) -> list[Appeal]:
        return [appeal for appeal in self.ledger.appeals if self.is_recent(appeal.line)]

    @cached_property
    def accusations(self) -> list[tuple[Seat, Seat, Line]]:
        """The accuser, accused and line of each accusation, in the order spoken."""
        return sorted(self.ledger.accusations(), key=lambda said: said[2])

    @property
    def recent_accusations(self) -> list[tuple[Seat, Line]]:
        """The accuser and line of each accusation of this seat since it last spoke."""
        against = ((by, line) for by, accused, line in self.accusations if accused == self.seat != by)
        return [(by, line) for by, line in against if self.is_recent(line)]

    @cached_property
    def clashes(self) -> tuple[Contradiction, ...]:
        return contradictions(self.ledger)

    def lies_of(self, seat: Seat) -> list[Contradiction]:
        return [clash for clash in self.clashes if clash.liar == seat]

    def rivals(self, role: Role) -> list[Seat]:
        """The other seats that claim the role."""
        return [seat for seat in self.ledger.claimants(role) if seat != self.seat]

    def is_contested(self, role: Role) -> bool:
        return len(self.ledger.claimants(role)) > self.ledger.most_dealt(role)

    def claiming(self, role: Role) -> tuple[st.Sentence, ...]:
        """The statements that claim a role, after retracting any claim that stands."""
        claim = st.ComingOut(self.seat, role)
        return (st.Retract(self.role), claim) if self.role else (claim,)


Public = TypeVar("Public", bound=PublicState)


class PrivateState(Generic[Public]):
    """What a seat privately knows and wants. It makes the decisions, and supplies no reasons said aloud."""

    def __init__(self, seed: int, view: View, request: Request, public: type[Public]) -> None:
        self.view = view.seen_by(request.seat)
        self.request = request
        self.seat = request.seat
        self.role = self.view.board.roles[self.seat]
        """The role that the seat was dealt."""
        self.public = public(self.view, self.seat)
        self.ledger = self.public.ledger
        self.chance = draw(seed, *request.purpose)
        self.on_open_floor = is_on_open_floor(self.view, request)

    @cached_property
    def must_decide(self) -> bool:
        """Whether the seat may have no later speech before it votes."""
        request, rounds = self.request, self.ledger.village.rounds
        if request.phase is not ev.Phase.TALK or not self.on_open_floor:
            return request.phase is not ev.Phase.TALK or request.round >= rounds
        has_heard_enough = rounds == 1 or len(self._speeches_today) >= len(self.ledger.alive)
        return (request.round >= rounds and has_heard_enough) or self.is_closing

    @property
    def is_closing(self) -> bool:
        """Whether somebody has called for the vote."""
        return any(st.VoteNow() in speech.statements for speech in self._speeches_today)

    @cached_property
    def _speeches_today(self) -> list[ev.Speech]:
        return [e for e in self.public.view.events if isinstance(e, ev.Speech) and e.day == self.request.day]

    @property
    def may_pass(self) -> bool:
        """Whether silence will do if the seat has nothing new: its vote is known, or there is no vote."""
        settled = self.ledger.stated_vote(self.seat) if self.request.day else self.request.round > 1
        return self.on_open_floor and bool(settled)

    @cached_property
    def voice(self) -> Voice:
        return Voice(self.view, self.request, self.chance)
