"""What a view tells of the final cards and the winners, without guessing at a swap that it cannot see."""

from collections.abc import Mapping

from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View


def final_cards(view: View) -> Mapping[Seat, Role]:
    """Empty in a multi-day game, where the role that is dealt is the only one."""
    return view.board.cards if view.header.village.one_night and _knows_the_swap(view) else {}


def winners(view: View) -> tuple[Seat, ...] | None:
    """None unless the game is over and the view has every card."""
    board, seats = view.board, view.header.seats
    if view.viewer != ALL or not board.winner or len(board.cards) < len(seats):
        return None
    return tuple(filter(board.has_won, seats))


def _knows_the_swap(view: View) -> bool:
    """Or knows that there was none."""
    if Role.THIEF in view.board.centre or not view.header.village.count(Role.THIEF):
        return True
    return any(
        isinstance(event, ev.Swapped | ev.CardKept)
        or (isinstance(event, ev.CombinationAnnounced) and Role.THIEF not in event.cards)
        for event in view.events
    )
