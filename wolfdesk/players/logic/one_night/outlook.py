"""The table as it looks from a seat's public story. Reasoning aloud starts here, so it cannot leak."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.players.logic.one_night.belief import weighed
from wolfdesk.reasoning.contradictions import Contradiction, contradictions
from wolfdesk.reasoning.facts import Holds
from wolfdesk.reasoning.ledger import Ledger, Report, ledger
from wolfdesk.reasoning.one_night.facts import Fact, InCentre, Kept, Looked, Took, facts
from wolfdesk.reasoning.one_night.worlds import Odds, Worlds


class Outlook:
    def __init__(self, view: View, seat: Seat, book: Ledger | None = None) -> None:
        self.view = view.seen_by(PUBLIC)
        self.seat = seat
        self.book = book or ledger(self.view)
        self.others = [other for other in self.book.seats if other != seat]
        self.role = self.book.role_of(seat)
        self.spoken = {e.speaker: i for i, e in enumerate(self.view.events) if isinstance(e, ev.Speech)}
        """The index of each seat's latest speech."""
        self.last_spoke = self.spoken.get(seat, -1)

    def after(self, statements: Sequence[st.Sentence]) -> "Outlook":
        return Outlook(self.view, self.seat, self.book.after(self.seat, statements)) if statements else self

    @cached_property
    def clashes(self) -> tuple[Contradiction, ...]:
        return contradictions(self.book)

    @property
    def is_possible(self) -> bool:
        """Its story, by the rules and whatever the others say."""
        return bool(Worlds(self.book.village).given(*facts(self.view), *self._story()))

    @cached_property
    def odds(self) -> Odds:
        """What it would believe if its story were true."""
        told = self.believing((*facts(self.view), *self._story()))
        return told if told.weight else self.believing(tuple(facts(self.view)))

    def believing(self, known: Sequence[Fact]) -> Odds:
        return weighed(self.book, self.clashes, self.seat, known).odds()

    def _story(self) -> Iterator[Fact]:
        now, reports = self.book.now, self.book.reports_by(self.seat)
        yield Holds(now, self.seat, self.role or Role.VILLAGER)
        for report in reports:
            if report.target is Instead.KEEP:
                yield Kept(now)
            elif isinstance(report.target, int) and report.card:
                yield (Looked if report.role is Role.SEER else Took)(now, report.target, report.card)
        if centre := tuple(r.card for r in reports if r.target is Instead.CENTRE and r.card):
            yield InCentre(now, centre)

    @cached_property
    def leanings(self) -> dict[Seat, Target]:
        """What each other seat has promised or, short of that, last urged or suspected."""
        book = self.book
        said: list[tuple[Seat, Target, tuple[int, int]]] = [*book.accusations()]
        said += [(a.seat, Instead.PEACE, a.line) for a in book.appeals if a.content == st.Peace() and not a.question]
        latest = {seat: target for seat, target, _ in sorted(said, key=lambda entry: entry[2])}
        found = {seat: book.stated_vote(seat) or latest.get(seat) for seat in self.others}
        return {seat: target for seat, target in found.items() if target and target != seat}

    def backers(self, target: Target) -> list[Seat]:
        return [seat for seat, leaning in self.leanings.items() if leaning == target]

    def reports_on(self, seat: Seat) -> list[Report]:
        return [report for report in self.book.reports if report.target == seat != report.seat]

    def is_contested(self, role: Role) -> bool:
        return len(self.book.claimants(role)) > self.book.most_dealt(role)

    def has_urged(self, target: Target) -> list[Seat]:
        return [a.seat for a in self.book.appeals if a.content == pledge(target) and not a.question]


def pledge(target: Target) -> st.Sentence:
    return st.Peace() if isinstance(target, Instead) else st.Will(Action.VOTE, target)
