"""How near the village was to the truth, over the course of a game."""

from dataclasses import dataclass
from statistics import fmean

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Instead, Target
from wolfdesk.review.hindsight import Hindsight


@dataclass(frozen=True)
class CurvePoint:
    index: int
    """The index of the event after which it is measured."""
    day: int
    nearness: float
    """The probability that a living village-side player could put on a real werewolf, averaged over both.

    In a one-night game with no werewolf, it is their probability that there is none.
    """


def curve(game: Hindsight) -> tuple[CurvePoint, ...]:
    """A point at each dawn, after each new claim or result, and after each ballot."""
    events = game.record.events
    talks = (i for i, e in enumerate(events) if isinstance(e, ev.PhaseBegan) and e.phase is ev.Phase.TALK)
    dawns = {events[index].day: index for index in reversed(list(talks))}
    claims = (entry.line.event for entry in game.ledger.history)
    sought: list[Target] = [*game.werewolves] or [Instead.PEACE]
    points = []
    for index in sorted({*dawns.values(), *claims, *(ballot.end for ballot in game.ballots)}):
        # A one-night game's executions end it, so those who die in them still count.
        alive = game.cards if game.record.header.village.one_night else game.after(index + 1).board.alive
        beliefs = [game.chances(seat, index + 1).werewolf for seat in alive if game.is_villager(seat)]
        truths = [belief[truth] for belief in beliefs for truth in sought]
        if truths:
            points.append(CurvePoint(index, events[index].day, fmean(truths)))
    return tuple(points)
