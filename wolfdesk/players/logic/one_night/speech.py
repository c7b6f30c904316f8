"""What goes into one speech: the story, any answers and any promise, then what there is room for."""

from collections.abc import Iterable, Iterator
from itertools import islice

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target
from wolfdesk.players.logic.one_night import reasons
from wolfdesk.players.logic.one_night.choices import motive, trust, vote
from wolfdesk.players.logic.one_night.mind import Mind
from wolfdesk.players.logic.one_night.story import story
from wolfdesk.players.logic.voice import SENTENCES, Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import Appeal, Report

_MOST_ANSWERS = 2
_WORTH_SAYING = 0.4
"""The chance from which it names a suspect, or proposes peace, before it has to."""


class Speech:
    def __init__(self, mind: Mind, voice: Voice) -> None:
        self._mind = mind
        self._voice = voice
        self._story = story(mind)
        self._outlook = outlook = mind.outlook.after(self._story.statements)
        # While little is known, peace beats every single suspect, and calling for it would end the search.
        ripe = mind.must_decide or outlook.odds.no_werewolf > _WORTH_SAYING
        self._choice = vote(mind, outlook, (*outlook.others, Instead.PEACE) if ripe else outlook.others)
        self._asked = [
            appeal
            for appeal in outlook.book.appeals
            if appeal.seat != mind.seat
            and appeal.line.event > outlook.last_spoke
            and (appeal.asked == mind.seat or (appeal.asked == st.ANY and appeal.question))
        ][-_MOST_ANSWERS:]
        self._points = _paired(self._story.statements)
        if mind.must_decide and len(self._points) >= SENTENCES:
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
            thoughts.append(motive(self._mind, self._choice))
        return self._voice.plan(thoughts, [*self._points, *self._closing])

    @property
    def _room(self) -> int:
        return SENTENCES - len(self._points) - len(self._closing)

    def _answer(self) -> None:
        for appeal in self._asked:
            self._points += [point for point in self._answers(appeal) if point not in self._points]

    def _answers(self, appeal: Appeal) -> Iterator[Point]:
        """A question about its vote or its suspect is answered by its closing words."""
        outlook, direct = self._outlook, appeal.asked != st.ANY
        match appeal.content:
            case st.ComingOut(int(target)) | st.Estimate(int(target)) if target in outlook.others:
                yield self._opinion(target, appeal.seat)
            case st.ComingOut() | st.Estimate(int()) if (
                direct and outlook.role and outlook.role is not Role.TANNER
            ):
                yield st.ComingOut(outlook.seat, outlook.role)
            case st.Estimate("ANY", Role() as role) if role is not Role.WEREWOLF:
                likeliest = max(outlook.book.seats, key=lambda seat: outlook.odds.dealt[seat][role])
                if role is outlook.role and role is not Role.TANNER:
                    yield st.ComingOut(outlook.seat, role)
                elif likeliest != outlook.seat and outlook.odds.dealt[likeliest][role] > _WORTH_SAYING:
                    yield st.Estimate(likeliest, role)
                else:
                    yield Remark("answer.no_idea", asker=appeal.seat)
            case st.Saw() | st.SawInCentre() | st.Stole() | st.Divined() | st.Identified() if direct:
                liar = any(clash.liar == outlook.seat for clash in outlook.clashes)
                reports = () if liar else outlook.book.reports_by(outlook.seat)
                yield from _paired(_restated(reports)) or [Remark("answer.no_result", asker=appeal.seat)]

    def _opinion(self, target: Seat, asker: Seat) -> Point:
        odds, role = self._outlook.odds, self._outlook.book.role_of(target)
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
        mind, outlook, choice = self._mind, self._outlook, self._choice
        promised = outlook.book.stated_vote(mind.seat)
        wanted = [appeal.content for appeal in self._asked]
        if any(map(_is_about_the_vote, wanted)) or (promised != choice and (mind.must_decide or promised)):
            self._closing = [_pledge(choice)]
            if promised not in (None, choice):
                self._add([Remark("vote.change")])
            return
        asked = st.Estimate(st.ANY, Role.WEREWOLF) in wanted
        odds = outlook.odds
        if isinstance(choice, Instead):
            opinion: st.Sentence = st.Ask(st.ANY, st.Peace())
            chance = odds.no_werewolf
        else:
            opinion = st.Estimate(choice, Role.WEREWOLF)
            chance = odds.final[choice][Role.WEREWOLF]
        said = outlook.leaning_of(mind.seat) == choice
        # A bare suspicion persuades nobody, whereas the first call for peace may follow from a report.
        leads = choice is Instead.PEACE and not outlook.calls_for_peace
        fresh = any(map(self._voice.is_new_today, reasons.for_choice(outlook, choice)))
        reasoned = fresh and self._room > (not leads)
        if (asked or (reasoned and not said and chance > _WORTH_SAYING)) and opinion not in self._points:
            self._closing = [opinion]

    def _open(self) -> None:
        """To a new story. It depends on what all can see, never on whether the story is true."""
        outlook, role = self._outlook, self._outlook.role
        if not role or role is self._mind.outlook.role or self._room < 1:
            return
        rivals = [seat for seat in outlook.book.claimants(role) if seat != outlook.seat]
        if outlook.is_contested(role) and outlook.book.most_dealt(role) == 1 and not self._mind.outlook.role:
            self._points.insert(0, Remark("opening.counter", rival=rivals[-1]))

    def _defend(self) -> None:
        outlook = self._outlook
        if self._add(reasons.reactions(outlook, self._choice)):
            return
        accusers = [
            by
            for by, accused, line in sorted(outlook.book.accusations(), key=lambda said: said[2])
            if accused == outlook.seat != by and line.event > outlook.last_spoke
        ]
        if accusers:
            self._add(reasons.for_oneself(outlook, accusers[0]))

    def _argue(self) -> None:
        outlook, choice = self._outlook, self._choice
        if not self._closing:
            if self._room > 1:
                self._add(reasons.news(outlook))
            return
        if self._room > 1:
            self._add(reasons.warnings(outlook, choice))
        if not self._add(reasons.for_choice(outlook, choice)):
            self._add(self._excuses(choice))
        leads = not outlook.calls_for_peace and not outlook.backers(choice)
        if leads and self._room > 0 and st.Peace() in self._closing:
            self._closing.append(st.Ask(st.ANY, st.Peace()))

    def _excuses(self, choice: Target) -> Iterator[Remark]:
        """For want of a new reason."""
        outlook = self._outlook
        backers = outlook.backers(choice)
        yield from (Remark("vote.agree", ally=seat) for seat in backers if trust(outlook.odds, seat) > 0.5)
        if len(backers) > 1:
            yield Remark("vote.gather")
        if outlook.leaning_of(outlook.seat) == choice:
            yield Remark("vote.as_before")
        yield Remark("vote.weighed" if any(reasons.for_choice(outlook, choice)) else "vote.hunch")

    def _filler(self) -> Point:
        """When it has nothing to assert."""
        outlook = self._outlook
        asked = {appeal.asked for appeal in outlook.book.appeals}
        unasked = set() if self._mind.must_decide else set(outlook.others) - asked
        for seat in sorted(unasked, key=self._mind.whims.__getitem__):
            claimed = outlook.book.role_of(seat)
            if not claimed or seat not in outlook.leanings:
                return st.Inquire(
                    seat, st.Will(Action.VOTE, st.ANY) if claimed else st.ComingOut(seat, st.ANY)
                )
        return Remark("vote.stands" if outlook.book.stated_vote(outlook.seat) else "idle.waiting")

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


def _restated(reports: Iterable[Report]) -> Iterator[st.Sentence]:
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
