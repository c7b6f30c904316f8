"""A readout of whom a player suspects."""

from collections.abc import Mapping

from wolfdesk.game.notes import Suspicion
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View


def suspects(view: View, me: Seat) -> list[Seat]:
    """Every other living player. Includes fellow werewolves, so that response time does not reveal one."""
    return [seat for seat in view.board.alive if seat != me]


def readout(view: View, me: Seat, chances: Mapping[Seat, float]) -> Suspicion:
    seats = view.header.seats
    return Suspicion(me, tuple(_rounded(chances[seat]) if seat in chances else None for seat in seats))


def _rounded(chance: float) -> float:
    """Four decimals, or more near 0 and 1, so that a confident model's suspicions keep their order."""
    return round(chance, 4 if 0.001 < chance < 0.999 else 12)
