"""A game as CSV that Excel opens correctly: a row for each line, thought and draft, then the set-up."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest

from wolfdesk.library.exports.settings_summary import settings_summary
from wolfdesk.library.exports.transcript import Transcript, TranscriptLine
from wolfdesk.library.safe_text import plain

_MAX_CELL_CHARS = 16_000
"""Excel's limit is 32,767 UTF-16 units, and a character may take two. The rest goes in the rows below."""


def write(transcript: Transcript) -> str:
    who = ("name", *transcript.role_columns, "model")
    columns = ("day", "phase", "kind", *who, "target", "text", "mend", "faults", "declared")
    out = io.StringIO()
    # Without a byte order mark, Excel reads the file in the system's legacy encoding.
    out.write("\ufeff")
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in (transcript.words["column"], *_rows(transcript)):
        writer.writerows(zip_longest(*(inert_cells(row.get(column, "")) for column in columns), fillvalue=""))
    return out.getvalue()


def _rows(transcript: Transcript) -> Iterator[dict[str, str]]:
    for label, cards in transcript.piles:
        yield {"kind": transcript.words["column"]["cards"], "text": f"{label}: {transcript.pile(cards)}"}
    for day in transcript.days:
        for section in day.sections:
            when = {"day": str(day.number), "phase": section.heading}
            for line in section.lines:
                yield from (when | row for row in _line(line, transcript))
    result = {"day": str(transcript.view.board.day), "kind": transcript.words["result"]}
    yield from (result | {"text": text} for text in (transcript.outcome, *transcript.verdict))
    settings = {"kind": transcript.words["settings"]}
    yield settings | {"text": f"{transcript.viewpoint}: {transcript.caveat}"}
    for group in settings_summary(transcript):
        for label, value in group.facts:
            # The label shares the cell, or Excel would round a long seed and read a revision as a number.
            yield settings | {"name": group.title, "text": f"{label}: {value}"}


def _line(line: TranscriptLine, transcript: Transcript) -> Iterator[dict[str, str]]:
    kinds = transcript.words["kind"]
    yield (line.player.cells if line.player else {}) | {
        "kind": kinds[line.kind],
        "target": transcript.narrator.target(line.target) if line.target else "",
        "text": getattr(line.event, "text", line.text),
        "mend": line.mend,
        "declared": transcript.narrator.listed(line.badges),
    }
    for aside in line.asides:
        kind = kinds.get(aside.kind, aside.label)
        yield aside.player.cells | {"kind": kind, "text": aside.text, "faults": aside.faults}
    for player, suspects in line.readouts:
        yield player.cells | {"kind": kinds["suspicion"], "text": suspects}


def inert_cells(text: str) -> list[str]:
    """The text as cells that are short enough for Excel, none of which can run as a formula."""
    text = plain(text)
    pieces = (text[start : start + _MAX_CELL_CHARS] for start in range(0, len(text), _MAX_CELL_CHARS))
    return [f"'{piece}" if _could_be_formula(piece) else piece for piece in pieces]


def _could_be_formula(cell: str) -> bool:
    """Whether Excel could take the cell for a formula. In Japanese it accepts ＝, ＋, － and ＠ too."""
    narrow = unicodedata.normalize("NFKC", cell)
    return bool(re.match(r"[\t\n]|[\s\u200b-\u200f\u2060\ufeff]*[-−=+@]", narrow))
