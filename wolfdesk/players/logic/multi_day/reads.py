"""Where a seat stands on each player. Every answer draws on this, so that they agree with each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat
from wolfdesk.players.logic.multi_day import evidence
from wolfdesk.players.logic.multi_day.conversation import verdict_on
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.deal_table import Camp, Rows

DOUBTED, TRUSTED = 0.4, 0.7
_WORTH_NAMING = 0.15


@dataclass(frozen=True)
class Reads:
    """It holds nothing private but the vote that the seat has in mind, so a liar's reads fit its story."""

    public: MultiDayPublicState
    vote: Seat | None
    whims: dict[Seat, float]

    @cached_property
    def ranking(self) -> list[Seat]:
        """The other living players, the most suspect first."""
        return self.ranked(self.public.others)

    def ranked(self, seats: Iterable[Seat]) -> list[Seat]:
        belief = self.public.belief

        def suspicion(seat: Seat) -> tuple[bool, bool, float, float]:
            doubt = round(belief.quarry(seat) - belief.trust(seat), 3)
            return seat == self.vote, self.suspects(seat), doubt, self.whims[seat]

        return sorted((seat for seat in seats if seat != self.public.seat), key=suspicion, reverse=True)

    def suspects(self, seat: Seat) -> bool:
        public = self.public
        has_accused = public.seat in public.accusers.get(seat, ())
        if seat == self.vote or has_accused or public.belief.trust(seat) < DOUBTED:
            return True
        role = public.ledger.role_of(seat)
        is_rivalled = role is not None and role in POWERS and public.is_contested(role)
        return is_rivalled and role is not None and seat not in self.believed(role)

    def believed(self, role: Role) -> list[Seat]:
        """The claimants of a role whom the seat takes to be true."""
        public = self.public

        def credit(seat: Seat) -> tuple[bool, bool, float, float]:
            spared = seat != self.vote and public.seat not in public.accusers.get(seat, ())
            trust = round(public.belief.trust(seat), 3)
            return seat == public.seat, spared and trust > 0, trust, self.whims[seat]

        ranked = sorted(public.ledger.claimants(role), key=credit, reverse=True)
        return ranked[: public.ledger.village.count(role)]

    def is_in(self, camp: Camp, seat: Seat) -> Rows:
        """The possible worlds in which a player is in a camp."""
        return self.public.belief.among(camp, [seat]) > 0

    def likeliest(self, camp: Camp, seats: Iterable[Seat], given: Rows | None = None) -> Seat | None:
        """Which of these is most probably in the camp, in the given worlds. None if none can be."""
        chance = self.public.belief.chance
        odds = {
            seat: round(chance(self.is_in(camp, seat) & (True if given is None else given)), 4)
            for seat in self.ranked(seats)
        }
        return max((seat for seat in odds if odds[seat]), key=odds.__getitem__, default=None)

    def chief_suspect(self, seats: Iterable[Seat]) -> Seat | None:
        """The first by rank who may well be a werewolf, and not only a madman."""
        werewolf = self.public.belief.werewolf
        ranked = [seat for seat in self.ranked(seats) if werewolf[seat]]
        return next(
            (seat for seat in ranked if werewolf[seat] > _WORTH_NAMING), ranked[0] if ranked else None
        )

    @cached_property
    def werewolves(self) -> list[Seat]:
        """The likeliest pack, dead members included, that holds the chief suspect."""
        pack: list[Seat] = []
        given = self.is_in(Camp.VILLAGE | Camp.ENEMY, self.public.seat)
        seat = self.chief_suspect(self.public.others)
        while seat:
            pack.append(seat)
            given = given & self.is_in(Camp.WEREWOLF, seat)
            seat = self.likeliest(Camp.WEREWOLF, {*self.public.ledger.seats} - {*pack}, given)
        return pack

    def facts(self, seat: Seat, most: int = 1) -> list[Point]:
        """The facts behind the seat's read on a player."""
        if not self.suspects(seat):
            role = self.public.ledger.role_of(seat)
            rivals = (
                [each for each in self.public.rivals(role) if each != seat] if role in POWERS and role else []
            )
            if rivals:
                return [
                    *dict.fromkeys((*self.better_than(seat, rivals), *evidence.in_favour(self.public, seat)))
                ][:most]
            return [*islice(evidence.in_favour(self.public, seat), most)]
        return [*islice(evidence.against(self.public, seat), most)]

    def better_than(self, seat: Seat, rivals: Sequence[Seat]) -> list[Point]:
        """The fact that puts a player above some others, or an admission that there is none."""
        public = self.public
        theirs = (evidence.telling_against(public, rival) for rival in rivals if rival != public.seat)
        # That one of them has been executed says nothing for either.
        telling = (
            fact
            for fact in chain(evidence.telling_for(public, seat), *theirs)
            if not (isinstance(fact, Remark) and fact.key == "fact.rival_executed")
        )
        return [next(telling, Remark("fact.level", seats=sorted((seat, *rivals))))]

    def verdict(self, seat: Seat) -> st.Sentence:
        if self.suspects(seat):
            is_human = not self.public.belief.quarry(seat) and self.public.ledger.role_of(seat) not in POWERS
            if not is_human:
                return verdict_on(self.public, seat)
        role = self.public.ledger.role_of(seat)
        return (
            st.Estimate(seat, role) if role and role in POWERS else st.Not(st.Estimate(seat, Role.WEREWOLF))
        )

    def opinion(self, seat: Seat) -> Iterator[Point]:
        yield self.verdict(seat)
        yield from self.facts(seat)

    def accusation(self, seats: Iterable[Seat]) -> Iterator[Point]:
        """Names the likeliest werewolf among these, with a fact."""
        if seat := self.chief_suspect(seats):
            yield from (st.Estimate(seat, Role.WEREWOLF), next(evidence.against(self.public, seat)))
        else:
            yield Remark("read.no_suspect")

    def pledge(self, facts: int = 1) -> Iterator[Point]:
        """The promise of the seat's vote, which binds it, and the facts behind it."""
        public = self.public
        if not self.vote:
            yield Remark("why.undecided")
            return
        pledge = st.Will(Action.VOTE, self.vote)
        if public.ledger.stated_vote(public.seat) not in (None, self.vote):
            yield Remark("vote.change")
        if public.leader == public.seat and public.calls.get(public.seat) != self.vote:
            yield st.Ask(st.ANY, pledge)
        yield pledge
        yield from self.facts(self.vote, facts) if public.seat not in public.confessed else ()
