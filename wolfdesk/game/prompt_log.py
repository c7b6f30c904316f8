"""Stores and restores prompts. A record keeps only the part that differs from the seat's previous prompt."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wolfdesk.game.notes import Note, Prompted
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View


def whole_prompts(notes: Iterable[Note]) -> Iterator[Prompted]:
    """Each `Prompted` note with its full text restored. `notes` must begin with the record's first note."""
    last: dict[Seat, str] = {}
    for note in notes:
        if isinstance(note, Prompted):
            last[note.seat] = last.get(note.seat, "")[: note.kept] + note.text
            yield replace(note, text=last[note.seat], kept=0)


def prompts_behind(view: View, index: int) -> tuple[Prompted, ...]:
    """Each model call that led to this event, in full. Only the all-seeing view holds any."""
    return tuple(note for note in whole_prompts(view.notes) if note.anchor == index)


class PromptCompressor:
    """Removes from each new prompt the prefix that it shares with the seat's previous prompt."""

    def __init__(self, record: View) -> None:
        self._last = {note.seat: note.text for note in whole_prompts(record.notes)}

    def __call__(self, note: Note) -> Note:
        if not isinstance(note, Prompted):
            return note
        last, text = self._last.get(note.seat, ""), note.text
        kept = bisect(range(1, len(last) + 1), False, key=lambda end: not text.startswith(last[:end]))
        self._last[note.seat] = text
        return replace(note, text=text[kept:], kept=kept)
