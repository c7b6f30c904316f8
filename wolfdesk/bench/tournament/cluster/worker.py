"""The code that runs on a worker. Every job has its requirements, so late workers are checked too."""

import asyncio
import pickle
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from wolfdesk.bench.file_hashes import weights
from wolfdesk.bench.plan import with_address
from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import distributed
from wolfdesk.bench.tournament.executor import LocalExecutor
from wolfdesk.bench.tournament.failure import in_both_languages
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool
from wolfdesk.keep_awake import awake

BETWEEN_LANGUAGES = "\n\f"
"""Separates a refusal's English from its Japanese."""


@dataclass(frozen=True)
class WorkerRequirements:
    entries: tuple[dict[str, Any], ...]
    """Catalogue entries without a server's address or key, which a worker takes from its own catalogue."""
    weights: tuple[str | None, ...]
    """A digest for each entry that is a folder."""
    seats: int
    models: tuple[ModelUsed, ...] | None = None
    """The models that every worker must match. None until the first workers have loaded them."""


async def serve(build: str, payload: bytes, dask_worker: Any = None) -> bytes | str:
    """Loads models, or plays a game. It returns the pickled result, or a refusal as text.

    Any version must be able to refuse any other, so this signature must not change, and the payload is
    unpickled only after the builds are compared.
    """
    worker = dask_worker or distributed().get_worker()
    try:
        if build != build_digest.build():
            raise WolfdeskError("cluster.other_build", theirs=build_digest.build(), ours=build)
        if "wolfdesk" not in worker.extensions:
            worker.extensions["wolfdesk"] = _WorkerState(worker.state.nthreads)
        return pickle.dumps(await worker.extensions["wolfdesk"].serve(*pickle.loads(payload)))
    except WolfdeskError as error:
        refusal = Message("cluster.worker_refused", worker=worker.address, error=error)
        return BETWEEN_LANGUAGES.join(in_both_languages(refusal))


class _WorkerState:
    """A worker's models, which stay loaded from game to game and from run to run."""

    def __init__(self, width: int) -> None:
        self._pool = ModelPool()
        self._executor = LocalExecutor(self._pool, width)
        self._held: WorkerRequirements | None = None
        self._models: tuple[ModelUsed, ...] = ()
        self._playing = 0
        self._change = asyncio.Condition()

    async def serve(
        self, requirements: WorkerRequirements, job: GameJob | None
    ) -> Played | tuple[ModelUsed, ...]:
        with awake():
            async with self._holding(replace(requirements, models=None), reload=job is None):
                if requirements.models is not None:
                    for wanted, held in zip(requirements.models, self._models, strict=True):
                        check_alike(wanted, held)
                return await self._executor.play(job) if job else self._models

    def close(self) -> None:
        """Dask calls this as the worker closes."""
        self._pool.close()

    @asynccontextmanager
    async def _holding(self, requirements: WorkerRequirements, reload: bool) -> AsyncIterator[None]:
        """Keeps the required models loaded. Before changing models, it waits for running games to end."""
        async with self._change:
            await self._change.wait_for(lambda: self._held == requirements or not self._playing)
            # Reloading is cheap, and detects a server that has gone down or changed its model.
            if self._held != requirements or (reload and not self._playing):
                self._held = None
                self._models = await self._load(requirements)
                self._held = requirements
            self._playing += 1
        try:
            yield
        finally:
            async with self._change:
                self._playing -= 1
                self._change.notify_all()

    async def _load(self, requirements: WorkerRequirements) -> tuple[ModelUsed, ...]:
        entries = [Entry(**with_address(keys)) for keys in requirements.entries]
        for entry, digest in zip(entries, requirements.weights, strict=True):
            if entry.folder and await asyncio.to_thread(weights, entry.folder) != digest:
                raise WolfdeskError("cluster.other_folder", folder=entry.folder)
        return tuple(await self._executor.load(entries, requirements.seats))


def check_alike(wanted: ModelUsed, held: ModelUsed) -> None:
    for key, value in vars(held).items():
        if value != getattr(wanted, key):
            raise WolfdeskError(
                "cluster.other_model", name=held.name, key=key, value=value, wanted=getattr(wanted, key)
            )
