"""A language model in a seat: what it reads, how it plans, and how it is asked to speak."""

from wolfdesk.players.model.player import ModelPlayer
from wolfdesk.players.model.prompt_files import PromptFiles

__all__ = ["ModelPlayer", "PromptFiles"]
