"""The players that only a tournament seats, and what it watches them do."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wolfdesk.game.chance import draw
from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.requests import Bid, Request
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Backend, Completion, Generation, Prompt, Scores
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.player import Bidder, Player, Reply, Suspecter
from wolfdesk.players.random_bot import RandomBot
from wolfdesk.players.suspicion import readout, suspects
from wolfdesk.players.urge import urge


def bot_named(name: str, seed: int) -> Player:
    kind, _, share = name.partition(":")
    if share:
        return NoisyBot(seed, int(share) / 100)
    return LogicBot(seed) if kind == "logic" else RandomBot(seed)


class NoisyBot:
    """The logic bot, with a share of its speeches, votes and night actions left to the random bot."""

    def __init__(self, seed: int, share: float) -> None:
        self._seed, self._share = seed, share
        self._logic, self._random = LogicBot(seed), RandomBot(seed)

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        return await (self._random if self._lapses(request) else self._logic).reply(view, request, say)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        if not self._lapses(request):
            return await self._logic.suspect(view, request)
        others = suspects(view, request.seat)
        chance = min(0.5, view.header.village.count(Role.WEREWOLF) / len(others))
        return readout(view, request.seat, dict.fromkeys(others, chance))

    def leave(self) -> None:
        pass

    def _lapses(self, request: Request) -> bool:
        return draw(self._seed, "lapse", *request.purpose).random() < self._share


class Polled:
    """A village-side seat, which is asked whom it suspects at each day's first ballot.

    The table's own readouts would ask every seat at every speech too, at several times the cost.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._suspecter = player if isinstance(player, Suspecter) else None

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        reply = await self._player.reply(view, request, say)
        if self._suspecter and request.phase is Phase.VOTE:
            return replace(reply, notes=(*reply.notes, await self._suspecter.suspect(view, request)))
        return reply

    async def bid(self, view: View, request: Bid) -> int:
        player = self._player
        return await player.bid(view, request) if isinstance(player, Bidder) else urge(view, request)

    def leave(self) -> None:
        self._player.leave()


class Watched:
    """One seat's way to its model. It holds the seat to the budget, and counts what no note records."""

    def __init__(self, backend: Backend, context: int) -> None:
        self._backend = backend
        self.context = context
        self.forms = 0
        """First attempts at a plan or a choice, which alone come with a schema."""
        self.folds = 0
        """Times that the history did not simply grow."""
        self._history = ""

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        self.forms += generation.schema is not None
        self.folds += not generation.prompt.history.startswith(self._history)
        self._history = generation.prompt.history
        return await self._backend.generate(generation, on_text)

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        return await self._backend.score(prompt, options)

    def count(self, prompt: Prompt) -> int:
        return self._backend.count(prompt)

    def defuse(self, text: str) -> str:
        return self._backend.defuse(text)

    def release(self, owner: str) -> None:
        self._backend.release(owner)
