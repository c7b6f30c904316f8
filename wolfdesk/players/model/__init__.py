"""A language model as a player.

The code supplies the rules and the facts, and the model decides and speaks. At each turn the model fills in
a private form whose fields allow only legal values, and then writes a speech, which the guard checks.
"""

from wolfdesk.players.model.player import ModelPlayer
from wolfdesk.players.model.prompt_files import PromptFiles

__all__ = ["ModelPlayer", "PromptFiles"]
