"""A multi-day game as it looks from the public record and the seat's own claims."""

from collections.abc import Iterable
from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat, Species
from wolfdesk.players.logic.multi_day.belief import Belief
from wolfdesk.players.logic.state import PublicState
from wolfdesk.reasoning.deductions import Known
from wolfdesk.reasoning.facts import Fact, Holds, OwnResult, facts
from wolfdesk.reasoning.knowledge import words
from wolfdesk.reasoning.ledger import POWERS, ClaimedResult
from wolfdesk.reasoning.worlds import Worlds


class MultiDayPublicState(PublicState):
    @cached_property
    def others(self) -> list[Seat]:
        """The other living seats, less any that dropped out."""
        return [seat for seat in self.view.board.present if seat != self.seat]

    @property
    def day(self) -> int:
        return self.ledger.now.day

    @cached_property
    def belief(self) -> Belief:
        """The belief that the seat would hold if its claims were true. With no claim, a villager's belief."""
        now, public = self.ledger.now, facts(self.view)
        story: tuple[Fact, ...] = (
            Holds(now, self.seat, self.role if self.role in POWERS else Role.VILLAGER),
            *(OwnResult(now, result.target, result.species) for result in self.ledger.results_of(self.seat)),
        )
        told = self.believing((*public, *story))
        return told if told.known.certain else self.believing(public)

    def believing(self, known: Iterable[Fact]) -> Belief:
        said = words(self.ledger, self.ledger.results, self.clashes, self.seat)
        return Belief(Known(Worlds(self.ledger.village), tuple(known), said), self.ledger, self.clashes)

    @cached_property
    def accusers(self) -> dict[Seat, list[Seat]]:
        """Today's accusers of each living seat, less those who have since promised their vote elsewhere."""
        pledges = {seat: self.ledger.stated_vote(seat) for seat in self.ledger.alive}
        found: dict[Seat, list[Seat]] = {seat: [] for seat in self.ledger.alive}
        for accuser, accused, line in self.accusations:
            stands = line.day == self.day and pledges.get(accuser) in (None, accused)
            if stands and accused in found and accuser not in (accused, *found[accused]):
                found[accused].append(accuser)
        return found

    @property
    def executions_left(self) -> int:
        return (len(self.ledger.alive) - 1) // 2

    @cached_property
    def last_chance(self) -> bool:
        """Whether executing a human today is more likely than not to lose the game."""
        return sum(self.belief.werewolf[seat] for seat in self.ledger.alive) > self.executions_left - 0.5

    def results_on(self, seat: Seat, species: Species, role: Role = Role.SEER) -> list[ClaimedResult]:
        return [
            r for r in self.ledger.results if r.target == seat and r.species is species and r.role is role
        ]

    @property
    def confessed(self) -> list[Seat]:
        """The living seats that claim to be a werewolf or a madman."""
        return [
            seat for seat in self.ledger.alive if self.ledger.role_of(seat) in (Role.WEREWOLF, Role.MADMAN)
        ]

    @property
    def greys(self) -> list[Seat]:
        """The other seats that claim no power role and have no credible result on them."""
        read = {result.target for result in self.ledger.results if self.belief.trust(result.seat) > 0}
        return [seat for seat in self.others if seat not in read and self.ledger.role_of(seat) not in POWERS]

    def victim(self) -> Seat | None:
        """The seat killed last night, if any."""
        deaths = self.ledger.deaths.values()
        return next((d.seat for d in deaths if isinstance(d, ev.Killed) and d.day == self.day - 1), None)
