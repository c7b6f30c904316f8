"""What goes into one public speech: the story and any answers, then what there is room for."""

from collections.abc import Callable, Iterable
from itertools import islice

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase, Tied
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.players.logic import reasons, targets
from wolfdesk.players.logic.conversation import (
    answers,
    is_asked_for_suspect,
    is_asked_for_vote,
    starters,
    verdict_on,
)
from wolfdesk.players.logic.news import news, todays_news
from wolfdesk.players.logic.private_state import PrivateState
from wolfdesk.players.logic.story import story
from wolfdesk.players.logic.voice import SENTENCES, Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import POWERS

_CONVINCED = 0.6


class SpeechBuilder:
    def __init__(self, state: PrivateState, voice: Voice) -> None:
        self._state = state
        self._voice = voice
        self._story = story(state)
        self._public = state.public.after(self._story.statements)
        self._confessed = state.seat in self._public.confessed
        self._thoughts = self._story.thoughts
        self._points: list[Point] = [*self._story.statements]
        self._points += answers(self._public)

    def plan(self) -> Plan:
        owes_pledge = self._state.must_decide and not self._public.book.stated_vote(self._state.seat)
        if self._room > owes_pledge:
            self._points[:0] = self._opening()
        match self._state.request.phase:
            case Phase.DEFENCE:
                self._plead()
            case Phase.LAST_WORDS:
                self._take_leave()
            case _ if self._state.request.day == 0:
                self._greet()
            case _:
                self._talk()
        # An answer may be the very thing that it had to say anyway.
        return self._voice.plan(self._thoughts or [Remark("listen")], list(dict.fromkeys(self._points)))

    @property
    def _room(self) -> int:
        return SENTENCES - len(self._points)

    def _opening(self) -> list[Remark]:
        """To a new claim. It depends on what all can see, never on whether the claim is true."""
        public, role = self._public, self._public.role
        if role is self._state.public.role:
            return []
        if public.confessed == [public.seat]:
            return [Remark("opening.power_play")]
        if role not in POWERS:
            return []
        if denial := next(reasons.denials(public), None):
            return [denial]
        if public.is_contested(role):
            return [Remark("opening.counter", rival=public.rivals(role)[-1])]
        return [Remark("opening.cornered")] if self._state.is_cornered else []

    def _greet(self) -> None:
        self._add(news(self._public), self._voice.is_news)
        if not self._points:
            self._points.append(Remark("idle.greeting" if self._public.last_spoke < 0 else "idle.eve"))

    def _talk(self) -> None:
        public = self._public
        target, thought = targets.vote(self._state, public, public.others)
        self._thoughts.append(thought)
        if self._confessed:
            self._command(target)
            return
        case = self._case(target)
        if not self._story.why:
            self._react(case)
        if len(case) <= self._room or st.Will(Action.VOTE, target) in case or is_asked_for_suspect(public):
            # A promise or an answer is owed even where its reasons do not fit.
            self._points += case[-max(1, self._room) :]
        if not self._story.statements and all(isinstance(point, Remark) for point in self._points):
            self._fill(target)

    def _react(self, case: list[Point]) -> None:
        """To an accusation, or else to the news."""
        public, voice = self._public, self._voice
        if self._is_under_fire():
            self._add(reasons.for_oneself(public), self._is_unsaid, leaving=min(1, len(case)))
        elif self._state.request.round == 1 or not case:
            told = self._add(news(public), voice.is_news, leaving=len(case))
            if not told and not self._points and self._state.request.round == 1:
                self._add(todays_news(public), voice.is_new_today, leaving=len(case))

    def _case(self, target: Seat) -> list[Point]:
        """A reason, then a suspicion or a promise. Nothing, if it has said as much already."""
        state, public = self._state, self._public
        pledged = public.book.stated_vote(state.seat)
        pledge = st.Will(Action.VOTE, target)
        convinced = public.belief.werewolf[target] > _CONVINCED
        reason = self._reason(target)
        if pledged == target:
            if is_asked_for_vote(public):
                return [pledge]
            urged = any(a.content == pledge and a.line.day == public.day for a in public.book.appeals)
            return [*reason, st.Ask(st.ANY, pledge)] if reason and convinced and not urged else []
        if pledged:
            return [*reason, Remark("vote.change"), pledge]
        if state.must_decide or convinced or is_asked_for_vote(public):
            return [*self._put_off(target), *(reason or self._excuse(target)), pledge]
        suspicion = [*(reason or self._excuse(target)), verdict_on(public, target)]
        if is_asked_for_suspect(public):
            return suspicion
        if state.seat in public.accusers[target] or self._story.why:
            return []
        leads = state.style.eager and not self._points and sum(map(bool, public.accusers.values())) < 2
        return suspicion if reason or leads else []

    def _reason(self, target: Seat) -> list[Point]:
        """The best that the table has not heard today."""
        if self._just_reported(target):
            return []
        fresh = filter(self._voice.is_new_today, reasons.against(self._public, target))
        return [*islice(fresh, 1)]

    def _just_reported(self, target: Seat) -> bool:
        return st.Divined(target, Species.WEREWOLF) in self._points

    def _put_off(self, target: Seat) -> list[Point]:
        """Its earlier suspect, when it now votes for another."""
        public = self._public
        earlier = [seat for seat in public.others if public.seat in public.accusers[seat]]
        if target in earlier or public.last_chance:
            return []
        return [Remark("vote.put_off", other=other) for other in earlier[:1]]

    def _excuse(self, target: Seat) -> list[Point]:
        """For want of a new reason."""
        public = self._public
        accusers = public.accusers[target]
        if self._just_reported(target) or public.seat in accusers:
            return []
        top = next(reasons.against(public, target), None)
        if top and public.belief.werewolf[target] > _CONVINCED and self._voice.can_rephrase(top):
            return [top]
        allies = [
            s for s in accusers if public.belief.trust(s) > 0.5 and public.seat not in public.accusers[s]
        ]
        excuses = [Remark("vote.agree", ally=ally) for ally in allies[:1]]
        if len(accusers) > 1 and self._state.must_decide:
            excuses.insert(self._state.chance.randrange(2), Remark("vote.gather"))
        if not excuses:
            excuses.append(Remark("vote.hunch" if public.belief.werewolf[target] < 0.45 else "vote.weighed"))
        return [*islice(filter(self._voice.can_rephrase, excuses), 1)]

    def _is_under_fire(self) -> bool:
        """A rival claimant's accusation goes without saying, and a confessed enemy's is past arguing with."""
        public = self._public
        ignored = [
            public.seat,
            *public.confessed,
            *(public.rivals(public.role) if public.role in POWERS else ()),
        ]
        return any(
            accused == public.seat and line.event > public.last_spoke and line.day == public.day
            for accuser, accused, line in public.book.accusations()
            if accuser not in ignored
        )

    def _fill(self, target: Seat) -> None:
        """When it has nothing to assert."""
        public = self._public
        if public.book.stated_vote(public.seat):
            self._points = self._points or [Remark("vote.stands")]
            return
        if not self._points and public.last_spoke < 0:
            self._points.append(Remark("idle.opening"))
        openers = list(starters(public, target, self._state.chance))
        if openers and self._room > 0:
            self._points.append(self._state.chance.choice(openers))
        self._points = self._points or [Remark("idle.waiting")]

    def _command(self, target: Seat) -> None:
        """The power play. A madman waits for a werewolf's word, lest it lead the vote onto one."""
        book = self._public.book
        led = any(book.stated_vote(seat) == target for seat in book.claimants(Role.WEREWOLF))
        pledged = book.stated_vote(self._state.seat)
        if pledged == target:
            self._points = self._points or [Remark("vote.gloat")]
        elif self._public.role is Role.WEREWOLF or led or pledged:
            self._points += [*([Remark("vote.change")] if pledged else []), st.Will(Action.VOTE, target)]
        else:
            self._points.append(Remark("vote.await_master"))

    def _plead(self) -> None:
        if self._confessed:
            self._points = self._points or [Remark("vote.gloat")]
            return
        public = self._public
        if not self._add(reasons.for_oneself(public), self._is_unsaid):
            self._add([Remark("defence.runoff")], self._voice.can_say)
        tied = next((e.seats for e in reversed(public.view.events) if isinstance(e, Tied)), ())
        self._point_at([seat for seat in public.others if seat in tied])

    def _take_leave(self) -> None:
        self._points.append(Remark("parting.confessed" if self._confessed else "parting.cover"))
        self._point_at([] if self._confessed else self._public.others)

    def _point_at(self, seats: list[Seat]) -> None:
        public = self._public
        seats = [seat for seat in seats if public.belief.trust(seat) < 0.9]
        if seats and self._room > 0:
            target, thought = targets.vote(self._state, public, seats)
            self._thoughts.append(thought)
            self._points += [*self._reason(target), verdict_on(public, target)][-self._room :]

    def _is_unsaid(self, remark: Remark) -> bool:
        return not self._voice.has_said(remark) and self._voice.is_new_today(remark)

    def _add(self, remarks: Iterable[Remark], wanted: Callable[[Remark], bool], leaving: int = 0) -> bool:
        """The first that is wanted, if it leaves room for this many more sentences."""
        added = list(islice(filter(wanted, remarks), self._room > leaving))
        self._points += added
        return bool(added)
