"""A multi-day game as it looks from the public record and the seat's own claims."""

from collections.abc import Sequence
from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Species, Winner
from wolfdesk.players.logic.multi_day.belief import Belief
from wolfdesk.players.logic.state import PublicState
from wolfdesk.reasoning.deductions import Known
from wolfdesk.reasoning.facts import Fact, Holds, OwnResult, facts
from wolfdesk.reasoning.knowledge import words
from wolfdesk.reasoning.ledger import Appeal, ClaimedResult
from wolfdesk.reasoning.worlds import Worlds

_MOST_ROWS = 70_000
"""Fewer than a hint has, since the bot weighs the worlds at every turn."""
_FIT_TO_LEAD = 0.8


class MultiDayPublicState(PublicState):
    @cached_property
    def others(self) -> list[Seat]:
        """The other living seats, less any that dropped out."""
        return [seat for seat in self.view.board.present if seat != self.seat]

    @property
    def day(self) -> int:
        return self.ledger.now.day

    @property
    def divines(self) -> bool:
        """Whether the seat claims a role that divines."""
        return self.role is not None and self.role.power is Power.DIVINE

    @property
    def guards(self) -> bool:
        return self.role is not None and self.role.power is Power.GUARD

    @property
    def own_rivals(self) -> list[Seat]:
        """The other claimants of the power role that the seat claims."""
        return self.rivals(self.role) if self.role and self.role in POWERS else []

    @cached_property
    def belief(self) -> Belief:
        """The belief that the seat would hold if its claims were true. With no claim, a villager's belief."""
        now, public = self.ledger.now, self._facts
        story: tuple[Fact, ...] = (
            Holds(now, self.seat, self.role if self.role in POWERS else Role.VILLAGER),
            *(
                Holds(now, result.target, result.claimed)
                if result.role is Role.MASON
                else OwnResult(now, result.target, result.species, result.outlived)
                for result in self.ledger.results_of(self.seat)
            ),
        )
        told = self.believing((*public, *story))
        return told if told.known.certain else self.believing(public)

    @cached_property
    def _facts(self) -> tuple[Fact, ...]:
        return facts(self.view)

    def believing(self, known: Sequence[Fact]) -> Belief:
        said = words(self.ledger, self.ledger.results, self.clashes, self.seat)
        blank = Worlds(self.ledger.village, known, settled=self._facts, most_rows=_MOST_ROWS)
        return Belief(Known(blank, known, said), self.ledger, self.clashes)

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
        """The living seats that claim a role against the village."""
        claims = (claim for claim in self.ledger.claims if claim.role.side is not Winner.VILLAGE)
        return sorted(claim.seat for claim in claims if claim.seat in self.ledger.alive)

    def is_contested(self, role: Role) -> bool:
        """Whether too many claim the role, leaving out any whose death has disproved the claim."""
        claimants = self.ledger.claimants(role)
        unmasked = self.ledger.unavenged.intersection(claimants) if role.definition.revenge else ()
        return len(claimants) - len(unmasked) > self.ledger.most_dealt(role)

    @property
    def open_werewolves(self) -> list[Seat]:
        return [claim.seat for claim in self.ledger.claims if claim.role.is_werewolf]

    @cached_property
    def leader(self) -> Seat | None:
        """The last trusted player who offered to lead, or else the first mason whom nobody contests."""
        offered = (seat for seat in reversed(self.ledger.leaders) if self.belief.trust(seat) > _FIT_TO_LEAD)
        claims = (c for c in self.ledger.claims if c.role.knows_own_kind and not self.is_contested(c.role))
        seats = (*offered, *(claim.seat for claim in claims))
        return next((seat for seat in seats if seat in self.ledger.alive), None)

    @cached_property
    def plans(self) -> list[Appeal]:
        """Today's requests about the vote, to everyone or to this seat."""
        today = (a for a in self.ledger.appeals if a.line.day == self.day and not a.question)
        return [a for a in today if a.asked in (st.ANY, self.seat) and _is_a_plan(a.content)]

    @cached_property
    def calls(self) -> dict[Seat, Seat]:
        """Each caller's standing call for votes, oldest first. A later promise elsewhere withdraws it."""
        calls: dict[Seat, Seat] = {}
        for plan in self.plans:
            if isinstance(plan.content, st.Will | st.Roller) and isinstance(plan.content.target, int):
                calls.pop(plan.seat, None)
                later = (s for s in self.ledger.intentions if s.seat == plan.seat and s.line > plan.line)
                if all(s.target == plan.content.target for s in later if s.action is Action.VOTE):
                    calls[plan.seat] = plan.content.target
        return calls

    @cached_property
    def greys(self) -> list[Seat]:
        """The other seats that claim no power role and have no credible result on them."""
        read = {result.target for result in self.ledger.results if self.belief.trust(result.seat) > 0}
        return [seat for seat in self.others if seat not in read and self.ledger.role_of(seat) not in POWERS]

    def died_in(self, night: int) -> list[Seat]:
        return [d.seat for d in self.ledger.deaths.values() if isinstance(d, ev.Killed) and d.day == night]

    def was_attacked(self, seat: Seat) -> bool:
        """Whether the seat was a night's only death, and so very probably the werewolves' victim."""
        death = self.ledger.deaths.get(seat)
        first = self.ledger.village.first_attack_night
        return isinstance(death, ev.Killed) and death.day >= first and self.died_in(death.day) == [seat]

    def victim(self) -> Seat | None:
        """The seat that the attack killed last night, if that is clear."""
        return next(filter(self.was_attacked, self.died_in(self.day - 1)), None)


def _is_a_plan(wish: st.Sentence) -> bool:
    match wish.content if isinstance(wish, st.Not) else wish:
        case st.Will(Action.VOTE) | st.Roller() | st.FreeVote():
            return True
    return False
