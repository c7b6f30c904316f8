"""The interface for playing a runner's games, and its in-process implementation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from wolfdesk.bench.tournament.job import GameJob, Played, play
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.backend import Backend
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import LocalBackend, ModelPool
from wolfdesk.lobby.seating import model_used

_WIDEST = 16
"""The most games at once by default. Stopping a run loses the games in play."""


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many games it can play at once."""

    async def load(self, entries: Sequence[Entry], seats: int) -> list[ModelUsed]:
        """Loads these models in place of any others, for games of `seats` seats. Raises `WolfdeskError`.

        Call it only while no game is being played.
        """

    async def play(self, job: GameJob) -> Played:
        """Plays a game whose models are among those loaded last."""


class LocalExecutor:
    """Plays on the caller's event loop, so that the games' requests reach one engine together."""

    def __init__(self, pool: ModelPool, width: int | None = 1) -> None:
        """Without a `width`, each `load` sets it by the memory left for caches. A server gets one game."""
        self.width, self._chosen = width or 1, width
        self._pool = pool
        self._backends: dict[ModelUsed, Backend] = {}

    async def load(self, entries: Sequence[Entry], seats: int) -> list[ModelUsed]:
        loaded = await self._pool.load(entries, seats * (self._chosen or 1))
        # A seat needs room twice over, since a request works on a copy of its cache.
        fitting = min((model.caches // (2 * seats) for model in loaded), default=1)
        self.width = self._chosen or max(1, min(_WIDEST, fitting))
        used = [model_used(entry, model) for entry, model in zip(entries, loaded, strict=True)]
        self._backends = {each: model.backend for each, model in zip(used, loaded, strict=True)}
        return used

    async def play(self, job: GameJob) -> Played:
        played = await play(job, self._backends)
        if not any(isinstance(backend, LocalBackend) for backend in self._backends.values()):
            return played
        # The process's resident size need not include what MLX holds on a GPU.
        return replace(played, memory=max(played.memory, await self._pool.peak_memory()))
