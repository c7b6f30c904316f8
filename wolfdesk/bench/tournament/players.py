"""Players used only in tournaments, and wrappers that record a tournament's measurements."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from wolfdesk.bench.backends import BackendWrapper
from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Bid, Request
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Anticipating, Backend, Completion, Generation, Prompt
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import ModelPlayer
from wolfdesk.players.player import Player, Reply, Suspecter
from wolfdesk.players.random_bot import RandomBot
from wolfdesk.players.suspicion import readout, suspects

T = TypeVar("T")


def bot_named(name: str, seed: int) -> Player:
    if ":" in name:
        return NoisyBot(seed, random_share(name))
    return LogicBot(seed) if name == "logic" else RandomBot(seed)


def random_share(bot: str) -> float:
    """The share of a bot's moves that are random."""
    return 1.0 if bot == "random" else int(bot.partition(":")[2] or 0) / 100


class NoisyBot:
    """The logic bot, with a share of its speeches, votes and night actions left to the random bot."""

    def __init__(self, seed: int, share: float) -> None:
        self._seed, self._share = seed, share
        self._logic, self._random = LogicBot(seed), RandomBot(seed)

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        return await (self._random if self._is_random(request) else self._logic).reply(view, request, say)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        if not self._is_random(request):
            return await self._logic.suspect(view, request)
        others = suspects(view, request.seat)
        chance = min(0.5, view.header.village.werewolves / len(others))
        return readout(view, request.seat, dict.fromkeys(others, chance))

    def leave(self) -> None:
        pass

    def _is_random(self, request: Request) -> bool:
        return draw(self._seed, "lapse", *request.purpose).random() < self._share


class PolledBot:
    """A bot on the village's side, which is asked for its suspicions at each first ballot."""

    def __init__(self, bot: Player) -> None:
        self._bot = bot

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        return await _polled(self._bot, view, request, await self._bot.reply(view, request, say))

    def leave(self) -> None:
        self._bot.leave()


class WatchedModel(ModelPlayer):
    """A model that notes its failures. If `polled`, it is asked for its suspicions at each first ballot."""

    polled = failed = answered = False

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        reply = await self._watched(super().reply(view, request, say))
        self.answered = True
        return await _polled(self, view, request, reply) if self.polled else reply

    async def bid(self, view: View, request: Bid) -> int:
        return await self._watched(super().bid(view, request))

    async def _watched(self, call: Awaitable[T]) -> T:
        try:
            return await call
        except Exception:
            self.failed = True
            raise


async def _polled(player: Player, view: View, request: Request, reply: Reply) -> Reply:
    """The reply, with the player's suspicions added at each day's first ballot.

    The table's own readouts would ask every seat at every speech too, at several times the cost.
    """
    if request.phase is Phase.VOTE and isinstance(player, Suspecter):
        return replace(reply, notes=(*reply.notes, await player.suspect(view, request)))
    return reply


class WatchedBackend(BackendWrapper):
    """One seat's backend. It sets the run's context limit, and counts forms and history cuts."""

    def __init__(self, backend: Backend, context: int) -> None:
        super().__init__(backend)
        self._anticipating = backend if isinstance(backend, Anticipating) else None
        self.context = context
        self.forms = 0
        """The number of first attempts at a plan or a choice, which are the only requests with a schema."""
        self.folds = 0
        """How many times the history was shortened, by the memory setting or to fit the context."""
        self._history = ""

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        self.forms += generation.schema is not None
        self.folds += not generation.prompt.history.startswith(self._history)
        self._history = generation.prompt.history
        return await self._backend.generate(generation, on_text)

    def expect(self, owner: str, turns: int) -> None:
        if self._anticipating:
            self._anticipating.expect(owner, turns)

    async def prefetch(self, prompt: Prompt, thinking: bool = False) -> None:
        if self._anticipating:
            await self._anticipating.prefetch(prompt, thinking)
