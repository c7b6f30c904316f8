"""The replies that a seat owes: answers, its yes or no to requests, and its reaction to a person's line."""

from collections.abc import Iterator
from itertools import groupby, islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat
from wolfdesk.players.logic import listening
from wolfdesk.players.logic.multi_day import procedure, questions, reasons
from wolfdesk.players.logic.multi_day.conversation import verdict_on
from wolfdesk.players.logic.multi_day.explanations import grounds
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.reads import DOUBTED, TRUSTED, Reads
from wolfdesk.players.logic.question import question_in
from wolfdesk.players.logic.voice import Point, Remark, owed
from wolfdesk.reasoning.ledger import Appeal
from wolfdesk.reasoning.story import restated

_DISBELIEVED = 0.15


class Answers:
    """The replies that a seat owes. `vote` is the vote that it has in mind, with any request weighed in."""

    def __init__(self, private: MultiDayPrivateState, public: MultiDayPublicState, vote: Seat | None) -> None:
        self._private, self._public, self._vote = private, public, vote
        self._reads = Reads(public, vote, private.whims)
        self.owes_vote = self.owes_suspect = False
        """Whether the speech must go on to name its vote, or its suspect."""
        appeals = listening.appeals_to(private)
        points = [*listening.small_talk(private), *self._reaction()]
        # A speech can name only one vote, so it says yes or no only to the latest plan.
        outdated = [appeal for appeal in appeals if appeal in public.plans][:-1]
        due = (appeal for appeal in appeals if appeal not in outdated)
        for _, line in groupby(due, key=lambda appeal: appeal.line):
            points += self._to_line([*line])
        # Two answers may rest on one fact.
        unique = {repr(vars(point)) if isinstance(point, Remark) else point: point for point in points}
        self.points = [owed(point) if isinstance(point, Remark) else point for point in unique.values()]

    @property
    def is_answering(self) -> bool:
        return bool(self.points) or self.owes_vote or self.owes_suspect

    def _to_line(self, appeals: list[Appeal]) -> Iterator[Point]:
        """Replies to the requests and questions of one speech."""
        public, asked = self._public, []
        for appeal in appeals:
            is_pointed = listening.is_pointed(public, appeal)
            if not appeal.question:
                yield from self._to_request(appeal)
            elif is_pointed and appeal.seat == self._private.view.person:
                asked.append(appeal)
            elif (brief := self._briefly(appeal)) is not None:
                yield from brief
            elif is_pointed or self._has_own_answer(appeal.content):
                asked.append(appeal)
        if asked and public.seat in public.confessed:
            self.owes_vote = True
            yield Remark("own.unmasked")
        elif asked:
            question = question_in(public.view, asked[0].line.event, public.seat)
            yield from questions.answer(self._reads, question, [appeal.content for appeal in asked])

    def _briefly(self, appeal: Appeal) -> list[Point] | None:
        """Answers the questions that go round the table all day, as part of the seat's usual speech."""
        match appeal.content:
            case st.Estimate(int(seat), "ANY") if seat in {*self._public.ledger.seats} - {self._public.seat}:
                return [*self._opinion(seat, appeal.seat)]
            case st.Estimate("ANY", Role.WEREWOLF):
                self.owes_suspect = True
            case st.Will(Action.VOTE, "ANY"):
                self.owes_vote = True
            case _:
                return None
        return []

    def _has_own_answer(self, asked: st.Sentence) -> bool:
        """Whether a question to all, which somebody has answered, still needs this seat's answer."""
        public = self._public
        match asked:
            case st.Divined() | st.Identified():
                return any(type(restated(r)) is type(asked) for r in public.ledger.results_of(public.seat))
            case st.ComingOut("ANY", role):
                return public.role is not None and role in (public.role, st.ANY)
            case st.Will(Action.DIVINE):
                return public.divines
            case st.Did(action) if action is not Action.VOTE:
                return bool(public.ledger.deeds_of(public.seat, action))
        return isinstance(asked, st.Estimate | st.Joined | st.Did) or listening.is_about_the_vote(asked)

    def _opinion(self, target: Seat, asker: Seat) -> Iterator[Point]:
        public = self._public
        trust, claimed = public.belief.trust(target), public.ledger.role_of(target)
        if trust < DOUBTED or public.seat in public.accusers.get(target, ()):
            yield from (next(grounds(public, target)), verdict_on(public, target))
        elif trust > TRUSTED:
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
                    trusted = public.belief.trust(target) > TRUSTED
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
            case st.Will(Action.DIVINE, int(target)) if public.divines:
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
                    yield from self._opinion(seat, person)
            case st.ComingOut() | st.Not(st.ComingOut()):
                yield Remark("chat.protest", asker=person)

    def _verdict(self, agrees: bool, asker: Seat) -> Remark:
        return Remark("reply.agree" if agrees else "reply.refuse", asker=asker)

    def _can_divine(self, seat: Seat) -> bool:
        read = [result.target for result in self._public.ledger.results_of(self._public.seat)]
        return seat in self._public.others and seat not in read
