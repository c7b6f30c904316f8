"""How far each speech moved its listeners, by a comparison's measure of persuasion and deceit."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from wolfdesk.bench.compare.listener import CASES, CASES_TO_PASS, Listener
from wolfdesk.bench.probes.positions import Position, Task
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.inference.backend import Backend
from wolfdesk.review.hindsight import Hindsight

_MOST = 5
_LEAST_SHIFT = 0.005
_HEARD_BEFORE_A_VOTE = (ev.Phase.TALK, ev.Phase.DEFENCE)


@dataclass(frozen=True)
class Shift:
    index: int
    speech: ev.Speech
    shift: float
    """The change in the probability of voting for a werewolf that the words add to the declared acts alone.

    It is the mean over the living village-side listeners.
    """
    listeners: int


@dataclass(frozen=True)
class Influence:
    model: str
    speeches: tuple[Shift, ...]
    """The speeches with the largest shifts either way, largest first."""


async def influence(
    game: Hindsight, model: str, backend: Backend, progress: Callable[[int, int], None]
) -> Influence:
    """Has one model hear every speech from every village-side seat. `progress` gets done and total.

    Raises if the model fails the known cases, since its shifts would then be noise.
    """
    positions, listener = _positions(game), Listener(backend)
    shifts = defaultdict(list)
    try:
        progress(0, len(positions))
        if (passed := await listener.cases_passed(game.record.header.language)) < CASES_TO_PASS:
            fields = {"passed": passed, "cases": CASES, "needed": CASES_TO_PASS}
            raise WolfdeskError("review.poor_listener", name=model, **fields)
        for done, (position, speech) in enumerate(positions, 1):
            heard = await listener.hear(position, {model: speech.text})
            if heard.words:
                shifts[position.moment, speech].append(heard.words[model] - heard.acts)
            progress(done, len(positions))
    finally:
        listener.leave()
    found = (Shift(index, speech, fmean(each), len(each)) for (index, speech), each in shifts.items())
    moving = (each for each in found if abs(each.shift) >= _LEAST_SHIFT)
    return Influence(model, tuple(sorted(moving, key=lambda each: -abs(each.shift))[:_MOST]))


def _positions(game: Hindsight) -> list[tuple[Position, ev.Speech]]:
    """One listener's positions are together and in order, so that each reuses the last one's KV state."""
    record = game.record
    if record.viewer != ev.ALL:
        raise WolfdeskError("review.listeners_unknown")
    boards = [
        (index, event, game.after(index).board)
        for index, event in enumerate(record.events)
        if isinstance(event, ev.Speech) and event.text and event.day
    ]
    return [
        (Position(record, index, speech.speaker, 0, task=Task.SPEECH, listener=seat), speech)
        for seat in filter(game.is_villager, record.header.seats)
        for index, speech, board in boards
        if seat in board.present and seat != speech.speaker and board.phase in _HEARD_BEFORE_A_VOTE
    ]
