"""Builds one public speech in a multi-day game: claims and answers first, then remarks if there is room."""

from itertools import islice

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase, Tied
from wolfdesk.game.roles import POWERS, Action, Seat, Species
from wolfdesk.players.logic.multi_day import choices, conversation, reasons
from wolfdesk.players.logic.multi_day.belief import exposures
from wolfdesk.players.logic.multi_day.news import news, todays_news
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.story import story
from wolfdesk.players.logic.speech import SpeechBuilder
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.players.plan import Plan

_CONVINCED = 0.6


class MultiDaySpeechBuilder(SpeechBuilder[MultiDayPublicState]):
    def __init__(self, private: MultiDayPrivateState) -> None:
        super().__init__(private, story(private))
        self._private = private
        self._confessed = private.seat in self._public.confessed
        self._points += conversation.answers(self._public)

    def plan(self) -> Plan:
        owes_pledge = self._private.must_decide and not self._public.ledger.stated_vote(self._private.seat)
        if self._room > owes_pledge:
            self._points[:0] = self._opening()
        match self._private.request.phase:
            case Phase.DEFENCE:
                self._plead()
            case Phase.LAST_WORDS:
                self._last_words()
            case _ if self._private.request.day == 0:
                self._greet()
            case _:
                self._talk()
        # An answer may be a point that the seat was going to make anyway.
        return self._voice.plan(self._thoughts or [Remark("listen")], list(dict.fromkeys(self._points)))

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
        if not self._points:
            self._points.append(
                Remark("idle.eve" if self._public.seat in self._public.spoken else "idle.greeting")
            )

    def _talk(self) -> None:
        public = self._public
        target, thought = choices.vote(self._private, public, public.others)
        self._thoughts.append(thought)
        if self._confessed:
            self._power_play(target)
            return
        case = self._case(target)
        if not self._story.why:
            self._react(case)
        # A promise or an answer must be given even if there is no room for its reasons.
        owed = st.Will(Action.VOTE, target) in case or conversation.is_asked_for_suspect(public)
        if owed or len(case) <= self._room:
            self._points += case[-max(1, self._room) :]
        if not self._story.statements and all(isinstance(point, Remark) for point in self._points):
            self._fill(target)

    def _react(self, case: list[Point]) -> None:
        """Answers an accusation, or else remarks on the news."""
        public, voice = self._public, self._voice
        if self._is_accused():
            self._add(reasons.for_oneself(public), self._is_unsaid, leaving=min(1, len(case)))
        elif self._private.request.round == 1 or not case:
            told = self._add(news(public), voice.is_news, leaving=len(case))
            if not told and not self._points and self._private.request.round == 1:
                self._add(todays_news(public), voice.is_new_today, leaving=len(case))

    def _case(self, target: Seat) -> list[Point]:
        """A reason, then a suspicion or a vote promise. Empty if the seat has nothing new to say on it."""
        private, public = self._private, self._public
        pledged = public.ledger.stated_vote(private.seat)
        pledge = st.Will(Action.VOTE, target)
        convinced = public.belief.quarry(target) > _CONVINCED
        reason = self._reason(target)
        if pledged == target:
            if conversation.is_asked_for_vote(public):
                return [pledge]
            urged = any(a.content == pledge and a.line.day == public.day for a in public.ledger.appeals)
            return [*reason, st.Ask(st.ANY, pledge)] if reason and convinced and not urged else []
        if pledged:
            return [*reason, Remark("vote.change"), pledge]
        if public.leader == private.seat and not self._story.statements:
            lead = [remark for remark in [Remark("vote.lead")] if self._voice.is_news(remark)]
            return [*(reason or lead), st.Ask(st.ANY, pledge), pledge]
        if private.must_decide or convinced or conversation.is_asked_for_vote(public):
            return [*self._earlier_suspect(target), *(reason or self._weak_reason(target)), pledge]
        suspicion = [*(reason or self._weak_reason(target)), conversation.verdict_on(public, target)]
        if conversation.is_asked_for_suspect(public):
            return suspicion
        if private.seat in public.accusers[target] or self._story.why:
            return []
        leads = private.style.eager and not self._points and sum(map(bool, public.accusers.values())) < 2
        return suspicion if reason or leads else []

    def _reason(self, target: Seat) -> list[Point]:
        """The best reason against the target that nobody has given today."""
        if self._just_reported(target):
            return []
        fresh = filter(self._voice.is_new_today, reasons.against(self._public, target))
        return [*islice(fresh, 1)]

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
        if top and public.belief.werewolf[target] > _CONVINCED and self._voice.can_rephrase(top):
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
            self._points = self._points or [Remark("vote.stands")]
            return
        if not self._points and public.seat not in public.spoken:
            self._points.append(Remark("idle.opening"))
        openers = list(conversation.starters(public, target, self._private.chance))
        if openers and self._room > 0:
            self._points.append(self._private.chance.choice(openers))
        self._points = self._points or [Remark("idle.waiting")]

    def _power_play(self, target: Seat) -> None:
        """Announces a vote after confessing. A madman waits for a werewolf's vote, to avoid naming one."""
        ledger = self._public.ledger
        led = any(ledger.stated_vote(seat) == target for seat in self._public.open_werewolves)
        pledged = ledger.stated_vote(self._private.seat)
        if pledged == target:
            self._points = self._points or [self._parting_shot()]
        elif self._private.seat in self._public.open_werewolves or led or pledged:
            self._points += [*([Remark("vote.change")] if pledged else []), st.Will(Action.VOTE, target)]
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
            self._points += [*self._reason(target), conversation.verdict_on(public, target)][-self._room :]

    def _is_unsaid(self, remark: Remark) -> bool:
        return not self._voice.has_said(remark) and self._voice.is_new_today(remark)
