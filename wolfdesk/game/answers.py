"""Which events record a seat's answer to a request."""

from wolfdesk.game import events as ev
from wolfdesk.game.requests import Answer, Words
from wolfdesk.game.roles import Instead, Seat
from wolfdesk.game.statements import Control


def answer_in(event: ev.Event) -> tuple[Seat, Answer] | None:
    """The seat that answered and its answer, or None for an event that the rules made."""
    match event:
        case ev.Speech() | ev.Whisper():
            return event.speaker, Words(event.text, event.statements)
        case ev.Vote() | ev.AttackVote() | ev.SheriffVote():
            return event.voter, event.target
        case ev.Divination(granted=False) | ev.Guarding() | ev.Curing() | ev.Poisoning():
            return event.seat, event.target
        case ev.CardSeen() | ev.Swapped() | ev.HeirNamed():
            return event.seat, event.target
        case ev.Shot(aimed=True):
            return event.hunter, event.seat
        case ev.Passed():
            return event.seat, Words("", () if event.ready else (Control.SKIP,))
        case ev.BidMade():
            return event.seat, event.urge
        case ev.PotionKept() | ev.HeldFire():
            return event.seat, Instead.NOBODY
        case ev.CentreSeen():
            return event.seat, Instead.CENTRE
        case ev.CardKept():
            return event.seat, Instead.KEEP
        case ev.PeaceVote():
            return event.voter, Instead.PEACE
    return None


def answered_by(event: ev.Event) -> Seat | None:
    found = answer_in(event)
    return found[0] if found else None
