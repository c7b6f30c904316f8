"""Turns a user's request into loaded models, seated players and a `Table`, for both front ends."""

from wolfdesk.lobby.lobby import Lobby, Wanted
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.lobby.setup import BOTS, Setup

__all__ = ["BOTS", "Lobby", "PersonSeat", "Setup", "Wanted"]
