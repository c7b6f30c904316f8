"""The `logic` bot, which plays every role from the ledger and the possible worlds, with no model."""

from wolfdesk.players.logic.bot import LogicBot

__all__ = ["LogicBot"]
