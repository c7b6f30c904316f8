"""Keeps an executor busy, and saves each game as it ends."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import count

from wolfdesk.bench.runs import ResultWriter
from wolfdesk.bench.tournament.executor import Executor
from wolfdesk.bench.tournament.job import GameJob, Played
from wolfdesk.bench.tournament.results import GameResult
from wolfdesk.library.store import GameId, Library

_GLANCE = 1.0
"""Seconds between looks at the executor's width, which grows when a worker joins a cluster."""


async def play_all(
    executor: Executor, jobs: Iterator[GameJob], save: Callable[[GameJob, Played], None]
) -> None:
    async def take_turns() -> None:
        for job in jobs:
            save(job, await executor.play(job))

    try:
        async with asyncio.TaskGroup() as group:
            tasks: list[asyncio.Task[None]] = []
            while not any(task.done() for task in tasks):
                tasks += [group.create_task(take_turns()) for _ in range(executor.width - len(tasks))]
                await asyncio.wait(tasks, timeout=_GLANCE, return_when=asyncio.FIRST_COMPLETED)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from failures.exceptions[0].__cause__


def record(ledger: ResultWriter, library: Library, job: GameJob, played: Played, clock: float) -> int:
    """Returns how often the game had failed before."""
    result = GameResult(
        deal=job.deal,
        matchup=job.matchup,
        game=library.create(played.record) if played.record else None,
        failure=played.failure,
        score=played.score,
        tallies=played.tallies,
        seconds=round(played.seconds, 3),
        memory=played.memory,
        clock=round(clock, 3),
    )
    attempt = next(n for n in count() if f"failed/{job.key}/{n}" not in ledger)
    key = f"failed/{job.key}/{attempt}" if played.failure else job.key
    ledger.append(key, result.model_dump(mode="json", exclude_defaults=True))
    return attempt


def discard_after(library: Library, newest: GameId) -> None:
    """A process that died between saving a game and recording it left one that will be played again."""
    if unrecorded := [game for game in library.matching() if game > newest]:
        library.delete(unrecorded)
        library.erase(unrecorded)
