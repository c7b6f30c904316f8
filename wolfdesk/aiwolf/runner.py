"""Running a team: several seats at once, each of which plays its games one after another."""

import asyncio
import secrets

from wolfdesk.aiwolf.connection import Connection, Listener
from wolfdesk.aiwolf.server import ContestServer
from wolfdesk.aiwolf.team import ContestTeam
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.randomness import derive
from wolfdesk.keep_awake import awake
from wolfdesk.library.store import Library
from wolfdesk.lobby.setup import SEED_BITS


async def play_games(
    server: ContestServer,
    team: ContestTeam,
    library: Library,
    listener: Listener,
    seats: int = 1,
    games: int = 1,
    seed: int | None = None,
) -> None:
    """Plays every seat's games. If a seat is refused, raises once the games in progress are over."""
    seed = secrets.randbits(SEED_BITS) if seed is None else seed
    connections: dict[int, Connection] = {}
    refusals: list[WolfdeskError] = []

    async def play_seat(number: int) -> None:
        for game in range(games):
            if refusals:
                return
            name, own = f"{team.name}{number}", derive(seed, "contest", number, game)
            connections[number] = Connection(server, name, team, own, library, listener)
            try:
                await connections[number].play()
            except WolfdeskError as error:
                refusals.append(error)
                for other, connection in connections.items():
                    if other != number and not connection.is_seated:
                        tasks[other].cancel()

    with awake():
        async with asyncio.TaskGroup() as group:
            tasks = {number: group.create_task(play_seat(number)) for number in range(1, seats + 1)}
    if refusals:
        raise refusals[0]
