"""Answers to what a seat has been asked since it last spoke. Its role is the story's to tell."""

from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.players.logic.outlook import Outlook
from wolfdesk.players.logic.story import restated
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.ledger import POWERS, Appeal

_MOST_ANSWERS = 2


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
    found = (point for appeal in asked_of(outlook)[-_MOST_ANSWERS:] for point in _answer(outlook, appeal))
    return list(dict.fromkeys(found))


def verdict_on(outlook: Outlook, seat: Seat) -> st.Estimate:
    """For a seat that it means to accuse."""
    belief = outlook.belief
    return st.Estimate(seat, Role.MADMAN if belief.madman[seat] > belief.werewolf[seat] else Role.WEREWOLF)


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
            results = book.results_of(outlook.seat)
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
