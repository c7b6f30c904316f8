"""`wolfdesk branch`."""

from typing import Annotated

import typer

from wolfdesk.cli.options import AsJson, Game, by_seat, number
from wolfdesk.cli.play import Readouts, Trust, WatchingOn, run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist
from wolfdesk.library.store import Library


def branch(
    game: Game,
    day: Annotated[int | None, number("Play again from this day's start.")] = None,
    at: Annotated[int | None, number("Or from this event, as a search numbers it.")] = None,
    seat: Annotated[
        list[str] | None, typer.Option(help="A model, a bot or `human` for one seat.", metavar="N=M")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A model or bot for every other seat.", metavar="M")
    ] = None,
    assist: Annotated[
        Assist | None, typer.Option(help="How much help the new models get.", case_sensitive=False)
    ] = None,
    view: WatchingOn = None,
    trust: Trust = False,
    suspicions: Readouts = False,
    as_json: AsJson = False,
) -> None:
    """Play a new game on from a moment of another, with other players in any seats."""
    if (day is None) == (at is None):
        raise WolfdeskError("cli.branch_where")
    from wolfdesk.lobby.branch import Branch, forks, past

    seats = by_seat("--seat", seat or ())

    def wish(library: Library) -> Branch:
        origin = library.find(game)
        record = library.load(origin)
        # First, since even the number of its events is a secret of a game that a person is playing.
        past(record, None)
        if at is None:
            kept = next((each for each in forks(record) if record.events[each - 1].day == day), None)
            if kept is None and day != 0:
                raise WolfdeskError("cli.no_such_day", game=origin, day=day, last=record.board.day)
        elif not 1 <= at <= len(record.events):
            raise WolfdeskError("cli.no_such_event", game=origin, at=at, last=len(record.events))
        else:
            kept = at - 1
        others = dict.fromkeys(record.header.seats, model) if model else {}
        return Branch(origin, kept or 0, others | seats, assist)

    run(wish, view, as_json, suspicions, trust)
