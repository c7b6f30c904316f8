"""A seat's answers to what it was asked since it last spoke, and its own questions and opinions."""

import random
from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Winner
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.speech import MOST_ANSWERS
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.ledger import Appeal
from wolfdesk.reasoning.story import restated

_MOST_QUESTIONS_A_DAY = 2


def _asked_of(public: MultiDayPublicState) -> list[Appeal]:
    return [appeal for appeal in public.recent_appeals if appeal.asked == public.seat]


def is_asked_for_vote(public: MultiDayPublicState) -> bool:
    return any(isinstance(a.content, st.Will) and a.content.action is Action.VOTE for a in _asked_of(public))


def is_asked_for_suspect(public: MultiDayPublicState) -> bool:
    return any(isinstance(a.content, st.Estimate) and a.content.target == st.ANY for a in _asked_of(public))


def answers(public: MultiDayPublicState) -> list[Point]:
    return [point for appeal in _asked_of(public)[-MOST_ANSWERS:] for point in _answer(public, appeal)]


def starters(public: MultiDayPublicState, suspect: Seat, chance: random.Random) -> Iterator[st.Sentence]:
    """Questions, requests and opinions that keep the talk going, for a seat with no case to make."""
    ledger = public.ledger
    today = [appeal for appeal in ledger.appeals if appeal.line.day == public.day]
    asked = {appeal.asked for appeal in today if appeal.question}
    seers = [seat for seat in public.rivals(Role.SEER) if seat in ledger.alive]
    on_record = {accuser for accusers in public.accusers.values() for accuser in accusers}
    undecided = [seat for seat in public.others if seat not in asked | on_record]
    if undecided and len(asked) < _MOST_QUESTIONS_A_DAY:
        seat = suspect if suspect in undecided else chance.choice(undecided)
        questions: list[st.Sentence] = [st.Estimate(st.ANY, Role.WEREWOLF), st.Will(Action.VOTE, st.ANY)]
        questions += [st.Estimate(seer, st.ANY) for seer in seers if seer != seat and len(seers) > 1]
        yield st.Inquire(seat, chance.choice(questions))
    greys = [seat for seat in public.greys if not public.accusers[seat]]
    may_request = public.role is not Role.SEER and not public.last_chance and len(asked) == len(today)
    if seers and greys and may_request:
        yield st.Ask(st.ANY, st.Will(Action.DIVINE, chance.choice(greys)))
    backed = {opinion.target for opinion in ledger.opinions if opinion.seat == public.seat}
    for seer in seers if public.is_contested(Role.SEER) else ():
        if public.belief.trust(seer) > 0.65 and seer not in backed:
            yield st.Estimate(seer, Role.SEER)


def verdict_on(public: MultiDayPublicState, seat: Seat) -> st.Sentence:
    """The accusation to make against a seat. A false claimant may be only the madman."""
    role = public.ledger.role_of(seat)
    if public.belief.fox[seat] > 0.5:
        return st.Estimate(
            seat, next(each for each in public.ledger.village.dealt if each.side is Winner.FOX)
        )
    if role in POWERS and public.belief.werewolf[seat] < 0.6:
        return st.Not(st.Estimate(seat, role))
    return st.Estimate(seat, Role.WEREWOLF)


def _answer(public: MultiDayPublicState, appeal: Appeal) -> Iterator[Point]:
    ledger = public.ledger
    match appeal.content:
        case st.ComingOut() if public.role:
            yield st.ComingOut(public.seat, public.role)
        case st.Estimate(int(target)) if target == public.seat:
            yield Remark("defence.plain", accuser=appeal.seat)
        case st.Estimate(int(target)) if target in ledger.seats:
            yield _opinion(public, target, appeal.seat)
        case st.Estimate(role=Role() as role) if role in POWERS:
            if role is public.role:
                yield st.ComingOut(public.seat, role)
            elif claimants := public.rivals(role):
                yield _opinion(public, max(claimants, key=public.belief.trust), appeal.seat)
        case st.Divined(target) | st.Identified(target):
            results = [result for result in ledger.results_of(public.seat) if result.target != public.seat]
            wanted = [result for result in results if result.target == target] or results
            yield restated(wanted[-1]) if wanted else Remark("answer.no_result", asker=appeal.seat)
        case st.Will(Action.DIVINE, target) if public.role is Role.SEER:
            read = [result.target for result in ledger.results_of(public.seat)]
            if target in public.others and target not in read:
                yield st.Will(Action.DIVINE, target)
            else:
                yield Remark("answer.own_choice", asker=appeal.seat)
        case st.Will(Action.DIVINE | Action.GUARD):
            yield Remark("answer.no_comment", asker=appeal.seat)
        case st.Did(Action.VOTE):
            votes = [vote.target for vote in ledger.votes if vote.seat == public.seat]
            yield from (st.Did(Action.VOTE, target) for target in votes[-1:])


def _opinion(public: MultiDayPublicState, target: Seat, asker: Seat) -> Point:
    trust, role = public.belief.trust(target), public.ledger.role_of(target)
    if trust < 0.4:
        return verdict_on(public, target)
    if trust > 0.7:
        return st.Estimate(target, role or Role.VILLAGER)
    return Remark("answer.unsure", asker=asker, target=target)
