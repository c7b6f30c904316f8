"""The check of each sentence before it is shown, and the delivery of a speech through it."""

from wolfdesk.players.guard.delivery import deliver
from wolfdesk.players.guard.turn import Turn

__all__ = ["Turn", "deliver"]
