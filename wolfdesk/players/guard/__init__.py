"""Judges each draft of a speech as a whole, before any of it is shown."""

from wolfdesk.players.guard.check import LineCheck, line_checks
from wolfdesk.players.guard.delivery import Refusal, deliver
from wolfdesk.players.guard.turn import Turn
from wolfdesk.players.guard.warming import warm_up

__all__ = ["LineCheck", "Refusal", "Turn", "deliver", "line_checks", "warm_up"]
