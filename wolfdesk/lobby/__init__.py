"""Gets a game to the table, for the window and the command line alike."""

from wolfdesk.lobby.lobby import Lobby, Wanted
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.lobby.setup import BOTS, Setup

__all__ = ["BOTS", "Lobby", "PersonSeat", "Setup", "Wanted"]
