"""A seat's answers to questions, and its yes or no to requests."""

from collections.abc import Iterator
from itertools import chain, islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Winner
from wolfdesk.players.logic import listening
from wolfdesk.players.logic.multi_day import procedure, reasons
from wolfdesk.players.logic.multi_day.conversation import verdict_on
from wolfdesk.players.logic.multi_day.explanations import explain, grounds
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.voice import Point, Remark, owed
from wolfdesk.reasoning.ledger import Appeal
from wolfdesk.reasoning.story import restated

_MOST_RESULTS = 3
_TRUE_OF_ALL = ("against.contested", "against.among_claimants")
_DISBELIEVED, _DOUBTED, _TRUSTED = 0.15, 0.4, 0.7


class Answers:
    """The replies that a seat owes. `vote` is the vote that it has in mind, with any request weighed in."""

    def __init__(self, private: MultiDayPrivateState, public: MultiDayPublicState, vote: Seat | None) -> None:
        self._private, self._public, self._vote = private, public, vote
        self.owes_vote = self.owes_suspect = False
        """Whether the speech must go on to name its vote, or its suspect."""
        self._is_named = False
        points = [*listening.small_talk(private), *self._reaction()]
        appeals = listening.appeals_to(private)
        # A speech can name only one vote, so it says yes or no only to the latest plan.
        outdated = [appeal for appeal in appeals if appeal in public.plans][:-1]
        for appeal in (appeal for appeal in appeals if appeal not in outdated):
            self._is_named = appeal.asked == public.seat
            points += self._to_question(appeal) if appeal.question else self._to_request(appeal)
        self.points = [owed(point) if isinstance(point, Remark) else point for point in points]

    @property
    def is_answering(self) -> bool:
        return bool(self.points) or self.owes_vote or self.owes_suspect

    def _to_question(self, appeal: Appeal) -> Iterator[Point]:
        public, asker = self._public, appeal.seat
        pointed = listening.is_pointed(public, appeal)
        match appeal.content:
            case st.Why(act) if pointed:
                reason = explain(public, act)
                is_bare = any(isinstance(p, Remark) and p.key.startswith("against.") for p in reason[:1])
                yield from [Remark("why.lead_in")] * is_bare + reason
            case st.Joined() as which if listening.alternatives(which):
                yield from self._choose(listening.alternatives(which))
            case st.ComingOut(target, role) | st.Estimate(target, role) if target == public.seat:
                yield from self._about_myself(role, asker)
            case st.ComingOut(int(target), role) | st.Estimate(int(target), role):
                yield from self._opinion(target, role, asker) if target in public.ledger.seats else ()
            case st.ComingOut(role=role) if public.role and role in (public.role, st.ANY):
                yield st.ComingOut(public.seat, public.role)
            case st.Estimate(role=Role() as role) if role in POWERS:
                claimants = public.ledger.claimants(role)
                if claimants:
                    yield from self._choose({seat: st.Estimate(seat, role) for seat in claimants})
                elif pointed:
                    yield Remark("reply.no_claimant", role=role)
            case st.Estimate():
                self.owes_suspect = True
            case st.Will(Action.VOTE, target):
                self.owes_vote = True
                if isinstance(target, int):
                    yield Remark("reply.yes" if target == self._vote else "reply.no")
            case st.Did(Action.VOTE):
                votes = [vote.target for vote in public.ledger.votes if vote.seat == public.seat]
                yield st.Did(Action.VOTE, votes[-1]) if votes else Remark("why.no_vote_yet")
            case st.Divined() | st.Identified() | st.Did() | st.Will() as asked:
                yield from self._about_the_night(asked, appeal)
            case _ if pointed:
                yield listening.off_topic(self._private, appeal)

    def _about_myself(self, role: Role | str, asker: Seat) -> Iterator[Point]:
        claimed = self._public.role
        if isinstance(role, Role) and role is not claimed:
            hides = role in POWERS and claimed is None
            yield Remark("answer.no_comment", asker=asker) if hides else Remark("reply.no")
        if claimed:
            yield st.ComingOut(self._public.seat, claimed)

    def _about_the_night(
        self, asked: st.Divined | st.Identified | st.Did | st.Will, appeal: Appeal
    ) -> list[Point]:
        public, ledger = self._public, self._public.ledger
        told: list[Point] = []
        if isinstance(asked, st.Divined | st.Identified):
            results = [result for result in ledger.results_of(public.seat) if result.target != public.seat]
            wanted = [result for result in results if result.target == asked.target] or results
            same_kind = (restated(result) for result in wanted[-_MOST_RESULTS:])
            told += (said for said in same_kind if appeal.asked != st.ANY or type(said) is type(asked))
        elif isinstance(asked, st.Did):
            told += (
                st.Did(deed.action, deed.target) for deed in ledger.deeds_of(public.seat, asked.action)[-1:]
            )
        elif asked.action is Action.DIVINE and self._divines:
            promised = ledger.intention(public.seat, Action.DIVINE)
            unread = [seat for seat in public.others if self._can_divine(seat)]
            greys = [seat for seat in unread if seat in public.greys]
            seat = promised or max(greys or unread, key=public.belief.quarry, default=None)
            told += [st.Will(Action.DIVINE, seat)] if isinstance(seat, int) else []
        if told or appeal.asked != public.seat:
            return told
        is_result = isinstance(asked, st.Divined | st.Identified)
        return [Remark("answer.no_result" if is_result else "answer.no_comment", asker=appeal.seat)]

    def _choose(self, options: dict[Seat, st.Estimate | st.Will]) -> Iterator[Point]:
        """Picks one of the options, with a reason."""
        public = self._public
        seats = [seat for seat in options if seat in public.ledger.seats]
        first = next(iter(options.values()))
        role = first.role if isinstance(first, st.Estimate) else Role.WEREWOLF
        if isinstance(role, Role) and role.side is Winner.VILLAGE and seats:
            spared = [s for s in seats if s != self._vote and public.seat not in public.accusers.get(s, ())]
            best = max(spared or seats, key=lambda s: (public.belief.trust(s), self._private.whims[s]))
            if best == public.seat:
                yield from self._about_myself(st.ANY, best)
                return
            others = (reasons.against(public, seat) for seat in seats if seat not in (best, public.seat))
            telling = (reason for reason in chain(*others) if reason.key not in _TRUE_OF_ALL)
            yield from self._reason(telling)
            yield st.Estimate(best, role)
        elif seats := [seat for seat in seats if seat != public.seat]:
            worst = max(seats, key=lambda seat: (seat == self._vote, public.belief.quarry(seat)))
            yield from self._reason(reasons.against(public, worst))
            if isinstance(first, st.Will) and worst == self._vote:
                self.owes_vote = True
            else:
                yield st.Estimate(worst, role if isinstance(role, Role) else Role.WEREWOLF)

    def _reason(self, ranked: Iterator[Remark]) -> list[Remark]:
        """The best reason, or an admission that there is none. Nothing, if it has just been given."""
        best = next(ranked, None) or Remark("reply.narrowly")
        return [best] if self._is_named or self._private.voice.is_new_today(best) else []

    def _opinion(self, target: Seat, role: Role | str, asker: Seat) -> Iterator[Point]:
        public = self._public
        trust, claimed = public.belief.trust(target), public.ledger.role_of(target)
        if trust < _DOUBTED or public.seat in public.accusers.get(target, ()):
            yield from (next(grounds(public, target)), verdict_on(public, target))
        elif trust > _TRUSTED:
            yield next(reasons.in_favour(public, target))
            human = st.Not(st.Estimate(target, Role.WEREWOLF))
            yield st.Estimate(target, claimed) if claimed in POWERS and claimed else human
        else:
            yield Remark("answer.unsure", asker=asker, target=target)

    def _to_request(self, appeal: Appeal) -> Iterator[Point]:
        public, asker = self._public, appeal.seat
        match appeal.content:
            case st.Will(Action.VOTE, int(target)) if self._vote and target in public.others:
                self.owes_vote = True
                yield self._verdict(target == self._vote, asker)
                if target != self._vote:
                    trusted = public.belief.trust(target) > _TRUSTED
                    yield next(reasons.in_favour(public, target) if trusted else grounds(public, self._vote))
            case st.Not(st.Will(Action.VOTE, int(target))) if self._vote and target in public.others:
                yield self._verdict(target != self._vote, asker)
                yield from islice(grounds(public, target), target == self._vote)
                self.owes_vote = target == self._vote or public.ledger.stated_vote(public.seat) is not None
            case st.Roller() as roller if self._vote:
                yield from self._to_roller(procedure.rolled_role(public, roller), roller.target, asker)
            case st.FreeVote() if self._vote:
                self.owes_vote = True
                agrees = procedure.votes_freely(public) and self._vote in public.greys
                yield Remark("reply.free_vote" if agrees else "reply.no_free_vote", asker=asker)
            case st.Not(st.Roller() | st.FreeVote() as plan) if self._vote:
                self.owes_vote, claimed = True, public.ledger.role_of(self._vote)
                rolls = claimed is not None and claimed in POWERS and public.is_contested(claimed)
                yield self._verdict(not (rolls and isinstance(plan, st.Roller)), asker)
            case st.Lead() if self._vote and listening.is_pointed(public, appeal):
                if procedure.may_lead(public):
                    self.owes_vote = True
                    yield from (st.Lead(), st.Ask(st.ANY, st.Will(Action.VOTE, self._vote)))
                else:
                    yield Remark("reply.cannot_lead", asker=asker)
            case st.Will(Action.DIVINE, int(target)) if self._divines:
                if self._can_divine(target):
                    yield from (self._verdict(True, asker), st.Will(Action.DIVINE, target))
                else:
                    yield Remark("reply.no_use_divining", asker=asker)
            case st.ComingOut(_, role) if public.role and role in (public.role, st.ANY):
                yield st.ComingOut(public.seat, public.role)
            case st.Will(Action.DIVINE | Action.GUARD) if appeal.asked == public.seat:
                yield Remark("answer.no_comment", asker=asker)
            case _ if appeal.asked == public.seat:
                yield self._verdict(False, asker)
            case st.Will(Action.DIVINE | Action.GUARD) | st.ComingOut() if listening.is_pointed(
                public, appeal
            ):
                yield from [Remark("reply.up_to_them", asker=asker)] * (not public.confessed)

    def _to_roller(self, role: Role | None, first: st.Agent, asker: Seat) -> Iterator[Point]:
        public = self._public
        assert self._vote
        self.owes_vote = True
        if role is None or not public.is_contested(role):
            yield Remark("reply.no_rivals", asker=asker)
        elif role is public.role:
            yield Remark("reply.rival_first", asker=asker)
        elif not procedure.can_roller(public, public.belief, role):
            yield Remark("reply.no_ropes", asker=asker)
        elif public.ledger.role_of(self._vote) is role and first not in (self._vote, st.ANY):
            yield Remark("reply.other_first", asker=asker)
        else:
            yield self._verdict(public.ledger.role_of(self._vote) is role, asker)

    def _reaction(self) -> Iterator[Point]:
        """A response to the claim or opinion that a person has just given, if they asked for nothing."""
        line, public = listening.persons_line(self._private), self._public
        acts = [said for said in line.statements if not isinstance(said, st.Control)] if line else []
        if not line or not acts or any(isinstance(said, st.Ask | st.Inquire) for said in acts):
            return
        person, claim = line.speaker, public.ledger.claim_of(line.speaker)
        is_new = claim is not None and claim.line.event == public.spoken[person]
        match acts[-1]:
            case _ if person in public.confessed:
                return
            case _ if is_new and claim and claim.role in POWERS:
                if public.belief.trust(person) < _DISBELIEVED:
                    yield Remark("heard.doubt", asker=person)
                elif claim.role is not public.role:
                    key = "contested" if public.is_contested(claim.role) else "lone"
                    yield Remark(f"heard.{key}", asker=person, role=claim.role)
            case st.Lead():
                yield Remark("heard.leader" if public.leader == person else "heard.no_leader", asker=person)
            case st.Divined() | st.Identified() | st.Did():
                yield Remark("heard.report", asker=person)
            case st.Estimate(int(seat)) | st.Will(_, int(seat)) | st.Not(st.Estimate(int(seat))):
                if seat in public.others and seat != person:
                    yield from self._opinion(seat, st.ANY, person)
            case st.ComingOut() | st.Not(st.ComingOut()):
                yield Remark("chat.protest", asker=person)

    def _verdict(self, agrees: bool, asker: Seat) -> Remark:
        return Remark("reply.agree" if agrees else "reply.refuse", asker=asker)

    @property
    def _divines(self) -> bool:
        return self._public.role is not None and self._public.role.power is Power.DIVINE

    def _can_divine(self, seat: Seat) -> bool:
        read = [result.target for result in self._public.ledger.results_of(self._public.seat)]
        return seat in self._public.others and seat not in read
