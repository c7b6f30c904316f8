"""The `logic` bot, which plays every role from the ledger and the possible worlds, with no model.

It weighs the possible worlds by what was said and done, and does so twice. The private belief decides. The
public one is built from the public record and the bot's own story alone, and supplies every reason that it
gives aloud, so its words cannot leak a secret. It hears only statements, so tone and argument do not move it.
On the village side it never fakes a role, and once it has spoken its last it keeps to the vote that it named.

`bot.py` is the player. `state.py`, `speech.py` and `voice.py` serve both rule families. `multi_day/` and
`one_night/` each add their own `private_state`, `public_state`, `belief` (the weights), `choices` (votes and
night actions), `story` (claims, true or false), `reasons` and `speech`.
"""

from wolfdesk.players.logic.bot import LogicBot

__all__ = ["LogicBot"]
