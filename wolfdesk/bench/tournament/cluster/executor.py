"""Sends games to a scheduler. Only this process saves results, so a game that is replayed counts once."""

import asyncio
import concurrent.futures
import logging
import pickle
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from wolfdesk.bench.file_hashes import weights
from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import Address, distributed
from wolfdesk.bench.tournament.cluster.worker import WorkerRequirements, check_alike, serve
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.models.catalogue import Entry

CONNECTING = 10.0
PATIENCE = 60.0
"""Seconds to wait for a scheduler that says nothing, or that has no worker."""
_POLL = 0.5
T = TypeVar("T")


@asynccontextmanager
async def connected(address: Address, patience: float = PATIENCE) -> AsyncIterator["ClusterExecutor"]:
    """It listens on no port, and talks to nothing but the scheduler."""
    client = distributed().Client(
        str(address),
        security=address.security(),
        asynchronous=True,
        set_as_default=False,
        direct_to_workers=False,
        timeout=min(CONNECTING, patience),
    )
    # Dask logs a traceback for each thing that is told here in a sentence.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        try:
            await asyncio.wait_for(client, 2 * min(CONNECTING, patience))
        except Exception as error:
            keys = " Every machine needs the same certificate." if address.tls else ""
            raise WolfdeskError(
                f"No scheduler answers at {address}. Start one with `wolfdesk bench scheduler`, and check "
                f"the address and any tunnel.{keys}"
            ) from error
        executor = ClusterExecutor(client, address, patience)
        try:
            await executor.staffed()
            yield executor
        finally:
            executor.close()
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), CONNECTING)


class ClusterExecutor:
    def __init__(self, client: Any, address: Address, patience: float) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._workers: dict[str, int] = {}
        self._terms = WorkerRequirements((), (), 0)
        self._trouble = asyncio.create_task(self._watch())

    @property
    def width(self) -> int:
        """It follows the workers as they come and go."""
        return max(1, sum(self._workers.values()))

    async def staffed(self) -> None:
        while not self._workers:
            await self._watched(asyncio.sleep(0.05))

    async def load(self, entries: Sequence[Entry], seats: int) -> list[ModelUsed]:
        terms = WorkerRequirements(
            tuple(
                entry.model_dump(exclude={"base_url", "api_key_env", "timeout"}) | {"resumed": entry.resumed}
                for entry in entries
            ),
            tuple([await asyncio.to_thread(weights, e.folder) if e.folder else None for e in entries]),
            seats,
        )
        while not (loaded := await self._ask_all(terms)):
            await self._watched(asyncio.sleep(_POLL))
        first = next(iter(loaded.values()))
        for worker, models in loaded.items():
            try:
                for wanted, held in zip(first, models, strict=True):
                    check_alike(wanted, held)
            except WolfdeskError as error:
                raise WolfdeskError(f"The worker {worker} cannot take part. {error}") from None
        self._terms = replace(terms, models=first)
        return list(first)

    async def play(self, job: GameJob) -> Played:
        """The scheduler itself gives a lost worker's games to the others."""
        order, key = pickle.dumps((self._terms, job)), f"game-{uuid.uuid4().hex}"

        async def answer() -> Any:
            future = self._client.submit(serve, build_digest.build(), order, key=key)
            try:
                return await future.result()
            except distributed().KilledWorker:
                return None
            finally:
                future.release()

        if (answered := await self._watched(answer())) is None:
            return Played(None, "One worker after another died while playing it.")
        played: Played = _opened(answered)
        return played

    def close(self) -> None:
        self._trouble.cancel()

    async def _ask_all(self, terms: WorkerRequirements) -> dict[str, tuple[ModelUsed, ...]]:
        """Those that answered. One that died meanwhile is no loss."""
        order = pickle.dumps((terms, None))
        answers = await self._watched(self._client.run(serve, build_digest.build(), order, on_error="return"))
        if failed := {worker: each for worker, each in answers.items() if isinstance(each, BaseException)}:
            await asyncio.sleep(_POLL)
            self._workers = await self._watched(self._client.nthreads())
            for worker in failed.keys() & self._workers.keys():
                advice = (
                    "The scheduler must be able to connect to it: check its --listen and any tunnel."
                    if isinstance(failed[worker], OSError)
                    else "Install this Wolfdesk on it, or stop it."
                )
                raise WolfdeskError(f"The worker {worker} cannot take part ({failed[worker]!r}). {advice}")
        return {worker: _opened(each) for worker, each in sorted(answers.items()) if worker not in failed}

    async def _watched(self, work: Awaitable[T]) -> T:
        """Dask would wait for ever for a worker, and tells of a lost scheduler by cancelling."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait((task, self._trouble), return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise WolfdeskError(self._trouble.result())
            if task.cancelled() or isinstance(task.exception(), OSError | concurrent.futures.CancelledError):
                raise WolfdeskError(self._lost)
            if error := task.exception():
                if self._client.status != "running":
                    raise WolfdeskError(self._lost) from error
                raise WolfdeskError(
                    f"The cluster at {self._address} failed ({error!r}). Check that its scheduler and every "
                    "worker have this Wolfdesk."
                ) from error
            return task.result()
        finally:
            task.cancel()

    async def _watch(self) -> str:
        """Ends only with what has gone wrong."""
        staffed = time.monotonic()
        while time.monotonic() - staffed < self._patience:
            try:
                self._workers = await asyncio.wait_for(self._client.nthreads(), self._patience)
            except Exception:
                return self._lost
            staffed = time.monotonic() if self._workers else staffed
            await asyncio.sleep(_POLL)
        return (
            f"The scheduler at {self._address} has had no worker for {self._patience:.0f} seconds. "
            "Start one with `wolfdesk bench worker`."
        )

    @property
    def _lost(self) -> str:
        return f"The scheduler at {self._address} has stopped answering. Start it and its workers again."


def _opened(answer: bytes | str) -> Any:
    if isinstance(answer, str):
        raise WolfdeskError(answer)
    return pickle.loads(answer)
