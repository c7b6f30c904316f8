"""One draft on its way through the guard."""

from collections.abc import Callable

from wolfdesk.game.notes import Fault
from wolfdesk.players.guard.cutter import Cutter, Piece, ThoughtEnded
from wolfdesk.players.guard.speech import Judge, Speech

# The sentence after one of these may only make sense with it, and so give it away.
_CONTAGIOUS = (Fault.CONFESSION, Fault.BETRAYAL, Fault.OFF_PLAN, Fault.ECHO, Fault.STRANGER)


class Screening:
    """Adds a draft's good sentences to a speech. Those after a fault are shown only when the draft ends,
    since a closing mark may yet reveal them as reasoning."""

    def __init__(self, judge: Judge, cutter: Cutter, speech: Speech, show: Callable[[str], None]) -> None:
        self._judge = judge
        self._cutter = cutter
        self._show = show
        self._shown = self._start = speech
        self._dropped: Fault | None = None
        self._wary = False
        self.speech = speech
        self.faults: list[Fault] = []
        self.complete = False
        """A second draft has supplied all that the first left out."""

    def feed(self, draft: str) -> None:
        self._take(self._cutter.feed(draft))

    def finish(self, draft: str, cut_short: bool) -> None:
        self._take(self._cutter.finish(draft, cut_short))
        if self.speech.idle:
            self.speech = self._start
            self._note(Fault.EMPTY)
        elif self._judge.story.missing(self.speech.statements):
            self._note(Fault.OMISSION)
        self._publish()

    def _take(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if self.complete:
                return
            match piece:
                case ThoughtEnded():
                    self.speech, self._dropped, self._wary = self._shown, None, False
                case Fault():
                    self._note(piece)
                case _:
                    self._take_sentence(piece)

    def _take_sentence(self, sentence: str) -> None:
        longer = self._judge.extend(self.speech, sentence)
        fault = self._judge.fault(self.speech, longer, self._dropped)
        self._dropped = fault if fault in _CONTAGIOUS else None
        if fault:
            self._note(fault)
            self._wary = True
            return
        self.speech = longer
        self.complete = bool(self._start.text) and not self._judge.story.missing(longer.statements)
        if not self._wary and not longer.idle:
            self._publish()

    def _publish(self) -> None:
        if self.speech.text != self._shown.text:
            self._show(self.speech.text)
        self._shown = self.speech

    def _note(self, fault: Fault) -> None:
        if fault not in self.faults:
            self.faults.append(fault)
