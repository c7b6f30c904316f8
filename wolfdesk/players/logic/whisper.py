"""What a werewolf tells the pack at night."""

from collections.abc import Sequence
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.players.logic import targets
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.voice import Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import ledger

_LIKELY = 0.6


class Proposal(NamedTuple):
    seat: Seat
    target: Seat


def whisper(mind: Mind, voice: Voice) -> Plan:
    """The first to speak proposes a victim and the others agree, since a split attack is drawn by lot."""
    if mind.request.day == 0:
        return voice.plan([Remark("listen")], [_intent(mind)])
    prey = [seat for seat in mind.outlook.others if seat not in mind.pack]
    points: list[Point]
    if proposed := proposal(mind, prey):
        target, thought = proposed.target, Remark("follow_pack", target=proposed.target)
        points = [Remark("whisper.agree", ally=proposed.seat), st.Will(Action.ATTACK, target)]
    else:
        target, motive = targets.attack(mind, prey)
        thought = Remark(f"attack_{motive}", target=target)
        points = [Remark(f"whisper.{motive}", target=target), st.Will(Action.ATTACK, target)]
    advice = next((remark for remark in _advice(mind, target) if voice.is_news(remark)), None)
    return voice.plan([thought], [*points, *([advice] if advice else [])])


def proposal(mind: Mind, prey: Sequence[Seat]) -> Proposal | None:
    """The victim that the pack has named last tonight, as it was first proposed."""
    book = ledger(mind.view)
    named = [
        Proposal(said.seat, said.target)
        for said in book.intentions
        if isinstance(said.target, int)
        and isinstance(mind.view.events[said.line.event], ev.Whisper)
        and said.line.day == mind.request.day
        and said.target in prey
        and said.target == book.intention(said.seat, Action.ATTACK)
    ]
    return next((said for said in named if said.target == named[-1].target), None)


def _intent(mind: Mind) -> Remark:
    disguise = mind.style.disguise
    if disguise and mind.book.village.count(disguise):
        return Remark("whisper.disguise", role=disguise)
    return Remark("whisper.lurk")


def _advice(mind: Mind, victim: Seat) -> list[Remark]:
    advice = [
        Remark("whisper.madman", target=seat)
        for seat in mind.outlook.others
        if seat != victim and mind.belief.madman[seat] > _LIKELY
    ]
    if mind.is_called_black and mind.outlook.role is not Role.SEER:
        advice.append(Remark("whisper.abandon_me"))
    spare_humans = len(mind.book.alive) - 2 * sum(seat in mind.book.alive for seat in mind.pack)
    if spare_humans in (2, 3):
        advice.append(Remark("whisper.nearly"))
    return advice
