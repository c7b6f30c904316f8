"""What goes into one public speech: the story and any answers, then what there is room for."""

from collections.abc import Callable, Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.players.logic import reasons, targets
from wolfdesk.players.logic.answers import (
    answers,
    is_asked_for_suspect,
    is_asked_for_vote,
    verdict_on,
)
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.story import story
from wolfdesk.players.logic.voice import Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import POWERS

_SENTENCES = 3
_CONVINCED = 0.6


class Speech:
    def __init__(self, mind: Mind, voice: Voice) -> None:
        self._mind = mind
        self._voice = voice
        self._story = story(mind)
        self._outlook = mind.outlook.after(self._story.statements)
        self._thoughts = self._story.thoughts
        self._points: list[Point] = [*self._story.statements]
        self._points += [point for point in answers(self._outlook) if point not in self._points]

    def plan(self) -> Plan:
        match self._mind.request.phase:
            case Phase.DEFENCE:
                self._plead()
            case Phase.LAST_WORDS:
                self._take_leave()
            case _ if self._mind.request.day == 0:
                self._greet()
            case _:
                self._talk()
        return self._voice.plan(self._thoughts or [Remark("listen")], [*self._opening(), *self._points])

    @property
    def _room(self) -> int:
        return _SENTENCES - len(self._points)

    def _opening(self) -> list[Remark]:
        """It depends on what all can see, never on whether the claim is true."""
        role, before = self._outlook.role, self._mind.outlook.role
        if role is before or role in (None, Role.VILLAGER):
            return []
        if role not in POWERS:
            return [Remark("opening.power_play")]
        if self._room < 1:
            return []
        if self._outlook.is_contested(role):
            return [Remark("opening.counter", rival=self._outlook.rivals(role)[-1])]
        return [Remark("opening.cornered")] if self._mind.is_cornered else []

    def _greet(self) -> None:
        self._add(reasons.news(self._outlook), self._voice.is_news)
        if not self._points:
            self._points.append(Remark("idle.greeting" if self._outlook.last_spoke < 0 else "idle.eve"))

    def _talk(self) -> None:
        mind, outlook = self._mind, self._outlook
        target, thought = targets.vote(mind, outlook, outlook.others)
        self._thoughts.append(thought)
        if outlook.role in (Role.WEREWOLF, Role.MADMAN):
            self._command(target)
            return
        case = self._case(target)
        if self._is_under_fire():
            self._add(reasons.for_oneself(outlook), self._is_unsaid, leaving=min(1, len(case)))
        elif not self._story.why and (mind.request.round == 1 or not case):
            told = self._add(reasons.news(outlook), self._voice.is_news, leaving=len(case))
            if not told and len(self._points) + len(case) < 2:
                self._add(reasons.todays_news(outlook), self._voice.is_new_today)
        # The reasons give way before the suspicion or the promise does.
        self._points += case[-max(1, self._room) :]
        if not self._points:
            self._points += self._idle(target)

    def _case(self, target: Seat) -> list[Point]:
        """A reason, then a suspicion or a promise. Nothing, if it has said as much already."""
        mind, outlook = self._mind, self._outlook
        pledged = outlook.book.stated_vote(mind.seat)
        pledge = st.Will(Action.VOTE, target)
        if pledged == target:
            return [pledge] if is_asked_for_vote(outlook) else []
        reason = self._reason(target)
        if pledged:
            return [*reason, Remark("vote.change"), pledge]
        last_round = mind.request.round >= outlook.book.village.rounds
        if last_round or is_asked_for_vote(outlook) or outlook.belief.werewolf[target] > _CONVINCED:
            return [*(reason or self._excuse(target)), pledge]
        if mind.seat in outlook.accusers[target] and not is_asked_for_suspect(outlook):
            return []
        if reason or is_asked_for_suspect(outlook) or (mind.style.eager and not self._points):
            return [*(reason or self._excuse(target)), verdict_on(outlook, target)]
        return []

    def _reason(self, target: Seat) -> list[Point]:
        """The best that the table has not heard today."""
        fresh = (
            reason for reason in reasons.against(self._outlook, target) if self._voice.is_new_today(reason)
        )
        return [reason for reason in (next(fresh, None),) if reason and not self._just_reported(target)]

    def _just_reported(self, target: Seat) -> bool:
        return st.Divined(target, Species.WEREWOLF) in self._points

    def _excuse(self, target: Seat) -> list[Point]:
        """For want of a new reason."""
        outlook = self._outlook
        accusers = outlook.accusers[target]
        allies = [seat for seat in accusers if seat != outlook.seat and outlook.belief.trust(seat) > 0.2]
        if self._just_reported(target) or outlook.seat in accusers:
            return []
        if len(allies) > 1 and self._mind.chance.random() < 0.5:
            return [Remark("vote.gather")]
        if allies:
            return [Remark("vote.agree", ally=allies[0])]
        return [Remark("vote.hunch" if outlook.belief.werewolf[target] < _CONVINCED else "vote.weighed")]

    def _is_under_fire(self) -> bool:
        outlook = self._outlook
        return any(
            accused == outlook.seat != accuser and line.event > outlook.last_spoke and line.day == outlook.day
            for accuser, accused, line in outlook.book.accusations()
        )

    def _idle(self, target: Seat) -> Iterator[Point]:
        outlook, chance = self._outlook, self._mind.chance
        book = outlook.book
        if book.stated_vote(outlook.seat):
            yield Remark("vote.stands")
            return
        asked = {appeal.asked for appeal in book.appeals if appeal.line.day == outlook.day}
        heard = {accuser for accusers in outlook.accusers.values() for accuser in accusers}
        quiet = [seat for seat in outlook.others if seat not in asked | heard]
        if outlook.last_spoke < 0:
            yield Remark("idle.opening")
        if quiet and len(asked) < 2 and chance.random() < 0.6:
            question = chance.choice((st.Estimate(st.ANY, Role.WEREWOLF), st.Will(Action.VOTE, st.ANY)))
            yield st.Inquire(target if target in quiet else chance.choice(quiet), question)
        elif outlook.last_spoke >= 0:
            yield Remark("idle.waiting")

    def _command(self, target: Seat) -> None:
        """The power play. A madman waits for a werewolf's word, lest it lead the vote onto one."""
        book = self._outlook.book
        led = any(book.stated_vote(seat) == target for seat in book.claimants(Role.WEREWOLF))
        pledged = book.stated_vote(self._mind.seat)
        if pledged == target:
            self._points.append(Remark("vote.gloat"))
        elif self._outlook.role is Role.WEREWOLF or led or pledged:
            self._points += [*([Remark("vote.change")] if pledged else []), st.Will(Action.VOTE, target)]
        else:
            self._points.append(Remark("vote.await_master"))

    def _plead(self) -> None:
        outlook = self._outlook
        if not self._add(reasons.for_oneself(outlook), self._is_unsaid):
            self._points.append(Remark("defence.runoff"))
        tied = outlook.view.board.ballots[-1].tally
        self._point_at(
            [seat for seat, voters in tied if len(voters) == len(tied[0][1]) and seat != outlook.seat]
        )

    def _take_leave(self) -> None:
        confessed = self._outlook.role in (Role.WEREWOLF, Role.MADMAN)
        if not confessed:
            self._points.append(Remark("parting.cover"))
            self._point_at(self._outlook.others)
        else:
            self._points.append(Remark("parting.confessed"))

    def _point_at(self, seats: list[Seat]) -> None:
        outlook = self._outlook
        seats = [seat for seat in seats if seat not in self._mind.pack and outlook.belief.trust(seat) < 0.9]
        if seats and self._room > 0 and outlook.role not in (Role.WEREWOLF, Role.MADMAN):
            target, thought = targets.vote(self._mind, outlook, seats)
            self._thoughts.append(thought)
            self._points += [*(self._reason(target) if self._room > 1 else []), verdict_on(outlook, target)]

    def _is_unsaid(self, remark: Remark) -> bool:
        return not self._voice.has_said(remark) and self._voice.can_say(remark)

    def _add(self, remarks: Iterator[Remark], wanted: Callable[[Remark], bool], leaving: int = 0) -> bool:
        """The first that is wanted, if it leaves room for this many more sentences."""
        remark = next(filter(wanted, remarks), None) if self._room > leaving else None
        self._points += [remark] if remark else []
        return remark is not None
