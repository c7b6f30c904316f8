"""A language model as a player.

Python owns the rules and the facts, and the model owns judgement and words. At each turn the model fills in a
private form whose fields hold only legal values, and then speaks through the guard.
"""

from wolfdesk.players.model.player import ModelPlayer
from wolfdesk.players.model.prompt_files import PromptFiles

__all__ = ["ModelPlayer", "PromptFiles"]
