"""What a werewolf tells the pack at night."""

from collections.abc import Sequence
from typing import NamedTuple

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.players.logic import targets
from wolfdesk.players.logic.private_state import PrivateState
from wolfdesk.players.logic.voice import Point, Remark, Voice
from wolfdesk.players.plan import Plan
from wolfdesk.reasoning.ledger import ledger

_LIKELY = 0.6


class AttackProposal(NamedTuple):
    seat: Seat
    target: Seat


def whisper(state: PrivateState, voice: Voice) -> Plan:
    """The first to speak proposes a victim and the others agree, since a split attack is drawn by lot."""
    if state.request.day == 0:
        return voice.plan([Remark("listen")], [_intent(state)])
    prey = [seat for seat in state.public.others if seat not in state.pack]
    points: list[Point]
    if proposed := proposal(state, prey):
        target, thought = proposed.target, Remark("follow_pack", target=proposed.target)
        points = [Remark("whisper.agree", ally=proposed.seat), st.Will(Action.ATTACK, target)]
    else:
        target, motive = targets.attack(state, prey)
        thought = Remark(f"attack_{motive}", target=target)
        points = [Remark(f"whisper.{motive}", target=target), st.Will(Action.ATTACK, target)]
    advice = next((remark for remark in _advice(state, target) if voice.is_news(remark)), None)
    return voice.plan([thought], [*points, *([advice] if advice else [])])


def proposal(state: PrivateState, prey: Sequence[Seat]) -> AttackProposal | None:
    """The victim that the pack has named last tonight, as it was first proposed."""
    book = ledger(state.view)
    named = [
        AttackProposal(said.seat, said.target)
        for said in book.intentions
        if isinstance(said.target, int)
        and isinstance(state.view.events[said.line.event], ev.Whisper)
        and said.line.day == state.request.day
        and said.target in prey
        and said.target == book.intention(said.seat, Action.ATTACK)
    ]
    return next((said for said in named if said.target == named[-1].target), None)


def _intent(state: PrivateState) -> Remark:
    disguise = state.style.disguise
    if disguise and state.book.village.count(disguise):
        return Remark("whisper.disguise", role=disguise)
    return Remark("whisper.lurk")


def _advice(state: PrivateState, victim: Seat) -> list[Remark]:
    advice = [
        Remark("whisper.madman", target=seat)
        for seat in state.public.others
        if seat != victim and state.belief.madman[seat] > _LIKELY
    ]
    if state.is_called_black and state.public.role is not Role.SEER:
        advice.append(Remark("whisper.abandon_me"))
    spare_humans = len(state.book.alive) - 2 * sum(seat in state.book.alive for seat in state.pack)
    if spare_humans in (2, 3):
        advice.append(Remark("whisper.nearly"))
    return advice
