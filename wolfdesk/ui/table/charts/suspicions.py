"""Who suspects whom, from the readouts that a view holds."""

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View


def readouts(view: View) -> list[Suspicion]:
    return sorted((note for note in view.notes if isinstance(note, Suspicion)), key=lambda note: note.anchor)


def chance(readout: Suspicion, seat: Seat) -> float | None:
    return readout.chances[seat - 1] if seat <= len(readout.chances) else None


def courses(view: View, suspecter: Seat | None) -> dict[Seat, list[tuple[int, float]]]:
    """For each seat, the chance at each event that brought a readout of it.

    With no suspecter, it is the mean of the living players' latest readouts.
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
        for seat, course in found.items():
            held = latest[seat]
            if (share := chance(note, seat)) is None:
                held.pop(note.seat, None)
            else:
                held[note.seat] = share
                course.append((note.anchor, sum(held.values()) / len(held)))
    return found
