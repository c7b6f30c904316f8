"""A werewolf's whisper to the pack at night."""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Revenge, Role, Seat
from wolfdesk.players.logic import listening
from wolfdesk.players.logic.multi_day import attack
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.voice import Point, Remark, owed
from wolfdesk.players.plan import Plan

_LIKELY = 0.6


def whisper(private: MultiDayPrivateState) -> Plan:
    """The first to speak proposes a victim and the others agree, since a split attack is drawn by lot.

    On an open floor, a seat objects once to a poor victim, and then gives way.
    """
    voice, first = private.voice, private.request.round == 1
    if private.request.day < private.ledger.village.first_attack_night:
        return voice.plan([Remark("listen")], [*_replies(private, None), *[_intent(private)] * first])
    prey = [seat for seat in private.public.others if seat not in private.pack]
    proposed, (best, motive) = attack.proposal(private, prey), attack.best_victim(private, prey)
    own = [said for said in attack.named_tonight(private, prey) if said.seat == private.seat]
    objection = _objection(private, proposed, best) if proposed and private.on_open_floor else None
    points: list[Point]
    if proposed and not objection:
        target, thought = proposed.target, Remark("follow_pack", target=proposed.target)
        points = [Remark("whisper.agree", ally=proposed.seat)] * (proposed.seat != private.seat)
    else:
        target, thought = best, Remark(f"attack_{motive}", target=best)
        points = [objection or Remark(f"whisper.{motive}", target=best)]
    replies = [*_replies(private, target)]
    if own and own[-1].target == target and not objection:
        return voice.plan([thought], replies)
    points = [*replies, *points, st.Will(Action.ATTACK, target)]
    points += [remark for remark in _advice(private, target) if voice.is_news(remark)][
        : first and not objection
    ]
    return voice.plan([thought], list(dict.fromkeys(points)))


def _objection(private: MultiDayPrivateState, proposed: attack.Proposal, best: Seat) -> Remark | None:
    """A warning against another's proposal, unless the seat has answered it before, or nobody could reply."""
    prey = [seat for seat in private.public.others if seat not in private.pack]
    named = attack.named_tonight(private, prey)
    answered = any(said.seat == private.seat for said in named[named.index(proposed) :])
    drawback = attack.drawback(private, proposed.target)
    tonight = sum(isinstance(e, ev.Whisper) and e.day == private.request.day for e in private.view.events)
    is_last_word = tonight + 1 >= private.ledger.village.most_whispers
    if answered or is_last_word or not drawback or best == proposed.target:
        return None
    return owed(Remark(f"object.{drawback}", target=proposed.target))


def _replies(private: MultiDayPrivateState, victim: Seat | None) -> Iterator[Point]:
    """Answers to the whisper before this one."""
    last = next(event for event in reversed(private.view.events) if not isinstance(event, ev.TurnTaking))
    if not isinstance(last, ev.Whisper) or last.speaker == private.seat:
        return
    yield from listening.small_talk(private)
    for said in last.statements:
        match said:
            case st.Inquire(private.seat | "ANY", st.Why()) if victim:
                yield owed(Remark(f"whisper.{attack.motive_for(private, victim)}", target=victim))
            case st.Inquire(private.seat | "ANY", st.ComingOut()):
                yield owed(_intent(private))
            case st.Inquire(private.seat | "ANY"):
                yield st.Will(Action.ATTACK, victim) if victim else owed(_intent(private))
            case st.Ask(private.seat | "ANY", st.ComingOut()):
                yield owed(Remark("object.own_way", asker=last.speaker))
            case st.ComingOut() | st.Estimate() | st.Will(Action.VOTE) if listening.persons_line(private):
                yield owed(Remark("heard.whisper", asker=last.speaker))
                return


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
