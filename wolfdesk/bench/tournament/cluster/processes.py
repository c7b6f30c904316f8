"""A scheduler and a worker with one port each. Dask's own commands listen on every interface."""

import logging
from collections.abc import Callable
from importlib import import_module
from typing import Any

from wolfdesk.bench.tournament.cluster import build_digest
from wolfdesk.bench.tournament.cluster.address import LOOPBACK, Address, distributed
from wolfdesk.errors import WolfdeskError
from wolfdesk.keep_awake import awake

JOINING = 60.0
"""Seconds for which a worker tries to reach its scheduler."""
_CONFIG = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # A game of bots never pauses, and a large one would be reported as a fault.
    "distributed.admin.tick.limit": "5 minutes",
}
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}


async def serve_scheduler(listen: Address, ready: Callable[[str], None]) -> None:
    """Until it is cancelled. `ready` gets the address."""
    scheduler = _dask().Scheduler(**_listening(listen), **_NO_DASHBOARD)
    await _serve(scheduler, ready, f"Cannot listen on {listen}", "Choose another with --listen.")


async def serve_worker(scheduler: Address, listen: Address, games: int, ready: Callable[[str], None]) -> None:
    """Until it is cancelled, or its scheduler is gone."""
    if listen.tls != scheduler.tls:
        raise WolfdeskError(f"{scheduler} and {listen} must both use tls://, or neither. Change one.")
    if listen.local and not scheduler.local:
        raise WolfdeskError(
            f"The scheduler at {scheduler} has to connect back to this worker. Add --listen with this "
            "machine's address."
        )
    # Now, while the files are still those that were imported.
    build_digest.build()
    # The memory is the model pool's to budget: Dask would pause a worker for holding a large model.
    worker = _dask().Worker(
        str(scheduler),
        nthreads=games,
        memory_limit=0,
        death_timeout=JOINING,
        **_listening(listen),
        **_NO_DASHBOARD,
    )
    advice = "Check that the scheduler is running, and the addresses, certificate and any tunnel."
    await _serve(worker, ready, f"Cannot join {scheduler} from {listen}", advice)


def _dask() -> Any:
    dask = distributed()
    import_module("dask.config").set(_CONFIG)
    logging.getLogger("distributed").setLevel(logging.WARNING)
    return dask


def _listening(address: Address) -> dict[str, Any]:
    if not (address.local or address.tls):
        raise WolfdeskError(
            f"{address} would be open to the network, and whoever reaches a cluster can run any code on its "
            f"machines. Use tls://{address.host}:{address.port}, or {LOOPBACK} through an SSH tunnel. "
            "docs/cluster.md shows both."
        )
    host = address.host.strip("[]")
    return {"protocol": address.protocol, "host": host, "port": address.port, "security": address.security()}


async def _serve(node: Any, ready: Callable[[str], None], failure: str, advice: str) -> None:
    try:
        try:
            await node
        except (OSError, RuntimeError) as error:
            raise WolfdeskError(f"{failure}: {error.__cause__ or error}. {advice}") from error
        # Dask starts a web server even with no dashboard.
        node.http_server.stop()
        ready(node.address)
        with awake():
            await node.finished()
    finally:
        await node.close()
