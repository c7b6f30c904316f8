"""Games on several machines, through Dask, which is optional and so is imported late.

Whoever reaches a scheduler or a worker can run any code on every machine, so they listen beyond loopback only
with TLS. A run does not record its cluster, and can be resumed on another or on none.
"""

from wolfdesk.bench.tournament.cluster.address import Address
from wolfdesk.bench.tournament.cluster.executor import connected
from wolfdesk.bench.tournament.cluster.processes import serve_scheduler, serve_worker

__all__ = ["Address", "connected", "serve_scheduler", "serve_worker"]
