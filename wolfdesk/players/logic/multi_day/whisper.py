"""A werewolf's whisper to the pack at night."""

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Revenge, Role, Seat
from wolfdesk.players.logic.multi_day import choices
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.players.plan import Plan

_LIKELY = 0.6


def whisper(private: MultiDayPrivateState) -> Plan:
    """The first to speak proposes a victim and the others agree, since a split attack is drawn by lot."""
    if private.request.day < private.ledger.village.first_attack_night:
        return private.voice.plan([Remark("listen")], [_intent(private)])
    prey = [seat for seat in private.public.others if seat not in private.pack]
    points: list[Point]
    if proposed := choices.proposal(private, prey):
        target, thought = proposed.target, Remark("follow_pack", target=proposed.target)
        points = [Remark("whisper.agree", ally=proposed.seat), st.Will(Action.ATTACK, target)]
    else:
        target, motive = choices.attack(private, prey)
        thought = Remark(f"attack_{motive}", target=target)
        points = [Remark(f"whisper.{motive}", target=target), st.Will(Action.ATTACK, target)]
    points += [remark for remark in _advice(private, target) if private.voice.is_news(remark)][:1]
    return private.voice.plan([thought], points)


def _intent(private: MultiDayPrivateState) -> Remark:
    disguise = private.style.disguise
    if disguise and private.ledger.village.count(disguise):
        return Remark("whisper.disguise", role=disguise)
    return Remark("whisper.lurk")


def _advice(private: MultiDayPrivateState, victim: Seat) -> list[Remark]:
    if not private.request.day:
        return [_intent(private)]
    advice = [
        Remark("whisper.madman", target=seat)
        for seat in private.public.others
        if seat != victim and private.belief.madman[seat] > _LIKELY
    ]
    advice += [Remark("whisper.fox", target=private.fox)] if private.fox else []
    claims = (claim for claim in private.ledger.claims if claim.seat in private.public.others)
    cats = (c.seat for c in claims if c.role.definition.revenge is Revenge.TAKE_ALONG and c.seat != victim)
    advice += [Remark("whisper.cat", target=seat) for seat in cats if seat not in private.pack]
    if private.is_called_black and private.public.role is not Role.SEER:
        advice.append(Remark("whisper.abandon_me"))
    spare_humans = len(private.ledger.alive) - 2 * sum(seat in private.ledger.alive for seat in private.pack)
    if spare_humans in (2, 3) and private.belief.fox_lives < 0.5:
        advice.append(Remark("whisper.nearly"))
    return advice
