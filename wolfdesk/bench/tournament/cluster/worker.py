"""What runs on a worker. Every game brings its terms, so a worker that joins late is held to them too."""

import asyncio
import pickle
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from wolfdesk.bench.file_hashes import weights
from wolfdesk.bench.server_entries import address_of
from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import distributed
from wolfdesk.bench.tournament.executor import LocalExecutor
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool
from wolfdesk.keep_awake import awake


@dataclass(frozen=True)
class WorkerRequirements:
    entries: tuple[dict[str, Any], ...]
    """With no server's address or key: a worker takes those from its own catalogue."""
    weights: tuple[str | None, ...]
    """A digest for each entry that is a folder."""
    seats: int
    models: tuple[ModelUsed, ...] | None = None
    """What the entries must turn out to be, once that is known."""


async def serve(build: str, order: bytes, dask_worker: Any = None) -> bytes | str:
    """Loads models, or plays a game. Text is a refusal.

    Any version must be able to refuse any other, so this signature stays, and the order is opened last.
    """
    worker = dask_worker or distributed().get_worker()
    try:
        if build != build_digest.build():
            raise WolfdeskError(
                f"It has {build_digest.build()}, and this machine has {build}. Install the same code, playbooks "
                "and prompts on both and start it again, or stop it."
            )
        if "wolfdesk" not in worker.extensions:
            worker.extensions["wolfdesk"] = _WorkerState(worker.state.nthreads)
        return pickle.dumps(await worker.extensions["wolfdesk"].serve(*pickle.loads(order)))
    except WolfdeskError as error:
        return f"The worker {worker.address} cannot take part. {error}"


class _WorkerState:
    """A worker's models, which stay loaded from game to game and from run to run."""

    def __init__(self, width: int) -> None:
        self._pool = ModelPool()
        self._executor = LocalExecutor(self._pool, width)
        self._held: WorkerRequirements | None = None
        self._models: tuple[ModelUsed, ...] = ()
        self._playing = 0
        self._change = asyncio.Condition()

    async def serve(self, terms: WorkerRequirements, job: GameJob | None) -> Played | tuple[ModelUsed, ...]:
        with awake():
            async with self._holding(replace(terms, models=None), again=job is None):
                if terms.models is not None:
                    for wanted, held in zip(terms.models, self._models, strict=True):
                        check_alike(wanted, held)
                return await self._executor.play(job) if job else self._models

    def close(self) -> None:
        """Dask calls this as the worker closes."""
        self._pool.close()

    @asynccontextmanager
    async def _holding(self, terms: WorkerRequirements, again: bool) -> AsyncIterator[None]:
        """The games of a run that was stopped may still be in play, and keep their models until they end."""
        async with self._change:
            await self._change.wait_for(lambda: self._held == terms or not self._playing)
            # Loading again costs nothing, and finds a server that has gone down or changed its model.
            if self._held != terms or (again and not self._playing):
                self._held = None
                self._models = await self._load(terms)
                self._held = terms
            self._playing += 1
        try:
            yield
        finally:
            async with self._change:
                self._playing -= 1
                self._change.notify_all()

    async def _load(self, terms: WorkerRequirements) -> tuple[ModelUsed, ...]:
        entries = [
            Entry(**keys | ({} if keys["backend"] == "mlx" else address_of(keys))) for keys in terms.entries
        ]
        for entry, digest in zip(entries, terms.weights, strict=True):
            if entry.folder and await asyncio.to_thread(weights, entry.folder) != digest:
                raise WolfdeskError(
                    f"Its {entry.folder} differs from this machine's. Copy that folder to it."
                )
        return tuple(await self._executor.load(entries, terms.seats))


def check_alike(wanted: ModelUsed, held: ModelUsed) -> None:
    for key, value in vars(held).items():
        if value != getattr(wanted, key):
            raise WolfdeskError(
                f"Its {held.name} has the {key} {value}, where others have {getattr(wanted, key)}. "
                "Give every worker the same model, or stop this one."
            )
