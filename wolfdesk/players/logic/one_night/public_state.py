"""A one-night game as it looks from the public record and the seat's own claims."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Instead, Role, Seat, Target
from wolfdesk.players.logic.one_night.belief import weighed
from wolfdesk.players.logic.state import PublicState
from wolfdesk.reasoning.facts import Holds
from wolfdesk.reasoning.ledger import Appeal, Line, NightReport
from wolfdesk.reasoning.one_night.facts import Fact, InCentre, Kept, Looked, Took, facts
from wolfdesk.reasoning.one_night.worlds import Odds, OneNightWorlds


class OneNightPublicState(PublicState):
    @cached_property
    def others(self) -> list[Seat]:
        return [seat for seat in self.ledger.seats if seat != self.seat]

    def is_possible(self, trusting: bool = False) -> bool:
        """Whether the seat's story fits the rules and, if `trusting`, a truthful village side."""
        reports = [report for report in self.ledger.reports if trusting and report.seat != self.seat]
        claims = [claim for claim in self.ledger.claims if trusting and claim.seat != self.seat]
        worlds = OneNightWorlds(self.ledger.village, reports)
        return bool(worlds.given(*facts(self.view), *self._story(), *claims, *reports))

    @cached_property
    def odds(self) -> Odds:
        """The odds that the seat would give if its story were true."""
        told = self.believing((*facts(self.view), *self._story()))
        return told if told.weight else self.believing(facts(self.view))

    def believing(self, known: Iterable[Fact]) -> Odds:
        return weighed(self.ledger, self.clashes, self.seat, known).odds()

    def _story(self) -> Iterator[Fact]:
        now, reports = self.ledger.now, self.ledger.reports_by(self.seat)
        yield Holds(now, self.seat, self.role or Role.VILLAGER)
        for report in reports:
            if report.target is Instead.KEEP:
                yield Kept(now)
            elif isinstance(report.target, int) and report.card:
                yield (Looked if report.role is Role.SEER else Took)(now, report.target, report.card)
        if centre := tuple(r.card for r in reports if r.target is Instead.CENTRE and r.card):
            yield InCentre(now, centre)

    def leaning_of(self, seat: Seat) -> Target | None:
        """The vote that a seat has promised or, failing that, the target it last urged or suspected."""
        said: list[tuple[Line, Target]] = [(line, of) for by, of, line in self.accusations if by == seat]
        said += [(call.line, Instead.PEACE) for call in self.calls_for_peace if call.seat == seat]
        latest = max(said, key=lambda entry: entry[0])[1] if said else None
        return self.ledger.stated_vote(seat) or latest

    @cached_property
    def leanings(self) -> dict[Seat, Target]:
        found = {seat: self.leaning_of(seat) for seat in self.others}
        return {seat: target for seat, target in found.items() if target and target != seat}

    @cached_property
    def calls_for_peace(self) -> list[Appeal]:
        return [a for a in self.ledger.appeals if isinstance(a.content, st.Peace) and not a.question]

    def backers(self, target: Target) -> list[Seat]:
        return [seat for seat, leaning in self.leanings.items() if leaning == target]

    def reports_on(self, seat: Seat) -> list[NightReport]:
        return [report for report in self.ledger.reports if report.target == seat != report.seat]
