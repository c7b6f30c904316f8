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
from wolfdesk.bench.plan import ADDRESS
from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import Address, distributed
from wolfdesk.bench.tournament.cluster.worker import BETWEEN_LANGUAGES, WorkerRequirements, check_alike, serve
from wolfdesk.bench.tournament.failure import WordedFailure, in_both_languages
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.inference.models.catalogue import Entry

CONNECTING = 10.0  # Seconds to wait for the connection to open or close.
PATIENCE_SECONDS = 60.0
"""How long to wait for a scheduler that does not respond, or that has no worker."""
_POLL_SECONDS = 0.5
T = TypeVar("T")


@asynccontextmanager
async def connected(address: Address, patience: float = PATIENCE_SECONDS) -> AsyncIterator["ClusterExecutor"]:
    """Connects to a scheduler and waits for a worker. It opens no port, and never contacts a worker."""
    client = distributed().Client(
        str(address),
        security=address.security(),
        asynchronous=True,
        set_as_default=False,
        direct_to_workers=False,
        timeout=min(CONNECTING, patience),
    )
    # Silence Dask's tracebacks. The same failures are raised here as `WolfdeskError`s.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        try:
            await asyncio.wait_for(client, 2 * min(CONNECTING, patience))
        except Exception as error:
            keys = Message("cluster.same_certificate") if address.tls else ""
            raise WolfdeskError("cluster.no_scheduler", address=address, keys=keys) from error
        executor = ClusterExecutor(client, address, patience)
        try:
            await executor.wait_for_worker()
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
        self._requirements = WorkerRequirements((), (), 0)
        self._watchdog = asyncio.create_task(self._watch())

    @property
    def width(self) -> int:
        """How many games the workers can play at once. It changes as workers join and leave."""
        return max(1, sum(self._workers.values()))

    async def wait_for_worker(self) -> None:
        while not self._workers:
            await self._watched(asyncio.sleep(0.05))

    async def load(self, entries: Sequence[Entry], seats: int) -> list[ModelUsed]:
        requirements = WorkerRequirements(
            tuple(entry.model_dump(exclude=ADDRESS) | {"resumed": entry.resumed} for entry in entries),
            tuple([await asyncio.to_thread(weights, e.folder) if e.folder else None for e in entries]),
            seats,
        )
        while not (loaded := await self._ask_all(requirements)):
            await self._watched(asyncio.sleep(_POLL_SECONDS))
        first = next(iter(loaded.values()))
        for worker, models in loaded.items():
            try:
                for wanted, held in zip(first, models, strict=True):
                    check_alike(wanted, held)
            except WolfdeskError as error:
                raise WolfdeskError("cluster.worker_refused", worker=worker, error=error) from None
        self._requirements = replace(requirements, models=first)
        return list(first)

    async def play(self, job: GameJob) -> Played:
        """Plays a game on a worker. The scheduler gives a lost worker's games to the others."""
        payload, key = pickle.dumps((self._requirements, job)), f"game-{uuid.uuid4().hex}"

        async def answer() -> Any:
            future = self._client.submit(serve, build_digest.build(), payload, key=key)
            try:
                return await future.result()
            except distributed().KilledWorker:
                return None
            finally:
                future.release()

        if (answered := await self._watched(answer())) is None:
            return Played(None, *in_both_languages(Message("cluster.workers_died")))
        played: Played = _unpacked(answered)
        return played

    def close(self) -> None:
        self._watchdog.cancel()

    async def _ask_all(self, requirements: WorkerRequirements) -> dict[str, tuple[ModelUsed, ...]]:
        """Has every worker load the models, and returns them by worker. One that has died is skipped."""
        payload = pickle.dumps((requirements, None))
        answers = await self._watched(
            self._client.run(serve, build_digest.build(), payload, on_error="return")
        )
        if failed := {worker: each for worker, each in answers.items() if isinstance(each, BaseException)}:
            await asyncio.sleep(_POLL_SECONDS)
            self._workers = await self._watched(self._client.nthreads())
            for worker in failed.keys() & self._workers.keys():
                advice = (
                    Message("cluster.worker_unreachable")
                    if isinstance(failed[worker], OSError)
                    else Message("cluster.worker_needs_wolfdesk")
                )
                raise WolfdeskError(
                    "cluster.worker_failed", worker=worker, error=repr(failed[worker]), advice=advice
                )
        return {worker: _unpacked(each) for worker, each in sorted(answers.items()) if worker not in failed}

    async def _watched(self, work: Awaitable[T]) -> T:
        """Awaits `work`, and raises where Dask would hang (no worker) or cancel (no scheduler)."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait((task, self._watchdog), return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise self._watchdog.result()
            if task.cancelled() or isinstance(task.exception(), OSError | concurrent.futures.CancelledError):
                raise self._lost
            if error := task.exception():
                if self._client.status != "running":
                    raise self._lost from error
                raise WolfdeskError("cluster.failed", address=self._address, error=repr(error)) from error
            return task.result()
        finally:
            task.cancel()

    async def _watch(self) -> WolfdeskError:
        """Polls for workers. Returns an error once the scheduler is lost, or has had none for too long."""
        last_worker_seen = time.monotonic()
        while time.monotonic() - last_worker_seen < self._patience:
            try:
                self._workers = await asyncio.wait_for(self._client.nthreads(), self._patience)
            except Exception:
                return self._lost
            last_worker_seen = time.monotonic() if self._workers else last_worker_seen
            await asyncio.sleep(_POLL_SECONDS)
        return WolfdeskError("cluster.no_worker", address=self._address, seconds=self._patience)

    @property
    def _lost(self) -> WolfdeskError:
        return WolfdeskError("cluster.scheduler_lost", address=self._address)


def _unpacked(answer: bytes | str) -> Any:
    if isinstance(answer, str):
        raise WolfdeskError("cluster.refusal", text=WordedFailure(*answer.split(BETWEEN_LANGUAGES, 1)))
    return pickle.loads(answer)
