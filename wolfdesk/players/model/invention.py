"""The results that a seat has to make up for a role that it only claims."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeAlias

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat
from wolfdesk.players.model.story import result
from wolfdesk.players.model.wording import Wording
from wolfdesk.reasoning.contradictions import claimable, objections
from wolfdesk.reasoning.ledger import Ledger

Options: TypeAlias = Mapping[str, Sequence[st.Sentence]]
Pick: TypeAlias = Callable[[Options, Sequence[st.Sentence]], Awaitable[Sequence[st.Sentence]]]
"""Has the model choose, given what it has made up so far."""


async def invent(claims: Ledger, me: Seat, role: Role, wording: Wording, pick: Pick) -> list[st.Sentence]:
    """One at a time, so that each is chosen from those that the rules and the story still allow."""
    said: list[st.Sentence] = []
    offer = _one_night if claims.village.one_night else _multi_day
    while options := offer(claims.after(me, said), me, role, wording):
        said += await pick(options, said)
    return said


def _multi_day(claims: Ledger, me: Seat, role: Role, wording: Wording) -> Options:
    narrator = wording.narrator
    if role is Role.BODYGUARD:
        today = claims.now.day
        due = today > 1 and not any(r.seat == me and r.line.day == today for r in claims.guard_reports)
        others = (seat for seat in claims.alive if seat != me and due)
        guards = (st.Did(Action.GUARD, seat) for seat in others)
        return {" ".join(wording.points([guard])): [guard] for guard in guards}
    return {
        wording.say("claim", "result", name=narrator.name(target), result=narrator.species(species)): [
            result(role, target, species)
        ]
        for target, species in claimable(claims, me, role)
    }


def _one_night(claims: Ledger, me: Seat, role: Role, wording: Wording) -> Options:
    narrator, reports = wording.narrator, claims.reports_of(me)
    cards = [card for card in Role if claims.village.count(card) and card is not role]

    def label(target: Seat | Instead, card: Role) -> str:
        return wording.say("claim", "result", name=narrator.target(target), result=narrator.role(card))

    options: dict[str, st.Sentence] = {}
    if role in (Role.SEER, Role.THIEF) and not reports:
        kind = st.Saw if role is Role.SEER else st.Stole
        options |= {
            label(seat, card): kind(seat, card) for seat in claims.seats if seat != me for card in cards
        }
    if role is Role.THIEF and not reports:
        options[narrator.target(Instead.KEEP)] = st.KEPT
    if role is Role.SEER and len(reports) < 2 and all(isinstance(r, st.SawInCentre) for r in reports):
        options |= {label(Instead.CENTRE, card): st.SawInCentre(card) for card in cards}
    return {
        text: [statement]
        for text, statement in options.items()
        if statement not in reports and not objections(claims, me, [statement])
    }
