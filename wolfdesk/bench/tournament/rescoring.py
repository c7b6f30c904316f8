"""Scores a tournament again from its saved games, so that an old run gains the measures added since."""

from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.plan import TournamentPlan
from wolfdesk.bench.tournament.results import GameResult, rows
from wolfdesk.bench.tournament.seating import seating
from wolfdesk.bench.tournament.tallies import tallies, wins
from wolfdesk.game.view import View
from wolfdesk.library.store import Library


def rescored(run: Run) -> Run:
    """A new run with the same games, counted afresh. No model is loaded, and `run` is left as it is."""
    mixed, finished = run.plan(TournamentPlan).mixed, run.status == "finished"
    with run.writing(), Library(run.library) as theirs:
        keyed = [(key, row) for (key, _), row in zip(run.results(), rows(run), strict=True)]
        copy = run.copy()
        with copy.writing() as writer, Library(copy.library) as own:
            for key, row in keyed:
                saved = row
                if isinstance(row, GameResult) and row.game:
                    record = theirs.load(row.game)
                    saved = _counted(row, record, mixed).model_copy(update={"game": own.create(record)})
                writer.append(key, saved.model_dump(mode="json", exclude_defaults=True))
            if finished:
                writer.finish()
    return copy


def _counted(result: GameResult, record: View, mixed: bool) -> GameResult:
    """Faults and costs stay as they were, since some are counted during play and are not in the record."""
    seats = seating(record, mixed)
    counted = tuple(
        old | new for old, new in zip(result.tallies, tallies(record, seats, {}, {}), strict=True)
    )
    first, second = result.wins if result.failure else wins(record, seats, mixed)
    return result.model_copy(
        update={"tallies": counted, "score": first, "second_score": second if mixed else None}
    )
