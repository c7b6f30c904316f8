"""Answers to what a seat has been asked since it last spoke, and questions and views of its own."""

import random
from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.players.logic.outlook import Outlook
from wolfdesk.players.logic.story import restated
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.ledger import POWERS, Appeal

_MOST_ANSWERS = 2
_MOST_QUESTIONS_A_DAY = 2


def asked_of(outlook: Outlook) -> list[Appeal]:
    return [
        appeal
        for appeal in outlook.book.appeals
        if appeal.asked == outlook.seat != appeal.seat and appeal.line.event > outlook.last_spoke
    ]


def is_asked_for_vote(outlook: Outlook) -> bool:
    return any(isinstance(a.content, st.Will) and a.content.action is Action.VOTE for a in asked_of(outlook))


def is_asked_for_suspect(outlook: Outlook) -> bool:
    return any(isinstance(a.content, st.Estimate) and a.content.target == st.ANY for a in asked_of(outlook))


def answers(outlook: Outlook) -> list[Point]:
    return [point for appeal in asked_of(outlook)[-_MOST_ANSWERS:] for point in _answer(outlook, appeal)]


def starters(outlook: Outlook, suspect: Seat, chance: random.Random) -> Iterator[st.Sentence]:
    """What moves the talk on, for a seat with no case to make."""
    book = outlook.book
    today = [appeal for appeal in book.appeals if appeal.line.day == outlook.day]
    asked = {appeal.asked for appeal in today if appeal.question}
    seers = [seat for seat in outlook.rivals(Role.SEER) if seat in book.alive]
    on_record = {accuser for accusers in outlook.accusers.values() for accuser in accusers}
    undecided = [seat for seat in outlook.others if seat not in asked | on_record]
    if undecided and len(asked) < _MOST_QUESTIONS_A_DAY:
        seat = suspect if suspect in undecided else chance.choice(undecided)
        questions: list[st.Sentence] = [st.Estimate(st.ANY, Role.WEREWOLF), st.Will(Action.VOTE, st.ANY)]
        questions += [st.Estimate(seer, st.ANY) for seer in seers if seer != seat and len(seers) > 1]
        yield st.Inquire(seat, chance.choice(questions))
    greys = [seat for seat in outlook.greys if not outlook.accusers[seat]]
    if (
        seers
        and greys
        and outlook.role is not Role.SEER
        and not outlook.last_chance
        and len(asked) == len(today)
    ):
        yield st.Ask(st.ANY, st.Will(Action.DIVINE, chance.choice(greys)))
    backed = {opinion.target for opinion in book.opinions if opinion.seat == outlook.seat}
    for seer in seers if outlook.is_contested(Role.SEER) else ():
        if outlook.belief.trust(seer) > 0.65 and seer not in backed:
            yield st.Estimate(seer, Role.SEER)


def verdict_on(outlook: Outlook, seat: Seat) -> st.Sentence:
    """For a seat that it means to accuse. A false claimant may be only the madman."""
    role = outlook.book.role_of(seat)
    if role in POWERS and outlook.belief.werewolf[seat] < 0.6:
        return st.Not(st.Estimate(seat, role))
    return st.Estimate(seat, Role.WEREWOLF)


def _answer(outlook: Outlook, appeal: Appeal) -> Iterator[Point]:
    book = outlook.book
    match appeal.content:
        case st.ComingOut() if outlook.role:
            yield st.ComingOut(outlook.seat, outlook.role)
        case st.Estimate(int(target)) if target == outlook.seat:
            yield Remark("defence.plain", accuser=appeal.seat)
        case st.Estimate(int(target)) if target in book.seats:
            yield _opinion(outlook, target, appeal.seat)
        case st.Estimate(role=Role() as role) if role in POWERS:
            if role is outlook.role:
                yield st.ComingOut(outlook.seat, role)
            elif claimants := outlook.rivals(role):
                yield _opinion(outlook, max(claimants, key=outlook.belief.trust), appeal.seat)
        case st.Divined(target) | st.Identified(target):
            results = [result for result in book.results_of(outlook.seat) if result.target != outlook.seat]
            wanted = [result for result in results if result.target == target] or results
            yield restated(wanted[-1]) if wanted else Remark("answer.no_result", asker=appeal.seat)
        case st.Will(Action.DIVINE, target) if outlook.role is Role.SEER:
            read = [result.target for result in book.results_of(outlook.seat)]
            willing = target in outlook.others and target not in read
            yield (
                st.Will(Action.DIVINE, target) if willing else Remark("answer.own_choice", asker=appeal.seat)
            )
        case st.Will(Action.DIVINE | Action.GUARD):
            yield Remark("answer.no_comment", asker=appeal.seat)
        case st.Did(Action.VOTE):
            votes = [vote.target for vote in book.votes if vote.seat == outlook.seat]
            yield from (st.Did(Action.VOTE, target) for target in votes[-1:])


def _opinion(outlook: Outlook, target: Seat, asker: Seat) -> Point:
    trust, role = outlook.belief.trust(target), outlook.book.role_of(target)
    if trust < 0.4:
        return verdict_on(outlook, target)
    if trust > 0.7:
        return st.Estimate(target, role or Role.VILLAGER)
    return Remark("answer.unsure", asker=asker, target=target)
