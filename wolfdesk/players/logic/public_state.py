"""The game as it looks from a seat's public story. Reasoning aloud starts here, so it cannot leak."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role, Seat, Species
from wolfdesk.game.view import View
from wolfdesk.players.logic.belief import Belief
from wolfdesk.reasoning.contradictions import Contradiction, contradictions
from wolfdesk.reasoning.deductions import Known, words
from wolfdesk.reasoning.facts import Fact, Holds, OwnResult, facts
from wolfdesk.reasoning.ledger import POWERS, ClaimedResult, Ledger, ledger
from wolfdesk.reasoning.worlds import Worlds


class PublicState:
    def __init__(self, view: View, seat: Seat, book: Ledger | None = None) -> None:
        # It reads no notes, and sifting them would take a twentieth of a game's time.
        self.view = (replace(view, notes=()) if view.notes else view).seen_by(PUBLIC)
        self.seat = seat
        self.book = book or ledger(self.view)
        self.others = [other for other in self.view.board.present if other != seat]
        self.day = self.book.now.day
        self.role = self.book.role_of(seat)

    def after(self, statements: Iterable[st.Sentence]) -> "PublicState":
        return (
            PublicState(self.view, self.seat, self.book.after(self.seat, statements)) if statements else self
        )

    @cached_property
    def clashes(self) -> tuple[Contradiction, ...]:
        return contradictions(self.book)

    @cached_property
    def belief(self) -> Belief:
        """What it would believe if its story were true. With no story, it speaks as a villager."""
        now, public = self.book.now, facts(self.view)
        story: tuple[Fact, ...] = (
            Holds(now, self.seat, self.role if self.role in POWERS else Role.VILLAGER),
            *(OwnResult(now, result.target, result.species) for result in self.book.results_of(self.seat)),
        )
        told = self.believing((*public, *story))
        return told if told.known.certain else self.believing(public)

    def believing(self, known: Iterable[Fact]) -> Belief:
        said = words(self.book, self.clashes, self.seat)
        return Belief(Known(Worlds(self.book.village), tuple(known), said), self.book, self.clashes)

    @cached_property
    def last_spoke(self) -> int:
        """The index of its latest speech, or -1."""
        events = self.view.events
        spoken = (
            i
            for i in reversed(range(len(events)))
            if isinstance(e := events[i], ev.Speech) and e.speaker == self.seat
        )
        return next(spoken, -1)

    @cached_property
    def accusers(self) -> dict[Seat, list[Seat]]:
        """Today's accusers of each living seat, less those who have since promised their vote elsewhere."""
        pledges = {seat: self.book.stated_vote(seat) for seat in self.book.alive}
        found: dict[Seat, list[Seat]] = {seat: [] for seat in self.book.alive}
        for accuser, accused, line in sorted(self.book.accusations(), key=lambda said: said[2]):
            stands = line.day == self.day and pledges.get(accuser) in (None, accused)
            if stands and accused in found and accuser not in (accused, *found[accused]):
                found[accused].append(accuser)
        return found

    @property
    def executions_left(self) -> int:
        return (len(self.book.alive) - 1) // 2

    @cached_property
    def last_chance(self) -> bool:
        """Executing a human today is more likely than not to lose the game."""
        return sum(self.belief.werewolf[seat] for seat in self.book.alive) > self.executions_left - 0.5

    def results_on(self, seat: Seat, species: Species, role: Role = Role.SEER) -> list[ClaimedResult]:
        return [r for r in self.book.results if r.target == seat and r.species is species and r.role is role]

    @property
    def confessed(self) -> list[Seat]:
        """The living who stand as a werewolf or a madman."""
        return [seat for seat in self.book.alive if self.book.role_of(seat) in (Role.WEREWOLF, Role.MADMAN)]

    @property
    def greys(self) -> list[Seat]:
        """The others who claim no power, and on whom no result stands that could be true."""
        read = {result.target for result in self.book.results if self.belief.trust(result.seat) > 0}
        return [seat for seat in self.others if seat not in read and self.book.role_of(seat) not in POWERS]

    def rivals(self, role: Role) -> list[Seat]:
        return [seat for seat in self.book.claimants(role) if seat != self.seat]

    def is_contested(self, role: Role) -> bool:
        return len(self.book.claimants(role)) > self.book.village.count(role)

    def victim(self) -> Seat | None:
        """Last night's."""
        deaths = self.book.deaths.values()
        return next((d.seat for d in deaths if isinstance(d, ev.Killed) and d.day == self.day - 1), None)
