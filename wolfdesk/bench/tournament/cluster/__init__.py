"""Games on several machines, through Dask, which is optional and so is imported late."""

from wolfdesk.bench.tournament.cluster.address import Address
from wolfdesk.bench.tournament.cluster.executor import connected
from wolfdesk.bench.tournament.cluster.processes import serve_scheduler, serve_worker

__all__ = ["Address", "connected", "serve_scheduler", "serve_worker"]
