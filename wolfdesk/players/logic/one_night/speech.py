"""Builds one speech in a one-night game: claims, answers and any promise, then remarks if there is room."""

from collections.abc import Iterable, Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target
from wolfdesk.language.phrasebook import paired
from wolfdesk.players.logic import listening
from wolfdesk.players.logic.one_night import reasons
from wolfdesk.players.logic.one_night.choices import motive, trust, vote
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.players.logic.one_night.story import story
from wolfdesk.players.logic.speech import SpeechBuilder
from wolfdesk.players.logic.voice import SENTENCES, Point, Remark, owed
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import Appeal, NightReport

_WORTH_SAYING = 0.4
"""The chance above which the bot names a suspect, or proposes peace, before it has to."""


class OneNightSpeechBuilder(SpeechBuilder[OneNightPublicState]):
    def __init__(self, private: OneNightPrivateState) -> None:
        super().__init__(private, story(private))
        self._private = private
        public = self._public
        # Early on, peace scores higher than any one suspect, but proposing it would end the discussion.
        ripe = private.must_decide or public.odds.no_werewolf > _WORTH_SAYING
        self._choice = vote(private, public, (*public.others, Instead.PEACE) if ripe else public.others)
        self._asked = listening.appeals_to(private)
        if private.must_decide and len(self._points) >= SENTENCES:
            # Drop the claim to leave room for the promise. The report already implies the role.
            self._points = [point for point in self._points if not isinstance(point, st.ComingOut)]
        self._closing: list[Point] = []

    def plan(self) -> Plan:
        self._answer()
        self._close()
        self._open()
        self._defend()
        self._argue()
        if not (self._points or self._closing or self._private.may_pass):
            self._points.append(self._filler())
        if self._closing or not self._thoughts:
            self._thoughts.append(motive(self._private, self._choice))
        return self._voice.plan(self._thoughts, [*self._points, *self._closing])

    @property
    def _room(self) -> int:
        return super()._room - len(self._closing)

    def _answer(self) -> None:
        self._points += listening.small_talk(self._private)
        for appeal in self._asked:
            new = (point for point in self._answers(appeal) if point not in self._points)
            self._points += [owed(point) if isinstance(point, Remark) else point for point in new]

    def _answers(self, appeal: Appeal) -> Iterator[Point]:
        """The answers to a question. `_close` answers those about the seat's vote or suspect."""
        public, direct = self._public, appeal.asked != st.ANY
        claims_tanner = public.role is Role.TANNER
        match appeal.content:
            case st.Why(act) if listening.is_pointed(public, appeal):
                yield self._explanation(listening.last_act(public) if isinstance(act, st.Other) else act)
            case st.Joined() as which if listening.alternatives(which).keys() & set(public.others):
                yield self._pick(listening.alternatives(which))
            case st.Will(Action.VOTE) | st.Peace() if not appeal.question:
                agrees = appeal.content == _pledge(self._choice)
                yield Remark("reply.agree" if agrees else "reply.refuse", asker=appeal.seat)
            case st.Estimate("ANY", Role() as role) if not public.ledger.village.count(role):
                yield Remark("answer.no_idea", asker=appeal.seat)
            case st.ComingOut(int(target)) | st.Estimate(int(target)) if target in public.others:
                yield self._opinion(target, appeal.seat)
            case st.ComingOut() | st.Estimate(int()) if direct and public.role and not claims_tanner:
                yield st.ComingOut(public.seat, public.role)
            case st.Estimate("ANY", Role() as role) if role is not Role.WEREWOLF:
                likeliest = max(public.ledger.seats, key=lambda seat: public.odds.dealt[seat][role])
                if role is public.role and not claims_tanner:
                    yield st.ComingOut(public.seat, role)
                elif likeliest != public.seat and public.odds.dealt[likeliest][role] > _WORTH_SAYING:
                    yield st.Estimate(likeliest, role)
                else:
                    yield Remark("answer.no_idea", asker=appeal.seat)
            case st.Saw() | st.SawInCentre() | st.Stole() | st.Divined() | st.Identified() if direct:
                reports = () if public.lies_of(public.seat) else public.ledger.reports_by(public.seat)
                if told := paired(_restated(reports)):
                    yield from told
                else:
                    yield Remark("answer.no_result", asker=appeal.seat)
            case asked if listening.is_about_the_vote(asked) or asked == st.Estimate(st.ANY, Role.WEREWOLF):
                return
            case _ if listening.is_pointed(public, appeal):
                refusal = Remark("reply.refuse", asker=appeal.seat)
                yield from listening.off_topic(self._private, appeal) if appeal.question else [refusal]

    def _explanation(self, act: st.Sentence | None) -> Remark:
        public = self._public
        match act.content if isinstance(act, st.Ask) else act:
            case st.Estimate(int(seat), Role.WEREWOLF) | st.Will(Action.VOTE, int(seat)) if (
                seat in public.others
            ):
                if public.leaning_of(public.seat) != seat:
                    return Remark("why.not_accused", target=seat)
                return next(reasons.against(public, seat), Remark("why.least_trusted", target=seat))
            case st.Estimate(int(seat)) | st.Not(st.Estimate(int(seat), Role.WEREWOLF)) if (
                seat in public.others
            ):
                return Remark("favour.others_worse", target=seat)
            case st.Peace():
                return next(reasons.for_choice(public, Instead.PEACE), Remark("why.undecided"))
            case st.Saw() | st.SawInCentre() | st.Stole() | st.Divined():
                return Remark("why.blind")
            case st.ComingOut():
                return Remark("why.early" if public.role else "why.nothing_to_claim")
        return Remark("why.undecided")

    def _pick(self, options: dict[Seat, st.Estimate | st.Will]) -> st.Sentence:
        """The likeliest option of a "which?" question."""
        odds, first = self._public.odds, next(iter(options.values()))
        role = (
            first.role if isinstance(first, st.Estimate) and isinstance(first.role, Role) else Role.WEREWOLF
        )
        chances = odds.final if role is Role.WEREWOLF else odds.dealt
        seats = [seat for seat in options if seat in self._public.others]
        return st.Estimate(max(seats, key=lambda seat: chances[seat].get(role, 0)), role)

    def _opinion(self, target: Seat, asker: Seat) -> Point:
        odds, role = self._public.odds, self._public.ledger.role_of(target)
        if odds.final[target][Role.WEREWOLF] > _WORTH_SAYING:
            return st.Estimate(target, Role.WEREWOLF)
        if odds.final[target][Role.TANNER] > _WORTH_SAYING:
            return st.Estimate(target, Role.TANNER)
        if role in odds.dealt[target] and role and not 0.35 < odds.dealt[target][role] < 0.65:
            belief = st.Estimate(target, role)
            return belief if odds.dealt[target][role] > 0.5 else st.Not(belief)
        return Remark("answer.unsure", asker=asker, target=target)

    def _close(self) -> None:
        """Ends with a promise when one is due or asked for, or else with a suspicion or a call for peace."""
        private, public, choice = self._private, self._public, self._choice
        promised = public.ledger.stated_vote(private.seat)
        wanted = [appeal.content for appeal in self._asked]
        if any(map(listening.is_about_the_vote, wanted)) or (
            promised != choice and (private.must_decide or promised)
        ):
            self._closing = [_pledge(choice)]
            if promised not in (None, choice):
                self._remark([Remark("vote.change")])
            return
        asked = st.Estimate(st.ANY, Role.WEREWOLF) in wanted
        odds = public.odds
        if isinstance(choice, Instead):
            opinion: st.Sentence = st.Ask(st.ANY, st.Peace())
            chance = odds.no_werewolf
        else:
            opinion = st.Estimate(choice, Role.WEREWOLF)
            chance = odds.final[choice][Role.WEREWOLF]
        said = public.leaning_of(private.seat) == choice
        # A suspicion needs room for a reason. The first call for peace does not, as a report may explain it.
        leads = choice is Instead.PEACE and not public.calls_for_peace
        fresh = any(map(self._voice.is_new_today, reasons.for_choice(public, choice)))
        reasoned = fresh and self._room > (not leads)
        if (asked or (reasoned and not said and chance > _WORTH_SAYING)) and opinion not in self._points:
            self._closing = [opinion]

    def _open(self) -> None:
        """Adds a lead-in to a counter-claim. The lead-in is the same whether the claim is true or false."""
        public, role = self._public, self._public.role
        if not role or self._private.public.role or self._room < 1:
            return
        if public.is_contested(role) and public.ledger.most_dealt(role) == 1:
            self._points.insert(0, Remark("opening.counter", rival=public.rivals(role)[-1]))

    def _defend(self) -> None:
        public = self._public
        if not self._remark(reasons.reactions(public, self._choice)) and public.recent_accusations:
            accuser, _ = public.recent_accusations[0]
            self._remark(reasons.for_oneself(public, accuser))

    def _argue(self) -> None:
        public, choice = self._public, self._choice
        if not self._closing:
            if self._room > 1:
                self._remark(reasons.news(public))
            return
        if self._room > 1:
            self._remark(reasons.warnings(public, choice))
        if not self._remark(reasons.for_choice(public, choice)):
            self._remark(self._weak_reasons(choice))
        leads = not public.calls_for_peace and not public.backers(choice)
        if leads and self._room > 0 and st.Peace() in self._closing:
            self._closing.append(st.Ask(st.ANY, st.Peace()))

    def _weak_reasons(self, choice: Target) -> Iterator[Remark]:
        """Things to say for a vote when there is no new reason."""
        public = self._public
        backers = public.backers(choice)
        yield from (Remark("vote.agree", ally=seat) for seat in backers if trust(public.odds, seat) > 0.5)
        if len(backers) > 1:
            yield Remark("vote.gather")
        if public.leaning_of(public.seat) == choice:
            yield Remark("vote.as_before")
        yield Remark("vote.weighed" if any(reasons.for_choice(public, choice)) else "vote.hunch")

    def _filler(self) -> Point:
        """A question or small talk, for when the seat has nothing to assert."""
        public = self._public
        asked = {appeal.asked for appeal in public.ledger.appeals}
        unasked = set() if self._private.must_decide else set(public.others) - asked
        for seat in sorted(unasked, key=self._private.whims.__getitem__):
            claimed = public.ledger.role_of(seat)
            if not claimed or seat not in public.leanings:
                question = st.Will(Action.VOTE, st.ANY) if claimed else st.ComingOut(seat, st.ANY)
                return st.Inquire(seat, question)
        return Remark("vote.stands" if public.ledger.stated_vote(public.seat) else "idle.waiting")

    def _remark(self, remarks: Iterable[Remark]) -> bool:
        """Adds the first remark that is new to both this speech and the day, if there is room."""
        said = {point.key for point in self._points if isinstance(point, Remark)}
        return self._add((remark for remark in remarks if remark.key not in said), self._voice.is_new_today)


def _pledge(target: Target) -> st.Sentence:
    return st.Peace() if isinstance(target, Instead) else st.Will(Action.VOTE, target)


def _restated(reports: Iterable[NightReport]) -> Iterator[st.Sentence]:
    for report in reports:
        if report.target is Instead.KEEP:
            yield st.KEPT
        elif report.card and report.target is Instead.CENTRE:
            yield st.SawInCentre(report.card)
        elif report.card and isinstance(report.target, int):
            yield (st.Saw if report.role is Role.SEER else st.Stole)(report.target, report.card)
