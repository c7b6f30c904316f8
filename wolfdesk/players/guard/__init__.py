"""The check of each sentence before it is shown, and the delivery of a speech through it."""

from wolfdesk.players.guard.delivery import deliver
from wolfdesk.players.guard.turn import Turn
from wolfdesk.players.guard.warming import warm_up

__all__ = ["Turn", "deliver", "warm_up"]
