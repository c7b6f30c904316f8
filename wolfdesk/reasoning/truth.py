"""The reports that a seat would give of its nights if it told the truth."""

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Seat
from wolfdesk.game.view import View


def true_reports(view: View) -> list[st.Sentence]:
    """The true reports in a seat's own view. Repeats are dropped, except for two identical centre cards."""
    nights = dict.fromkeys(tuple(_learned(event, view.viewer)) for event in view.events)
    return [statement for night in nights for statement in night]


def survivors(view: View) -> list[Seat]:
    """The living players whom the viewer knows to have been attacked on an earlier night."""
    attacks = (e for e in view.events if isinstance(e, ev.Attack) and e.day < view.board.day)
    return [attack.target for attack in attacks if attack.target in view.board.alive]


def _learned(event: ev.Event, viewer: ev.Viewer) -> list[st.Sentence]:
    match event:
        case ev.Divination():
            return [st.Divined(event.target, event.species)]
        case ev.MediumReading():
            return [st.Identified(event.target, event.species)]
        case ev.Guarding():
            return [st.Did(Action.GUARD, event.target)]
        case ev.Curing():
            return [st.Did(Action.CURE, event.target)]
        case ev.Poisoning():
            return [st.Did(Action.POISON, event.target)]
        case ev.AlliesMet():
            return [st.ComingOut(seat, event.role) for seat in event.seats if seat != viewer]
        case ev.CardSeen():
            return [st.Saw(event.target, event.role)]
        case ev.CentreSeen():
            return [st.SawInCentre(card) for card in event.cards]
        case ev.Swapped():
            return [st.Stole(event.target, event.role)]
    return [st.KEPT] if isinstance(event, ev.CardKept) else []
