"""A contest's results as JSON."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from wolfdesk.aiwolf.outcome import ContestResult, ReplySource, ReplyTiming
from wolfdesk.game.roles import Winner


def summary(result: ContestResult) -> dict[str, Any]:
    record = result.record
    board, seat = record.board, record.viewer
    assert isinstance(seat, int)
    winner = None if board.winner is Winner.DRAW else board.winner
    kinds = ("prompt", "evaluated", "generated")
    return {
        "game": result.game,
        "server_game": result.server_game,
        "connection": result.connection,
        "name": record.header.name(seat),
        "role": board.roles[seat].value,
        "status": "finished" if winner else "no_result" if result.finished else "cut_off",
        "winner": winner and winner.value,
        "won": winner and board.has_won(seat),
        "days": board.day,
        "replies": replies(result.timings),
        "tokens": {kind: sum(getattr(cost, kind) for cost in result.costs) for kind in kinds},
    }


def replies(timings: Sequence[ReplyTiming]) -> dict[str, Any]:
    """Counts and seconds of the replies. `nearest` is the reply that came closest to its limit."""
    nearest = min(timings, key=lambda timing: timing.limit - timing.seconds, default=None)
    counts = Counter(timing.source for timing in timings)
    return {
        "count": len(timings),
        "median": nearest and round(median(timing.seconds for timing in timings), 3),
        "nearest": nearest and round(nearest.seconds, 3),
        "limit": nearest and round(nearest.limit, 3),
        **{source.value: counts[source] for source in ReplySource if source is not ReplySource.PLAYER},
    }
