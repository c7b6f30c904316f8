"""Decides when a seat passes. The contest often gives more turns a day than a player needs."""

from wolfdesk.aiwolf.speech_limits import with_commas
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.view import View
from wolfdesk.language.reader import heard
from wolfdesk.reasoning.ledger import ledger


def has_last_word(view: View, request: Speak) -> bool:
    """Whether the seat can pass without asking its player: it spoke last, and has no vote to announce."""
    lines = _lines(view, request)
    return bool(lines) and lines[-1].speaker == request.seat and not _owes_a_vote(view, request)


def adds_nothing(view: View, request: Speak, text: str) -> bool:
    """Whether a line is empty, a repeat, or the seat's second in a row that asserts nothing new."""
    own = [line for line in _lines(view, request) if line.speaker == request.seat]
    if not text or any(line.text == with_commas(text, view.header.language) for line in own):
        return True
    if not own or _owes_a_vote(view, request):
        return False
    statements = heard(view, request.seat, text)
    if request.phase is Phase.NIGHT:
        return {*statements} <= {*own[-1].statements}
    return not statements and not own[-1].statements


def _lines(view: View, request: Speak) -> list[ev.Speech | ev.Whisper]:
    """The speeches or whispers of this phase, without the passes."""
    start = max((i for i, event in enumerate(view.events) if isinstance(event, ev.PhaseBegan)), default=0)
    return [
        event
        for event in view.events[start:]
        if isinstance(event, ev.Speech | ev.Whisper)
        and isinstance(event, ev.Whisper) == (request.phase is Phase.NIGHT)
        and event.text
    ]


def _owes_a_vote(view: View, request: Speak) -> bool:
    if request.phase is not Phase.TALK or request.day == 0:
        return False
    promised = ledger(view).stated_vote(request.seat)
    return not promised or promised in view.board.dropped
