"""A game with every role known, and what each seat could have believed at any point in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.holder import Bot
from wolfdesk.game.roles import Instead, Role, Seat, Target, Winner
from wolfdesk.game.view import View
from wolfdesk.library.outcome import final_cards
from wolfdesk.library.safe_text import one_line
from wolfdesk.lobby.setup import BOTS
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.reasoning.facts import facts
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.one_night.facts import facts as one_night_facts


@dataclass(frozen=True)
class PlacedBallot:
    """A ballot and its place in the record. Each number is an index into the events."""

    ballot: Ballot
    votes: Mapping[int, ev.Vote | ev.PeaceVote]
    executions: Mapping[int, ev.Executed]
    candidates: tuple[Seat, ...]

    @property
    def start(self) -> int:
        return min(self.votes)

    @property
    def end(self) -> int:
        return max((*self.votes, *self.executions))

    def voters_for(self, seat: Seat) -> list[Seat]:
        return [vote.voter for vote in self.ballot.votes if vote.target == seat]


@dataclass(frozen=True)
class Chances:
    """One seat's probabilities. In a one-night game, `Instead.PEACE` has that of there being no werewolf."""

    werewolf: Mapping[Target, float]
    quarry: Mapping[Target, float]
    """Of being a werewolf or a fox, either of which the village must kill."""


class Hindsight:
    def __init__(self, record: View) -> None:
        """Raises if a person is still playing the game, or if the record lacks a role."""
        if person := record.confined_to:
            raise WolfdeskError("review.still_playing", name=one_line(record.header.name(person)))
        self.record = record
        self.roles: Mapping[Seat, Role] = record.board.roles
        self.cards = final_cards(record) if record.header.village.one_night else self.roles
        """The roles that decide the sides. They differ from `roles` only after a one-night thief's swap."""
        self.werewolves = [seat for seat, card in self.cards.items() if card.is_werewolf]
        lacks_werewolves = not (self.werewolves or record.header.village.one_night)
        if len(self.cards) < len(record.header.seats) or lacks_werewolves:
            raise WolfdeskError("review.roles_unknown")
        self.ledger = Ledger(record)
        self._bare = replace(record, notes=())
        self._ledgers: dict[int, Ledger] = {}

    @property
    def is_from_a_contest(self) -> bool:
        """Whether the record is another program's log, whose claims were read from prose."""
        holders = self.record.holders.values()
        is_ours = any(not isinstance(holder, Bot) or holder.name in BOTS for holder in holders)
        return self.record.header.seed is None and not is_ours

    def is_villager(self, seat: Seat) -> bool:
        """Whether the seat is on the village side, in any role."""
        return self.cards[seat].side is Winner.VILLAGE

    def is_quarry(self, target: Target) -> bool:
        """Whether voting for the target serves the village."""
        if isinstance(target, Instead):
            return not self.werewolves
        return self.cards[target].is_werewolf or self.cards[target].side is Winner.FOX

    def after(self, count: int) -> View:
        """The record after `count` events, without its notes."""
        return self._bare.after(count)

    def has_secrets_of(self, seat: Seat) -> bool:
        return self.record.viewer in (ev.ALL, seat)

    def seen_by(self, seat: Seat, count: int) -> View:
        """The seat's view after `count` events. If the record lacks its secrets, it knows only its role."""
        if self.has_secrets_of(seat):
            return self.after(count).seen_by(seat)
        dealt: list[ev.Event] = [ev.RoleDealt(0, seat, self.roles[seat])]
        dealt += [ev.PackMet(0, tuple(self.werewolves))] * self.roles[seat].is_werewolf
        public = self.after(count).seen_by(ev.PUBLIC)
        return replace(public, events=(*dealt, *public.events), viewer=seat)

    def chances(self, seat: Seat, count: int) -> Chances:
        """What the `logic` bot would believe in this seat after `count` events."""
        view, seats = self.seen_by(seat, count), self.record.header.seats
        if count not in self._ledgers:
            self._ledgers[count] = Ledger(self.after(count).seen_by(ev.PUBLIC))
        ledger = self._ledgers[count]
        if view.header.village.one_night:
            odds = OneNightPublicState(view, seat, ledger).believing(one_night_facts(view))
            held: dict[Target, float] = {each: odds.final[each][Role.WEREWOLF] for each in seats}
            held[Instead.PEACE] = odds.no_werewolf
            return Chances(held, held)
        belief = MultiDayPublicState(view, seat, ledger).believing(facts(view))
        return Chances({s: belief.werewolf[s] for s in seats}, {s: belief.quarry(s) for s in seats})

    @cached_property
    def ballots(self) -> tuple[PlacedBallot, ...]:
        return tuple(self._ballots())

    def _ballots(self) -> Iterator[PlacedBallot]:
        events = list(enumerate(self.record.events))
        votes = ((index, event) for index, event in events if isinstance(event, ev.Vote | ev.PeaceVote))
        for ballot in self.record.board.ballots:
            cast = dict(next(votes) for _ in (*ballot.votes, *ballot.peace))
            after = takewhile(lambda each: not isinstance(each[1], ev.PhaseBegan), events[max(cast) :])
            executions = {index: event for index, event in after if isinstance(event, ev.Executed)}
            ties = [event.seats for _, event in events[: min(cast)] if isinstance(event, ev.Tied)]
            candidates = self.after(min(cast)).board.present
            # An AIWolf server's second ballot is open to everyone, and not only to those who tied.
            if ballot.runoff and ties and all(vote.target in ties[-1] for vote in ballot.votes):
                candidates = ties[-1]
            yield PlacedBallot(ballot, cast, executions, candidates)
