"""Builds one public speech in a multi-day game: claims and answers first, then remarks if there is room."""

from dataclasses import replace
from itertools import islice

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase, Tied
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Species
from wolfdesk.players.logic.listening import is_about_the_vote
from wolfdesk.players.logic.multi_day import choices, conversation, reasons
from wolfdesk.players.logic.multi_day.answers import Answers
from wolfdesk.players.logic.multi_day.belief import exposures
from wolfdesk.players.logic.multi_day.explanations import grounds
from wolfdesk.players.logic.multi_day.news import news, todays_news
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.procedure import CONVINCED, can_roller
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.story import story
from wolfdesk.players.logic.speech import SpeechBuilder
from wolfdesk.players.logic.voice import Point, Remark, owed
from wolfdesk.players.plan import Plan

_FIRST = ("reply.no", "reply.indeed", "chat.", "aside.", "term.")
"""The replies that come before a new claim or result, and not after it."""


class MultiDaySpeechBuilder(SpeechBuilder[MultiDayPublicState]):
    def __init__(self, private: MultiDayPrivateState) -> None:
        super().__init__(private, story(private))
        self._private = private
        self._confessed = private.seat in self._public.confessed
        public = self._public
        votes = private.request.phase is Phase.TALK and private.request.day > 0
        self._vote = choices.vote(private, public, public.others) if votes else None
        self._answers = Answers(private, public, self._vote[0] if self._vote else None)
        # A new claim or result may well be the answer to a question that the seat could not make out.
        puzzled = ("chat.question",) if self._story.statements else ()
        self._points += [p for p in self._answers.points if not (isinstance(p, Remark) and p.key in puzzled)]
        self._points.sort(key=lambda point: not (isinstance(point, Remark) and point.key.startswith(_FIRST)))
        self._is_ready = True

    def plan(self) -> Plan:
        owes_pledge = self._private.must_decide and not self._public.ledger.stated_vote(self._private.seat)
        if self._room > owes_pledge:
            self._points[:0] = self._opening()
        match self._private.request.phase:
            case Phase.DEFENCE:
                self._plead()
            case Phase.LAST_WORDS:
                self._last_words()
            case _ if self._vote:
                self._talk(*self._vote)
            case _:
                self._greet()
        # An answer may be a point that the seat was going to make anyway.
        plan = self._voice.plan(self._thoughts or [Remark("listen")], list(dict.fromkeys(self._points)))
        return replace(plan, ready=self._is_ready)

    def _opening(self) -> list[Remark]:
        """A lead-in to a new claim. It depends on the public record, never on whether the claim is true."""
        public, role = self._public, self._public.role
        if role is self._private.public.role:
            return []
        if self._story.why == "expose_fox":
            return [Remark("opening.expose")]
        if public.confessed == [public.seat]:
            return [Remark("opening.power_play")]
        if role not in POWERS:
            return []
        if denial := next(reasons.denials(public), None):
            return [denial]
        if public.is_contested(role):
            return [Remark("opening.counter", rival=public.rivals(role)[-1])]
        return [Remark("opening.cornered")] if self._private.is_cornered else []

    def _greet(self) -> None:
        self._add(news(self._public), self._voice.is_news)
        if self._answers.owes_vote or self._answers.owes_suspect:
            self._points.append(owed(Remark("why.undecided")))
        if not self._points and not self._private.may_pass:
            self._points.append(
                Remark("idle.eve" if self._public.seat in self._public.spoken else "idle.greeting")
            )

    def _talk(self, target: Seat, thought: Remark) -> None:
        self._thoughts.append(thought)
        if st.Will(Action.VOTE, target) in self._answers.points:
            return
        if self._confessed:
            self._power_play(target)
            return
        if self._private.on_open_floor and self._answers.is_answering:
            self._finish_answer(target)
            return
        case = self._case(target)
        is_due = st.Will(Action.VOTE, target) in case or self._answers.owes_suspect
        if not self._story.why:
            self._react(case, target)
        # A promise or an answer must be given even if there is no room for its reasons.
        if is_due or len(case) <= self._room:
            self._points += case[-max(1, self._room) :]
        if not self._story.statements and all(isinstance(p, Remark) for p in self._points):
            self._fill(target)

    def _finish_answer(self, target: Seat) -> None:
        """Keeps an answer to the point. A vote that nobody asked about waits for a later turn."""
        public, given = self._public, {point.key for point in self._points if isinstance(point, Remark)}
        rest: list[Point] = []
        if self._answers.owes_vote:
            rest = self._case(target)
        elif self._answers.owes_suspect:
            rest = [owed(next(grounds(public, target))), conversation.verdict_on(public, target)]
        self._points += [p for p in rest if not (isinstance(p, Remark) and p.key in given)][
            -max(2, self._room) :
        ]
        self._is_ready = self._answers.owes_vote or public.ledger.stated_vote(public.seat) == target

    def _react(self, case: list[Point], target: Seat) -> None:
        """Answers an accusation, or else remarks on the news."""
        public, voice = self._public, self._voice
        if self._is_accused():
            # The seat does not plead with a player whom it is about to accuse.
            pleas = (r for r in reasons.for_oneself(public) if not case or r.fields.get("accuser") != target)
            self._add(pleas, self._is_unsaid, leaving=min(1, len(case)))
        elif self._private.request.round == 1 or not case:
            told = self._add(news(public), voice.is_news, leaving=len(case))
            if not told and not self._points and self._private.request.round == 1:
                self._add(todays_news(public), voice.is_new_today, leaving=len(case))

    def _case(self, target: Seat) -> list[Point]:
        """A reason, then a suspicion or a vote promise. Empty if the seat has nothing new to say on it."""
        private, public = self._private, self._public
        pledged = public.ledger.stated_vote(private.seat)
        pledge = st.Will(Action.VOTE, target)
        convinced = public.belief.quarry(target) > CONVINCED
        reason, answers = self._reason(target), self._answers
        if pledged == target:
            if answers.owes_suspect:
                return [owed(next(grounds(public, target))), conversation.verdict_on(public, target)]
            if answers.owes_vote:
                return [pledge]
            urged = any(a.content == pledge and a.line.day == public.day for a in public.ledger.appeals)
            return [*reason, st.Ask(st.ANY, pledge)] if reason and convinced and not urged else []
        if pledged:
            if isinstance(pledged, int) and public.ledger.has_lapsed(private.seat, public.day):
                return [*reason, owed(Remark("reply.claimed_since", other=pledged)), pledge]
            if private.on_open_floor and public.leader and public.calls.get(public.leader) == target:
                reason = [owed(Remark("reply.follow", leader=public.leader))] * (
                    public.leader != private.seat
                )
            why = reason or ([] if answers.points else [owed(next(grounds(public, target)))])
            return [Remark("vote.change"), *why, pledge]
        if public.leader == private.seat and not self._story.statements:
            takes_over = private.seat not in public.ledger.leaders
            return [*([st.Lead()] if takes_over else reason), st.Ask(st.ANY, pledge), pledge]
        if private.must_decide or convinced or answers.owes_vote:
            lead_in = self._dissent(target) or self._earlier_suspect(target)
            why = self._roller(target) or reason or ([] if answers.points else self._weak_reason(target))
            return [*lead_in, *why, pledge]
        suspicion = [*(reason or self._weak_reason(target)), conversation.verdict_on(public, target)]
        if answers.owes_suspect:
            return suspicion
        # On an open floor, passing an accusation on would keep the rest of the table from speaking.
        deflects = (
            private.on_open_floor and self._is_accused() and target not in public.accusers[private.seat]
        )
        if private.seat in public.accusers[target] or self._story.why or deflects:
            return []
        leads = private.style.eager and not self._points and sum(map(bool, public.accusers.values())) < 2
        return suspicion if reason or leads else []

    def _reason(self, target: Seat) -> list[Point]:
        """The best reason against the target that nobody has given today."""
        if self._just_reported(target):
            return []
        fresh = filter(self._voice.is_new_today, reasons.against(self._public, target))
        return [*islice(fresh, 1)]

    def _dissent(self, target: Seat) -> list[Point]:
        """A word to the leader, when the seat will not follow its call."""
        leader = self._public.leader
        differs = leader and self._public.calls.get(leader) not in (None, target, self._public.seat)
        return (
            [Remark("reply.dissent", leader=leader)]
            if leader and differs and not self._answers.points
            else []
        )

    def _roller(self, target: Seat) -> list[Point]:
        """A proposal to execute the rival mediums, if none has been made and the vote is for one."""
        public = self._public
        claimants = [seat for seat in public.ledger.claimants(Role.MEDIUM) if seat in public.ledger.alive]
        fits = target in claimants and len(claimants) > 1 and public.seat not in claimants
        if fits and not public.plans and can_roller(public, public.belief, Role.MEDIUM):
            return [st.Ask(st.ANY, st.Roller(target, Role.MEDIUM))]
        return []

    def _just_reported(self, target: Seat) -> bool:
        return st.Divined(target, Species.WEREWOLF) in self._points

    def _earlier_suspect(self, target: Seat) -> list[Point]:
        """A remark on the seat's earlier suspect, when it now votes for another."""
        public = self._public
        earlier = [seat for seat in public.others if public.seat in public.accusers[seat]]
        if target in earlier or public.last_chance:
            return []
        return [Remark("vote.put_off", other=other) for other in earlier[:1]]

    def _weak_reason(self, target: Seat) -> list[Point]:
        """Something to say for a vote when there is no new reason."""
        public = self._public
        accusers = public.accusers[target]
        if self._just_reported(target) or public.seat in accusers:
            return []
        top = next(reasons.against(public, target), None)
        if top and public.belief.werewolf[target] > CONVINCED and self._voice.can_rephrase(top):
            return [top]
        trusted = [seat for seat in accusers if public.belief.trust(seat) > 0.5]
        allies = [seat for seat in trusted if public.seat not in public.accusers[seat]]
        excuses = [Remark("vote.agree", ally=ally) for ally in allies[:1]]
        if len(accusers) > 1 and self._private.must_decide:
            excuses.insert(self._private.chance.randrange(2), Remark("vote.gather"))
        if not excuses:
            excuses.append(Remark("vote.hunch" if public.belief.werewolf[target] < 0.45 else "vote.weighed"))
        return [*islice(filter(self._voice.can_rephrase, excuses), 1)]

    def _is_accused(self) -> bool:
        """Whether an accusation needs an answer. A rival claimant's or a confessed enemy's does not."""
        public = self._public
        ignored = [*public.confessed, *(public.rivals(public.role) if public.role in POWERS else ())]
        return any(by not in ignored and line.day == public.day for by, line in public.recent_accusations)

    def _fill(self, target: Seat) -> None:
        """Adds a question or small talk, when the seat has nothing to assert."""
        public = self._public
        if public.ledger.stated_vote(public.seat):
            self._points = self._points or [Remark("vote.stands")] * (not self._private.may_pass)
            return
        if not self._points and public.seat not in public.spoken:
            self._points.append(Remark("idle.opening"))
        openers = list(conversation.starters(public, target, self._private.chance))
        if self._private.on_open_floor:
            # The answer would come at once, and commit a vote before everyone has been heard.
            openers = [
                said
                for said in openers
                if not (isinstance(said, st.Inquire) and is_about_the_vote(said.content))
            ]
        if openers and self._room > 0:
            self._points.append(self._private.chance.choice(openers))
        self._points = self._points or [Remark("idle.waiting")]

    def _power_play(self, target: Seat) -> None:
        """Announces a vote after confessing. A madman waits for a werewolf's vote, to avoid naming one."""
        ledger = self._public.ledger
        wishes = ((ledger.stated_vote(s), self._public.calls.get(s)) for s in self._public.open_werewolves)
        led = any(target in wish for wish in wishes)
        pledged = ledger.stated_vote(self._private.seat)
        if pledged == target and not self._answers.owes_vote:
            self._points = self._points or [self._parting_shot()] * (not self._private.may_pass)
        elif self._private.seat in self._public.open_werewolves or led or pledged:
            self._points += [
                *([Remark("vote.change")] if pledged not in (None, target) else []),
                st.Will(Action.VOTE, target),
            ]
        else:
            self._points.append(Remark("vote.await_master"))

    def _parting_shot(self) -> Remark:
        """A line for a seat that has confessed. One that did so to expose a fox has nothing to boast of."""
        exposed = any(seat == self._public.seat for seat, _ in exposures(self._public.ledger))
        return Remark("vote.stands" if exposed else "vote.gloat")

    def _plead(self) -> None:
        if self._confessed:
            self._points = self._points or [self._parting_shot()]
            return
        public = self._public
        if not self._add(reasons.for_oneself(public), self._is_unsaid):
            self._add([Remark("defence.runoff")], self._voice.can_say)
        tied = next((e.seats for e in reversed(public.view.events) if isinstance(e, Tied)), ())
        self._accuse_one_of([seat for seat in public.others if seat in tied])

    def _last_words(self) -> None:
        self._points.append(Remark("parting.confessed" if self._confessed else "parting.cover"))
        self._accuse_one_of([] if self._confessed else self._public.others)

    def _accuse_one_of(self, seats: list[Seat]) -> None:
        public = self._public
        seats = [seat for seat in seats if public.belief.trust(seat) < 0.9]
        if seats and self._room > 0:
            target, thought = choices.vote(self._private, public, seats)
            self._thoughts.append(thought)
            self._points = [
                Remark("defence.runoff") if isinstance(p, Remark) and p.fields.get("accuser") == target else p
                for p in self._points
            ]
            self._points += [*self._reason(target), conversation.verdict_on(public, target)][-self._room :]

    def _is_unsaid(self, remark: Remark) -> bool:
        return not self._voice.has_said(remark) and self._voice.is_new_today(remark)
