"""Which seats each of a game's two contestants holds.

A contestant with several seats can recognise itself, by a passphrase or just by its style, and vote as a
bloc. That pays even when its seats are spread over both sides. So a mixed table gives each contestant one
seat, and the rest to the `logic` bot.
"""

from typing import TypeAlias

from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import View

Seating: TypeAlias = tuple[tuple[Seat, ...], tuple[Seat, ...]]
"""The first contestant's seats, and the second's."""


def seating(record: View, mixed: bool) -> Seating:
    """Two seats drawn whatever the cards if `mixed`. Otherwise the village's seats, then the werewolves'.

    A fox is left to the bot, since a contestant that held it could win by throwing the village's game.
    """
    seats, seed = record.header.seats, record.header.seed
    if mixed:
        assert seed is not None
        first, second = draw(seed, "contestants").sample(seats, 2)
        return (first,), (second,)
    roles = record.board.roles
    hostile = tuple(seat for seat in seats if is_hostile(record, seat))
    return tuple(
        seat for seat in seats if seat not in hostile and roles[seat].side is not Winner.FOX
    ), hostile


def is_hostile(record: View, seat: Seat) -> bool:
    """Whether the seat was dealt a card of the werewolves' side. A later swap does not change this."""
    return record.board.roles[seat].side is Winner.WEREWOLVES
