"""The final cards and the winners, as far as a view shows them. An unseen swap is never guessed."""

from collections.abc import Mapping

from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View


def final_cards(view: View) -> Mapping[Seat, Role]:
    """The known cards after a one-night game's night. Empty in a multi-day game, where none change."""
    return view.board.cards if view.header.village.one_night and _knows_the_swap(view) else {}


def winners(view: View) -> tuple[Seat, ...] | None:
    """The winning seats. None unless the game is over and the view has every card."""
    board, seats = view.board, view.header.seats
    if view.viewer != ALL or not board.winner or len(board.cards) < len(seats):
        return None
    return tuple(filter(board.has_won, seats))


def _knows_the_swap(view: View) -> bool:
    """Whether the view shows the thief's swap, or that there was none."""
    if Role.THIEF in view.board.centre or not view.header.village.count(Role.THIEF):
        return True
    return any(
        isinstance(event, ev.Swapped | ev.CardKept)
        or (isinstance(event, ev.CombinationAnnounced) and Role.THIEF not in event.cards)
        for event in view.events
    )
