"""What goes into one speech: the story, any answers and any promise, then what there is room for."""

from collections.abc import Iterable, Iterator
from itertools import islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target
from wolfdesk.players.logic.one_night import reasons
from wolfdesk.players.logic.one_night.choices import motive, trust, vote
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.story import story
from wolfdesk.players.logic.voice import SENTENCES, Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import Appeal, NightReport

_MOST_ANSWERS = 2
_WORTH_SAYING = 0.4
"""The chance from which it names a suspect, or proposes peace, before it has to."""


class OneNightSpeechBuilder:
    def __init__(self, state: OneNightPrivateState, voice: Voice) -> None:
        self._state = state
        self._voice = voice
        self._story = story(state)
        self._public = public = state.public.after(self._story.statements)
        # While little is known, peace beats every single suspect, and calling for it would end the search.
        ripe = state.must_decide or public.odds.no_werewolf > _WORTH_SAYING
        self._choice = vote(state, public, (*public.others, Instead.PEACE) if ripe else public.others)
        self._asked = [
            appeal
            for appeal in public.book.appeals
            if appeal.seat != state.seat
            and appeal.line.event > public.last_spoke
            and (appeal.asked == state.seat or (appeal.asked == st.ANY and appeal.question))
        ][-_MOST_ANSWERS:]
        self._points = _paired(self._story.statements)
        if state.must_decide and len(self._points) >= SENTENCES:
            # A retraction, a report and a promise fill a speech, and the report says what the claim would.
            self._points = [point for point in self._points if not isinstance(point, st.ComingOut)]
        self._closing: list[Point] = []

    def plan(self) -> Plan:
        self._answer()
        self._close()
        self._open()
        self._defend()
        self._argue()
        if not self._points and not self._closing:
            self._points.append(self._filler())
        thoughts = [Remark(self._story.why)] if self._story.why else []
        if self._closing or not thoughts:
            thoughts.append(motive(self._state, self._choice))
        return self._voice.plan(thoughts, [*self._points, *self._closing])

    @property
    def _room(self) -> int:
        return SENTENCES - len(self._points) - len(self._closing)

    def _answer(self) -> None:
        for appeal in self._asked:
            self._points += [point for point in self._answers(appeal) if point not in self._points]

    def _answers(self, appeal: Appeal) -> Iterator[Point]:
        """A question about its vote or its suspect is answered by its closing words."""
        public, direct = self._public, appeal.asked != st.ANY
        match appeal.content:
            case st.ComingOut(int(target)) | st.Estimate(int(target)) if target in public.others:
                yield self._opinion(target, appeal.seat)
            case st.ComingOut() | st.Estimate(int()) if (
                direct and public.role and public.role is not Role.TANNER
            ):
                yield st.ComingOut(public.seat, public.role)
            case st.Estimate("ANY", Role() as role) if role is not Role.WEREWOLF:
                likeliest = max(public.book.seats, key=lambda seat: public.odds.dealt[seat][role])
                if role is public.role and role is not Role.TANNER:
                    yield st.ComingOut(public.seat, role)
                elif likeliest != public.seat and public.odds.dealt[likeliest][role] > _WORTH_SAYING:
                    yield st.Estimate(likeliest, role)
                else:
                    yield Remark("answer.no_idea", asker=appeal.seat)
            case st.Saw() | st.SawInCentre() | st.Stole() | st.Divined() | st.Identified() if direct:
                liar = any(clash.liar == public.seat for clash in public.clashes)
                reports = () if liar else public.book.reports_by(public.seat)
                yield from _paired(_restated(reports)) or [Remark("answer.no_result", asker=appeal.seat)]

    def _opinion(self, target: Seat, asker: Seat) -> Point:
        odds, role = self._public.odds, self._public.book.role_of(target)
        if odds.final[target][Role.WEREWOLF] > _WORTH_SAYING:
            return st.Estimate(target, Role.WEREWOLF)
        if odds.final[target][Role.TANNER] > _WORTH_SAYING:
            return st.Estimate(target, Role.TANNER)
        if role and not 0.35 < odds.dealt[target][role] < 0.65:
            belief = st.Estimate(target, role)
            return belief if odds.dealt[target][role] > 0.5 else st.Not(belief)
        return Remark("answer.unsure", asker=asker, target=target)

    def _close(self) -> None:
        """A promise when it is due or asked for, or else a suspicion or a proposal that is worth making."""
        state, public, choice = self._state, self._public, self._choice
        promised = public.book.stated_vote(state.seat)
        wanted = [appeal.content for appeal in self._asked]
        if any(map(_is_about_the_vote, wanted)) or (promised != choice and (state.must_decide or promised)):
            self._closing = [_pledge(choice)]
            if promised not in (None, choice):
                self._add([Remark("vote.change")])
            return
        asked = st.Estimate(st.ANY, Role.WEREWOLF) in wanted
        odds = public.odds
        if isinstance(choice, Instead):
            opinion: st.Sentence = st.Ask(st.ANY, st.Peace())
            chance = odds.no_werewolf
        else:
            opinion = st.Estimate(choice, Role.WEREWOLF)
            chance = odds.final[choice][Role.WEREWOLF]
        said = public.leaning_of(state.seat) == choice
        # A bare suspicion persuades nobody, whereas the first call for peace may follow from a report.
        leads = choice is Instead.PEACE and not public.calls_for_peace
        fresh = any(map(self._voice.is_new_today, reasons.for_choice(public, choice)))
        reasoned = fresh and self._room > (not leads)
        if (asked or (reasoned and not said and chance > _WORTH_SAYING)) and opinion not in self._points:
            self._closing = [opinion]

    def _open(self) -> None:
        """To a new story. It depends on what all can see, never on whether the story is true."""
        public, role = self._public, self._public.role
        if not role or role is self._state.public.role or self._room < 1:
            return
        rivals = [seat for seat in public.book.claimants(role) if seat != public.seat]
        if public.is_contested(role) and public.book.most_dealt(role) == 1 and not self._state.public.role:
            self._points.insert(0, Remark("opening.counter", rival=rivals[-1]))

    def _defend(self) -> None:
        public = self._public
        if self._add(reasons.reactions(public, self._choice)):
            return
        accusers = [
            by
            for by, accused, line in sorted(public.book.accusations(), key=lambda said: said[2])
            if accused == public.seat != by and line.event > public.last_spoke
        ]
        if accusers:
            self._add(reasons.for_oneself(public, accusers[0]))

    def _argue(self) -> None:
        public, choice = self._public, self._choice
        if not self._closing:
            if self._room > 1:
                self._add(reasons.news(public))
            return
        if self._room > 1:
            self._add(reasons.warnings(public, choice))
        if not self._add(reasons.for_choice(public, choice)):
            self._add(self._excuses(choice))
        leads = not public.calls_for_peace and not public.backers(choice)
        if leads and self._room > 0 and st.Peace() in self._closing:
            self._closing.append(st.Ask(st.ANY, st.Peace()))

    def _excuses(self, choice: Target) -> Iterator[Remark]:
        """For want of a new reason."""
        public = self._public
        backers = public.backers(choice)
        yield from (Remark("vote.agree", ally=seat) for seat in backers if trust(public.odds, seat) > 0.5)
        if len(backers) > 1:
            yield Remark("vote.gather")
        if public.leaning_of(public.seat) == choice:
            yield Remark("vote.as_before")
        yield Remark("vote.weighed" if any(reasons.for_choice(public, choice)) else "vote.hunch")

    def _filler(self) -> Point:
        """When it has nothing to assert."""
        public = self._public
        asked = {appeal.asked for appeal in public.book.appeals}
        unasked = set() if self._state.must_decide else set(public.others) - asked
        for seat in sorted(unasked, key=self._state.whims.__getitem__):
            claimed = public.book.role_of(seat)
            if not claimed or seat not in public.leanings:
                return st.Inquire(
                    seat, st.Will(Action.VOTE, st.ANY) if claimed else st.ComingOut(seat, st.ANY)
                )
        return Remark("vote.stands" if public.book.stated_vote(public.seat) else "idle.waiting")

    def _add(self, remarks: Iterable[Remark]) -> bool:
        """The first that the table has not heard, if there is room."""
        said = {point.key for point in self._points if isinstance(point, Remark)}
        fresh = (remark for remark in remarks if remark.key not in said and self._voice.is_new_today(remark))
        added = list(islice(fresh, self._room > 0))
        self._points += added
        return bool(added)


def _pledge(target: Target) -> st.Sentence:
    return st.Peace() if isinstance(target, Instead) else st.Will(Action.VOTE, target)


def _is_about_the_vote(asked: st.Sentence) -> bool:
    return isinstance(asked, st.Peace) or (isinstance(asked, st.Will) and asked.action is Action.VOTE)


def _restated(reports: Iterable[NightReport]) -> Iterator[st.Sentence]:
    for report in reports:
        if report.target is Instead.KEEP:
            yield st.KEPT
        elif report.card and report.target is Instead.CENTRE:
            yield st.SawInCentre(report.card)
        elif report.card and isinstance(report.target, int):
            yield (st.Saw if report.role is Role.SEER else st.Stole)(report.target, report.card)


def _paired(statements: Iterable[st.Sentence]) -> list[Point]:
    """Both centre cards make one sentence."""
    points: list[Point] = []
    for statement in statements:
        if (
            points
            and isinstance(last := points[-1], st.SawInCentre)
            and isinstance(statement, st.SawInCentre)
        ):
            points[-1] = (last, statement)
        else:
            points.append(statement)
    return points
