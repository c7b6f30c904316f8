"""A rule for how much a seat wants to speak, for players that make no bids of their own."""

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import MOST_URGE
from wolfdesk.game.requests import Bid, Speak
from wolfdesk.game.roles import Action, Power, Role, Seat, Species
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import Ledger


def urge(view: View, request: Bid) -> int:
    """The seat's bid. Uses only public facts, so the speaking order cannot reveal who the true seer is."""
    me = request.seat
    talk = [event for event in view.events if isinstance(event, ev.Speech) and event.day == request.day]
    mine = [index for index, speech in enumerate(talk) if speech.speaker == me]
    since = [said for speech in talk[mine[-1] + 1 if mine else 0 :] for said in speech.statements]
    claimed = None if mine else Ledger(view).role_of(me)
    owes_a_result = claimed and claimed.power in (Power.DIVINE, Power.READ_EXECUTED, Power.GUARD)
    if owes_a_result or any(_exposes(said, me) for said in since):
        return MOST_URGE
    if any(_concerns(said, me) for said in since):
        return 2
    return 0 if mine else 1


def may_stay_quiet(view: View, request: Speak) -> bool:
    """Whether the seat has said on an open floor that it is ready to vote, and owes nobody a reply."""
    if request.phase is not ev.Phase.TALK or not view.header.village.has_open_floor:
        return False
    for event in reversed(view.events):
        if isinstance(event, ev.Speech) and event.day == request.day:
            if event.speaker == request.seat:
                return st.Control.OVER in event.statements
            appeals = (said for said in event.statements if isinstance(said, st.Ask | st.Inquire))
            if event.speaker == view.person and event is _last_speech(view):
                return False
            if any(said.target == request.seat for said in appeals):
                return False
    return False


def _last_speech(view: View) -> ev.Speech:
    return next(event for event in reversed(view.events) if isinstance(event, ev.Speech))


def _exposes(said: st.Statement, seat: Seat) -> bool:
    match said:
        case st.Divined(target, Species.WEREWOLF) | st.Saw(target, Role.WEREWOLF) | st.Stole(target):
            return target == seat
    return False


def _concerns(said: st.Statement, seat: Seat) -> bool:
    match said:
        case st.Estimate(target, Role.WEREWOLF) | st.Will(Action.VOTE, target):
            return target == seat
        case st.Ask(target) | st.Inquire(target):
            return target == seat
    return False
