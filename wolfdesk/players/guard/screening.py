"""One draft on its way through the guard."""

from collections.abc import Callable

from wolfdesk.game.notes import Fault
from wolfdesk.players.guard.cutter import Cutter, Piece, ThoughtEnded
from wolfdesk.players.guard.speech import Judge, Speech


class Screening:
    """Adds a draft's good sentences to a speech.

    Those after a dropped one are shown only when the draft ends, since a closing mark may yet reveal them
    as reasoning. Idle ones wait for a sentence that says something.
    """

    def __init__(
        self, judge: Judge, cutter: Callable[[], Cutter], speech: Speech, show: Callable[[str], None]
    ) -> None:
        self._judge = judge
        self._new_cutter = cutter
        self._show = show
        self._shown = speech
        self._supplementing = bool(speech.text)
        self._streamed = ""
        self.complete = False
        """A second draft has supplied all that the first left out."""
        self._begin()

    def _begin(self) -> None:
        self.speech = self._supplied = self._said_before = self._shown
        self.faults: list[Fault] = []
        self._cutter = self._new_cutter()
        self._dropped: Fault | None = None
        self._wary = False

    def feed(self, draft: str) -> None:
        self._streamed = draft
        self._take(self._cutter.feed(draft))

    def finish(self, draft: str, cut_short: bool) -> None:
        if not draft.startswith(self._streamed) and not self.complete:
            self._begin()
        self._take(self._cutter.finish(draft, cut_short))
        if self._supplementing:
            self.speech = self._supplied
        if self.speech.idle:
            self.speech = self._shown
            self.faults = self.faults or [Fault.EMPTY]
        elif self._judge.story.missing(self.speech.statements):
            self._note(Fault.OMISSION)
        self._publish()

    def _take(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if self.complete:
                return
            match piece:
                case ThoughtEnded():
                    self.speech = self._supplied = self._shown
                    self._dropped, self._wary = None, False
                case Fault():
                    self._note(piece)
                case _:
                    self._take_sentence(piece)

    def _take_sentence(self, sentence: str) -> None:
        longer = self._judge.extend(self.speech, sentence)
        # The model was not told what has been shown, so to say it again is no fault of its own.
        if longer.statements == self.speech.statements and self._judge.restates(sentence, self._said_before):
            return
        fault = self._judge.fault(self.speech, longer, self._dropped)
        self._dropped = None if fault is Fault.REPETITION else fault
        if fault:
            self._note(fault)
            self._wary = True
            return
        self.speech = longer
        wanted = self._supply(sentence) if self._supplementing else not longer.idle
        if wanted and not self._wary:
            self._publish()

    def _supply(self, sentence: str) -> bool:
        """A second draft adds only what is missing, with the sentences before it if it needs them."""
        missing = self._judge.story.missing(self.speech.statements)
        if missing == self._judge.story.missing(self._supplied.statements):
            return False
        alone = self._judge.extend(self._supplied, sentence)
        if (
            set(alone.statements) <= set(self.speech.statements)
            and self._judge.story.missing(alone.statements) == missing
        ):
            self.speech = alone
        self._supplied = self.speech
        self.complete = not missing
        return True

    def _publish(self) -> None:
        if self.speech.text != self._shown.text:
            self._show(self.speech.text)
        self._shown = self.speech

    def _note(self, fault: Fault) -> None:
        if fault not in self.faults:
            self.faults.append(fault)
