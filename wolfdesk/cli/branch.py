"""`wolfdesk branch`."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from typing import Annotated

import typer

from wolfdesk.cli.play import AsJson, Readouts, Sight, Watching, _by_seat, _number, _run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist
from wolfdesk.game.roles import Seat
from wolfdesk.library.store import GameId


def branch(
    game: Annotated[str, typer.Argument(help="An id from `wolfdesk games`, or `last`.")],
    day: Annotated[int | None, _number("Play again from this day's start.")] = None,
    at: Annotated[int | None, _number("Or from this event, as a search numbers it.")] = None,
    seat: Annotated[
        list[str] | None, typer.Option(help="A model, a bot or `human` for one seat.", metavar="N=M")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A model or bot for every other seat.", metavar="M")
    ] = None,
    assist: Annotated[
        Assist | None, typer.Option(help="How much help the new models get.", case_sensitive=False)
    ] = None,
    view: Watching = Sight.ALL,
    suspicions: Readouts = False,
    as_json: AsJson = False,
) -> None:
    """Play a new game on from a moment of another, with other players in any seats."""
    if (day is None) == (at is None):
        raise WolfdeskError("Say where to branch with one of --day N and --at N. --day 0 is the deal.")
    made = asyncio.run(_saved(game, day, at, _by_seat("--seat", seat or ()), model, assist))
    _run(str(made), view, as_json, suspicions)


async def _saved(
    typed: str,
    day: int | None,
    at: int | None,
    seats: Mapping[Seat, str],
    model: str | None,
    assist: Assist | None,
) -> GameId:
    from wolfdesk.cli.downloads import fetch
    from wolfdesk.lobby import Lobby
    from wolfdesk.lobby.branch import Branch, forks, past

    with closing(Lobby()) as lobby:
        game = lobby.library.find(typed)
        record = lobby.library.load(game)
        # First, since even the number of its events is a secret of a game that a person is playing.
        past(record, None)
        if at is None:
            kept = next((each for each in forks(record) if record.events[each - 1].day == day), None)
            if kept is None and day != 0:
                raise WolfdeskError(f"Game {game} has no day {day}. Choose from 0 to {record.board.day}.")
        elif not 1 <= at <= len(record.events):
            raise WolfdeskError(f"Game {game} has no event {at}. Choose from 1 to {len(record.events)}.")
        else:
            kept = at - 1
        others = dict.fromkeys(record.header.seats, model) if model else {}
        wanted = Branch(game, kept or 0, {**others, **seats}, assist)
        await fetch(lobby.pool, await lobby.downloads(wanted))
        made = await lobby.branch(wanted)
    typer.echo(f"Game {made} branches from game {game}.", err=True)
    return made
