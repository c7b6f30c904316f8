"""How much of the talk a seat's prompt keeps word for word, and which older lines its cue recalls."""

from collections.abc import Sequence

from wolfdesk.game.events import Speech, Whisper
from wolfdesk.game.holder import Memory
from wolfdesk.game.view import View

WINDOW = 30
LAST_FEW = 3
RECALLED = 4
STEP = 6
"""Lines dropped at a time when one day's talk overflows. Each drop costs the seat its cache."""


def omissions(memory: Memory, talk: Sequence[Speech | Whisper], today: int) -> list[int]:
    """The counts of first lines that may be left out: the memory's own, then more for a full context."""
    dawns = [max(0, sum(line.day < day for line in talk) - LAST_FEW) for day in range(today + 1)]
    least = {Memory.FULL: 0, Memory.WINDOW: max(0, len(talk) - WINDOW), Memory.DIGEST: dawns[-1]}[memory]
    steps = {least, *dawns, *range(dawns[-1], len(talk), STEP), len(talk)}
    return sorted(step for step in steps if step >= least)


def recall(view: View, talk: Sequence[Speech | Whisper], omitted: int) -> list[Speech | Whisper]:
    """The latest omitted lines by or about those whom the last few lines name."""
    header = view.header
    discussed = [s for s in header.seats if any(header.name(s) in line.text for line in talk[-LAST_FEW:])]
    return [
        line
        for line in talk[:omitted]
        if line.text and any(seat == line.speaker or header.name(seat) in line.text for seat in discussed)
    ][-RECALLED:]
