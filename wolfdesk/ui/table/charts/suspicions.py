"""Who suspects whom, from a view's readouts: the `Suspicion` notes that hold each player's estimates."""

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
    """For each seat, an (event index, chance of being a werewolf) pair for each readout that rates it.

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
            for estimates in latest.values():
                estimates.pop(dead, None)
        for seat, trend in found.items():
            estimates = latest[seat]
            if (share := chance(note, seat)) is None:
                estimates.pop(note.seat, None)
            else:
                estimates[note.seat] = share
                trend.append((note.anchor, sum(estimates.values()) / len(estimates)))
    return found
