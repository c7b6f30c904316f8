"""The `random` bot: the baseline that any player should beat."""

from collections.abc import Callable

from wolfdesk.game.events import Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Request, Words
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.players.plan import readiness
from wolfdesk.players.player import Reply


class RandomBot:
    """Draws every target uniformly, and makes small talk that claims nothing."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        chance = draw(self._seed, *request.purpose)
        if isinstance(request, Choose):
            return Reply(chance.choice(request.targets))
        lines = phrases(view.header.language, "small_talk")
        line = chance.choice(lines["night" if request.phase is Phase.NIGHT else "day"])
        return Reply(Words(line, readiness(view, request, ready=True)))

    def leave(self) -> None:
        pass
