"""Outcomes as JSON and in words."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from wolfdesk.aiwolf.outcome import ContestResult, ReplySource, ReplyTiming
from wolfdesk.game.roles import Winner
from wolfdesk.language.phrases import phrases, system_language


def summary(outcome: ContestResult) -> dict[str, Any]:
    record = outcome.record
    board, seat = record.board, record.viewer
    assert isinstance(seat, int)
    winner = None if board.winner is Winner.DRAW else board.winner
    kinds = ("prompt", "evaluated", "generated")
    return {
        "game": outcome.game,
        "server_game": outcome.server_game,
        "connection": outcome.connection,
        "name": record.header.name(seat),
        "role": board.roles[seat].value,
        "status": "finished" if winner else "no_result" if outcome.finished else "cut_off",
        "winner": winner and winner.value,
        "won": winner and board.has_won(seat),
        "days": board.day,
        "replies": replies(outcome.timings),
        "tokens": {kind: sum(getattr(cost, kind) for cost in outcome.costs) for kind in kinds},
    }


def replies(timings: Sequence[ReplyTiming]) -> dict[str, Any]:
    """The nearest is the reply that left the least of its time."""
    nearest = min(timings, key=lambda timing: timing.limit - timing.seconds, default=None)
    counts = Counter(timing.source for timing in timings)
    return {
        "count": len(timings),
        "median": nearest and round(median(timing.seconds for timing in timings), 3),
        "nearest": nearest and round(nearest.seconds, 3),
        "limit": nearest and round(nearest.limit, 3),
        **{source.value: counts[source] for source in ReplySource if source is not ReplySource.PLAYER},
    }


def progress(key: str, **fields: object) -> str:
    """A line for the terminal, in the user's language."""
    return str(phrases(system_language(), "contest")["progress"][key]).format(**fields)


def in_words(result: dict[str, Any]) -> str:
    ending = result["status"] if result["winner"] is None else "won" if result["won"] else "beaten"
    worded = {
        "game": progress("not_saved" if result["game"] is None else "saved_as", **result),
        "role": phrases(system_language(), "game")["role"][result["role"]],
        "ending": progress(ending, **result),
        "replies": replies_in_words(result["replies"]),
    }
    tokens = progress("tokens", **result["tokens"]) if result["tokens"]["prompt"] else ""
    return progress("result", **result | worded) + tokens


def replies_in_words(figures: dict[str, Any]) -> str:
    return progress("replies" if figures["count"] else "no_replies", **figures)
