"""`wolfdesk branch`."""

from typing import Annotated

from wolfdesk.cli.options import AsJson, Game, by_seat, number, option
from wolfdesk.cli.play import ResumedView, Suspicions, Trust, run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist
from wolfdesk.library.store import Library


def branch(
    game: Game,
    day: Annotated[int | None, number("Branch at the start of this day. 0 is the deal.")] = None,
    at: Annotated[int | None, number("Branch at this event, as `wolfdesk games WORDS` numbers it.")] = None,
    seat: Annotated[list[str] | None, option("A model, bot or `human` for seat N.", metavar="N=M")] = None,
    model: Annotated[str | None, option("A model or bot for every other seat.", metavar="M")] = None,
    assist: Annotated[Assist | None, option("How much help the new models get.")] = None,
    view: ResumedView = None,
    trust: Trust = False,
    suspicions: Suspicions = False,
    as_json: AsJson = False,
) -> None:
    """Start a new game from an earlier moment of another, with other players in any seats."""
    if (day is None) == (at is None):
        raise WolfdeskError("cli.branch_where")
    from wolfdesk.lobby.branch import Branch, forks, past

    seats = by_seat("--seat", seat or ())

    def wanted(library: Library) -> Branch:
        origin = library.find(game)
        record = library.load(origin)
        # Raises if a person is still playing. Check first, since even the number of events is secret.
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

    run(wanted, view, as_json, suspicions, trust)
