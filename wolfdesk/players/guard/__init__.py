"""Judges each draft of a speech as a whole, before any of it is shown."""

from wolfdesk.players.guard.delivery import Refusal, deliver
from wolfdesk.players.guard.model_check import LineCheck, line_checks
from wolfdesk.players.guard.precompile import warm_up
from wolfdesk.players.guard.speech_context import SpeechContext

__all__ = ["LineCheck", "Refusal", "SpeechContext", "deliver", "line_checks", "warm_up"]
