"""`wolfdesk bench scheduler` and `worker`, and the option that sends a run to them."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

import typer

from wolfdesk.cli.play import _number, _option
from wolfdesk.errors import WolfdeskError

if TYPE_CHECKING:
    from wolfdesk.bench.progress import OnProgress
    from wolfdesk.bench.runs import Run
    from wolfdesk.bench.tournament.cluster import Address
    from wolfdesk.inference.pool import ModelPool

Cluster = Annotated[
    str | None, _option("Play the games on the workers of this Dask scheduler.", metavar="ADDRESS")
]


def cluster_at(typed: str | None, kind: str = "tournament") -> "Address | None":
    """Checked before a run is made."""
    if typed is None:
        return None
    from wolfdesk.bench.tournament.cluster import Address

    if kind not in ("tournament", "tune"):
        raise WolfdeskError("Only tournaments and tuning runs use a cluster. Leave out --cluster.")
    address = Address.parse(typed)
    address.security()
    return address


async def work_on(
    address: "Address",
    run: "Run",
    pool: "ModelPool",
    shown: Callable[[], AbstractContextManager["OnProgress"]],
) -> None:
    from wolfdesk.bench import tournament, tune
    from wolfdesk.bench.tournament.cluster import connected
    from wolfdesk.bench.tune.plan import REVISER
    from wolfdesk.cli.downloads import fetch

    if run.kind == "tune":
        await fetch(pool, await tune.downloads(run, pool, [REVISER]))
    typer.echo(f"Waiting for a worker at {address}", err=True)
    async with connected(address) as executor:
        with shown() as on_progress:
            await (tune if run.kind == "tune" else tournament).resume(run, pool, on_progress, executor)


def scheduler(
    listen: Annotated[
        str,
        _option(
            "Any address but this machine's loopback needs tls://.", metavar="ADDRESS", show_default=True
        ),
    ] = "127.0.0.1:8786",
) -> None:
    """Hand out games to workers. Whoever can reach it can run any code on them."""
    from wolfdesk.bench.tournament.cluster import Address, serve_scheduler

    asyncio.run(serve_scheduler(Address.parse(listen), lambda at: print(f"Scheduler at {at}", flush=True)))


def worker(
    address: Annotated[str, typer.Argument(help="The scheduler's.")] = "127.0.0.1:8786",
    listen: Annotated[
        str,
        _option(
            "Where the scheduler reaches this worker. The default is a free loopback port.", metavar="ADDRESS"
        ),
    ] = "127.0.0.1",
    parallel: Annotated[int | None, _number("Games to play at once. The default is 1.")] = None,
) -> None:
    """Play a scheduler's games, with the models kept loaded."""
    from wolfdesk.bench.tournament.cluster import Address, serve_worker
    from wolfdesk.bench.tournament.settings import MOST_PARALLEL

    if parallel is not None and not 1 <= parallel <= MOST_PARALLEL:
        raise WolfdeskError(f"--parallel takes a number from 1 to {MOST_PARALLEL}.")
    theirs = Address.parse(address)
    own = Address.parse(listen, 0, theirs.tls)
    asyncio.run(serve_worker(theirs, own, parallel or 1, lambda at: print(f"Worker at {at}", flush=True)))
    typer.echo("The scheduler has gone, so this worker has stopped.", err=True)
