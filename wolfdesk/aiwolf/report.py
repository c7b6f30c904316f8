"""Outcomes as JSON and in words."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

from wolfdesk.aiwolf.outcome import Outcome, Source, Timing


def summary(outcome: Outcome) -> dict[str, Any]:
    record = outcome.record
    board, seat = record.board, record.viewer
    assert isinstance(seat, int)
    kinds = ("prompt", "evaluated", "generated")
    return {
        "game": outcome.game,
        "server_game": outcome.server_game,
        "connection": outcome.connection,
        "name": record.header.name(seat),
        "role": board.roles[seat].value,
        "status": "finished" if board.winner else "no_result" if outcome.finished else "cut_off",
        "winner": board.winner and board.winner.value,
        "won": board.winner and board.has_won(seat),
        "days": board.day,
        "replies": replies(outcome.timings),
        "tokens": {kind: sum(getattr(cost, kind) for cost in outcome.costs) for kind in kinds},
    }


def replies(timings: Sequence[Timing]) -> dict[str, Any]:
    """The nearest is the reply that left the least of its time."""
    nearest = min(timings, key=lambda timing: timing.limit - timing.seconds, default=None)
    counts = Counter(timing.source for timing in timings)
    return {
        "count": len(timings),
        "median": nearest and round(median(timing.seconds for timing in timings), 3),
        "nearest": nearest and round(nearest.seconds, 3),
        "limit": nearest and round(nearest.limit, 3),
        **{source.value: counts[source] for source in Source if source is not Source.PLAYER},
    }


def in_words(result: dict[str, Any]) -> str:
    ending = {
        "finished": f"{'won' if result['won'] else 'lost'} on day {result['days']}",
        "no_result": "was in a game that the server ended with no winner",
        "cut_off": f"was cut off on day {result['days']}",
    }[result["status"]]
    game = "Not saved" if result["game"] is None else f"Game {result['game']}"
    who = f"{result['connection']}, as {result['name']} the {result['role']},"
    line = f"{game}: {who} {ending}. {replies_in_words(result['replies'])}"
    tokens = result["tokens"]
    if tokens["prompt"]:
        line += f" Evaluated {tokens['evaluated']:,} of {tokens['prompt']:,} prompt tokens."
    return line


def replies_in_words(figures: dict[str, Any]) -> str:
    if not figures["count"]:
        return "No replies."
    return (
        "Replies: {count}, median {median:.1f} s, nearest the limit {nearest:.1f} s of {limit:.1f} s; "
        "{late} late, {failed} failed, {missed} missed."
    ).format(**figures)
