"""The guard: judges each draft of a speech as a whole, before any of it is shown.

It stops text that is not a player's line, and claims or confessions that the plan did not declare. Opinions,
quotations, sarcasm and lies about others are left for the table to judge. Whispers are checked only for form.
"""

from wolfdesk.players.guard.delivery import Refusal, deliver
from wolfdesk.players.guard.model_check import LineCheck, line_checks
from wolfdesk.players.guard.precompile import warm_up
from wolfdesk.players.guard.speech_context import SpeechContext

__all__ = ["LineCheck", "Refusal", "SpeechContext", "deliver", "line_checks", "warm_up"]
