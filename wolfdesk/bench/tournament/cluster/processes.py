"""A scheduler and a worker with one port each. Dask's own commands listen on every interface."""

import logging
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import LOOPBACK, Address, distributed
from wolfdesk.errors import WolfdeskError
from wolfdesk.keep_awake import awake

JOIN_TIMEOUT_SECONDS = 60.0
"""How long a worker tries to reach its scheduler."""
_CONFIG = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # A game of bots blocks the event loop, and Dask would warn about a long one.
    "distributed.admin.tick.limit": "5 minutes",
}
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}


async def serve_scheduler(listen: Address, ready: Callable[[str], None]) -> None:
    """Runs a scheduler until it is cancelled. `ready` is called with its address."""
    scheduler = _dask().Scheduler(**_listening(listen), **_NO_DASHBOARD)
    await _serve(scheduler, ready, partial(WolfdeskError, "cluster.cannot_listen", listen=listen))


async def serve_worker(scheduler: Address, listen: Address, games: int, ready: Callable[[str], None]) -> None:
    """Runs a worker until it is cancelled, or its scheduler is gone."""
    if listen.tls != scheduler.tls:
        raise WolfdeskError("cluster.mixed_tls", scheduler=scheduler, listen=listen)
    if listen.local and not scheduler.local:
        raise WolfdeskError("cluster.worker_on_loopback", scheduler=scheduler)
    # Compute and cache the digest now, while the files still match the imported code.
    build_digest.build()
    # The model pool manages memory. With a limit, Dask would pause a worker that holds a large model.
    worker = _dask().Worker(
        str(scheduler),
        nthreads=games,
        memory_limit=0,
        death_timeout=JOIN_TIMEOUT_SECONDS,
        **_listening(listen),
        **_NO_DASHBOARD,
    )
    await _serve(
        worker, ready, partial(WolfdeskError, "cluster.cannot_join", scheduler=scheduler, listen=listen)
    )


def _dask() -> Any:
    dask = distributed()
    import_module("dask.config").set(_CONFIG)
    logging.getLogger("distributed").setLevel(logging.WARNING)
    return dask


def _listening(address: Address) -> dict[str, Any]:
    if not (address.local or address.tls):
        raise WolfdeskError(
            "cluster.open_to_network",
            address=address,
            host=address.host,
            port=address.port,
            loopback=LOOPBACK,
        )
    host = address.host.strip("[]")
    return {"protocol": address.protocol, "host": host, "port": address.port, "security": address.security()}


async def _serve(node: Any, ready: Callable[[str], None], failure: Callable[..., WolfdeskError]) -> None:
    try:
        try:
            await node
        except (OSError, RuntimeError) as error:
            raise failure(error=error.__cause__ or error) from error
        # Dask starts a web server even with no dashboard.
        node.http_server.stop()
        ready(node.address)
        with awake():
            await node.finished()
    finally:
        await node.close()
