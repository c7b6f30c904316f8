"""The `logic` bot, which plays every role from the ledger and the possible worlds, with no model.

It weighs the possible worlds by what was said and done, giving two beliefs. The private belief makes the
decisions. The public one uses only the public record and the bot's own claims (its "story"), and supplies the
reasons said aloud, so they cannot leak a secret. Only statements move the bot, not tone or argument. On the
village side it never fakes a role. It votes as it last said it would, unless its target has claimed a power
since, or its side has a majority.

`bot.py` is the player. `state`, `listening`, `question`, `speech` and `voice` serve both rule families.
`multi_day/` and `one_night/` each add their own `private_state`, `public_state`, `belief` (the weights),
`choices` (votes and night actions), `story` (claims, true or false), `reasons` and `speech`.
`multi_day/questions.py` picks the answer to a question, which draws on `reads` and `evidence`.
"""

from wolfdesk.players.logic.bot import LogicBot

__all__ = ["LogicBot"]
