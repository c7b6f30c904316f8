"""Gets a game to the table, for the window and the command line alike."""

from wolfdesk.lobby.lobby import Lobby, Wanted
from wolfdesk.lobby.setup import BOTS, Setup
from wolfdesk.lobby.sitting import Sitting

__all__ = ["BOTS", "Lobby", "Setup", "Sitting", "Wanted"]
