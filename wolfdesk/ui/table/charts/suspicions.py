"""Who suspects whom, from the readouts that a view holds."""

from collections.abc import Sequence

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View


def suspects(view: View) -> Sequence[Seat]:
    """The seats that can be suspected: the living, or in a one-night game everybody."""
    return view.header.seats if view.header.village.one_night else view.board.alive


def readouts(view: View) -> list[Suspicion]:
    return sorted((note for note in view.notes if isinstance(note, Suspicion)), key=lambda note: note.anchor)


def chance(readout: Suspicion, seat: Seat) -> float | None:
    return readout.chances[seat - 1] if seat <= len(readout.chances) else None


def trends(view: View, suspecter: Seat | None) -> dict[Seat, list[tuple[int, float]]]:
    """For each seat, the event index and the chance of being a werewolf at each readout of that seat.

    With no suspecter, the chance is the mean of the living players' latest readouts.
    """
    deaths = {event.seat: index for index, event in enumerate(view.events) if isinstance(event, ev.Death)}
    found: dict[Seat, list[tuple[int, float]]] = {seat: [] for seat in view.header.seats if seat != suspecter}
    latest: dict[Seat, dict[Seat, float]] = {seat: {} for seat in view.header.seats}
    for note in readouts(view):
        if suspecter not in (None, note.seat):
            continue
        for dead in [seat for seat, index in deaths.items() if index < note.anchor]:
            del deaths[dead]
            for held in latest.values():
                held.pop(dead, None)
        for seat, trend in found.items():
            held = latest[seat]
            if (share := chance(note, seat)) is None:
                held.pop(note.seat, None)
            else:
                held[note.seat] = share
                trend.append((note.anchor, sum(held.values()) / len(held)))
    return found
