"""One draft at the `script` level, where the model only rewords the plan's lines."""

import math
import re
from dataclasses import dataclass, field

from wolfdesk.game.notes import Fault
from wolfdesk.players.guard import markup
from wolfdesk.players.guard.cutter import Cutter
from wolfdesk.players.guard.script import Script
from wolfdesk.players.guard.speech import Judge, Speech
from wolfdesk.players.guard.turn import Turn

# The end of a growing draft may be half of a word, such as "Eve" on its way to "Even".
_UNSETTLED = re.compile(r"[A-Za-zァ-ヶー]{1,40}\Z")


@dataclass
class Progress:
    speech: Speech = field(default_factory=Speech)
    """Every sentence that has passed."""
    places: list[int] = field(default_factory=list)
    """The line that each of them rewords."""
    ready: Speech = field(default_factory=Speech)
    """Those that can be shown, since no line that is still unsaid comes before them."""
    faults: list[Fault] = field(default_factory=list)
    over: bool = False

    def note(self, fault: Fault) -> None:
        if fault not in self.faults:
            self.faults.append(fault)


class Recital:
    """It keeps no state, so any thread may ask how far a draft has got."""

    def __init__(self, turn: Turn, judge: Judge) -> None:
        self._turn = turn
        self._judge = judge
        self._script = Script(turn, judge.story)

    def follow(self, draft: str, final: bool = False, cut_short: bool = False) -> Progress:
        progress = Progress()
        cutter = Cutter(self._turn.view.header.names, self._turn.request.seat, math.inf)
        for piece in cutter.finish(draft, cut_short) if final else cutter.feed(draft):
            if isinstance(piece, Fault):
                progress.note(piece)
            elif isinstance(piece, str):
                self._take(progress, piece.rstrip(",、"))
            if progress.over:
                break
        begun = _UNSETTLED.sub("", cutter.rest)
        progress.over |= cutter.over or (not markup.first_mark(begun) and self._script.strays(begun))
        if final and self._judge.story.missing(progress.speech.statements):
            progress.note(Fault.OMISSION)
        return progress

    def _kept(self, progress: Progress) -> list[tuple[int, str]]:
        """The sentences, with their lines. Half of a line is no use beside the whole of it."""
        said, shown = self._script.said(progress.speech), len(progress.ready.sentences)
        placed = enumerate(zip(progress.places, progress.speech.sentences, strict=True))
        return [
            (place, sentence)
            for index, (place, sentence) in placed
            if index < shown or (place in said and self._script.is_settled(sentence, said))
        ]

    def completed(self, progress: Progress) -> Speech:
        """With each line that was not reworded put in, as it was written, where it belongs."""
        parts, shown = self._kept(progress), len(progress.ready.sentences)
        for place, line in self._unsaid(self._joined(parts)):
            later = (index for index in range(shown, len(parts)) if parts[index][0] > place)
            parts.insert(next(later, len(parts)), (place, line))
        speech, story = self._joined(parts), self._judge.story
        # A line that has come between two sentences can change whom "he" means.
        if story.missing(speech.statements) or not all(map(story.is_part_of_the_plan, speech.statements)):
            return self._joined([*parts[:shown], *self._unsaid(progress.ready)])
        return speech

    def _take(self, progress: Progress, sentence: str) -> None:
        longer = self._judge.extend(progress.speech, sentence)
        fault = self._judge.fault(progress.speech, longer, None)
        place = None if fault else self._script.place(progress.speech, longer)
        if place is None:
            idle = not fault and longer.statements == progress.speech.statements
            idle = idle and self._script.is_interjection(sentence) and not self._script.strays(sentence)
            # One "Well now." may lead up to the point.
            progress.over = not idle or Fault.EMPTY in progress.faults
            progress.note(fault or (Fault.EMPTY if idle else Fault.OFF_PLAN))
            return
        progress.speech = longer
        progress.places.append(place)
        said = self._script.said(longer)
        if said == set(range(len(said))) and len(self._kept(progress)) == len(progress.places):
            progress.ready = longer
        progress.over = len(said) == len(self._script.lines)

    def _unsaid(self, speech: Speech) -> list[tuple[int, str]]:
        said = self._script.said(speech)
        return [(place, line) for place, line in enumerate(self._script.lines) if place not in said]

    def _joined(self, parts: list[tuple[int, str]]) -> Speech:
        speech = Speech()
        for _, sentence in parts:
            speech = self._judge.extend(speech, sentence)
        return speech
