"""`wolfdesk bench scheduler` and `worker`."""

import asyncio
from typing import Annotated

import typer

from wolfdesk.bench.settings.tournament import MOST_PARALLEL
from wolfdesk.cli.bench.run_benchmark import say
from wolfdesk.cli.options import number, option
from wolfdesk.errors import WolfdeskError


def scheduler(
    listen: Annotated[
        str,
        option("Any address but this machine's loopback needs tls://.", metavar="ADDRESS", show_default=True),
    ] = "127.0.0.1:8786",
) -> None:
    """Hand out games to workers. Whoever can reach it can run any code on them."""
    from wolfdesk.bench.tournament.cluster import Address, serve_scheduler

    asyncio.run(
        serve_scheduler(Address.parse(listen), lambda at: print(say("scheduler", address=at), flush=True))
    )


def worker(
    address: Annotated[str, typer.Argument(help="The scheduler's address.")] = "127.0.0.1:8786",
    listen: Annotated[
        str,
        option(
            "Where the scheduler reaches this worker. The default is a free loopback port.", metavar="ADDRESS"
        ),
    ] = "127.0.0.1",
    parallel: Annotated[int | None, number("Games to play at once. The default is 1.")] = None,
) -> None:
    """Play a scheduler's games, with the models kept loaded."""
    from wolfdesk.bench.tournament.cluster import Address, serve_worker

    if parallel is not None and not 1 <= parallel <= MOST_PARALLEL:
        raise WolfdeskError("cluster.bad_parallel", most=MOST_PARALLEL)
    theirs = Address.parse(address)
    own = Address.parse(listen, 0, theirs.tls)
    asyncio.run(
        serve_worker(theirs, own, parallel or 1, lambda at: print(say("worker", address=at), flush=True))
    )
    typer.echo(say("scheduler_gone"), err=True)
