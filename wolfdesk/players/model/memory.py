"""How much of the talk a seat's prompt keeps word for word, and which older lines its cue recalls."""

from collections.abc import Sequence

from wolfdesk.game.events import Speech, Whisper
from wolfdesk.game.holder import Memory
from wolfdesk.game.view import View

WINDOW = 30  # Lines of talk kept by `Memory.WINDOW`.
LAST_FEW = 3  # The latest lines: kept from the previous day, and searched for names by `recall`.
RECALLED = 4  # The most omitted lines that `recall` returns.
STEP = 6
"""Lines dropped at a time when one day's talk overflows. Each drop invalidates the seat's KV cache."""


def omissions(memory: Memory, talk: Sequence[Speech | Whisper], today: int) -> list[int]:
    """The numbers of oldest lines to try omitting: the memory setting's number, then larger ones."""
    dawns = [max(0, sum(line.day < day for line in talk) - LAST_FEW) for day in range(today + 1)]
    least = {Memory.FULL: 0, Memory.WINDOW: max(0, len(talk) - WINDOW), Memory.DIGEST: dawns[-1]}[memory]
    steps = {least, *dawns, *range(dawns[-1], len(talk), STEP), len(talk)}
    return sorted(step for step in steps if step >= least)


def recall(view: View, talk: Sequence[Speech | Whisper], omitted: int) -> list[Speech | Whisper]:
    """The latest omitted lines that are by or about the players named in the last few lines."""
    header = view.header
    discussed = [s for s in header.seats if any(header.name(s) in line.text for line in talk[-LAST_FEW:])]
    return [
        line
        for line in talk[:omitted]
        if line.text and any(seat == line.speaker or header.name(seat) in line.text for seat in discussed)
    ][-RECALLED:]
