"""What `play` and `resume` print when the game is over."""

from collections import Counter
from typing import Any

from wolfdesk.game.events import ALL, Speech, Whisper
from wolfdesk.game.holder import Model
from wolfdesk.game.notes import Cost, Draft, Mend, Mended
from wolfdesk.game.view import View
from wolfdesk.language.notices import notices_of_game
from wolfdesk.language.phrases import phrases
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import GameId


def summary(game: GameId, record: View, seconds: float) -> dict[str, Any]:
    """A game's result as JSON. While a person is still playing, it holds only what their seat knows."""
    record = record.seen_by(record.confined_to or ALL)
    header, board = record.header, record.board
    models = {seat: holder.name for seat, holder in record.holders.items()}
    costs = [note for note in record.notes if isinstance(note, Cost)]
    mends = [note for note in record.notes if isinstance(note, Mended)]
    speakers = {index: e.speaker for index, e in enumerate(record.events) if isinstance(e, Speech | Whisper)}
    canned = {note.anchor for note in mends if note.how is Mend.PHRASEBOOK}
    repaired = {note.anchor for note in mends} - canned
    return {
        "game": str(game),
        "language": header.language,
        "winner": board.winner,
        "days": board.day,
        "seats": [
            {"name": header.name(seat), "role": board.roles.get(seat), "model": models.get(seat)}
            for seat in header.seats
        ],
        "tokens": {
            "prompt": sum(cost.prompt for cost in costs),
            "evaluated": sum(cost.evaluated for cost in costs),
            "generated": sum(cost.generated for cost in costs),
        },
        "speeches": {
            "by_models": sum(isinstance(record.holders.get(seat), Model) for seat in speakers.values()),
            "repaired": len(repaired & speakers.keys()),
            "phrasebook": len(canned & speakers.keys()),
        },
        "repaired_actions": len(repaired - speakers.keys()),
        "faults": Counter(fault for note in record.notes if isinstance(note, Draft) for fault in note.faults),
        "notices": notices_of_game(record),
        "seconds": round(seconds, 2),
    }


def in_words(result: dict[str, Any]) -> str:
    """A result as lines in the game's language."""
    words = phrases(result["language"], "summary")["summary"]
    tokens, speeches = result["tokens"], result["speeches"]
    lines = ["", words["ended"].format(**result)]
    if tokens["evaluated"]:
        lines.append(words["tokens"].format(**tokens, saving=tokens["prompt"] / tokens["evaluated"]))
    if speeches["by_models"]:
        lines.append(words["speeches"].format(**speeches, faults=sum(result["faults"].values())))
    if result["repaired_actions"]:
        lines.append(words["actions"].format(count=result["repaired_actions"]))
    lines += map(one_line, result["notices"])
    lines.append(words["keep"].format(**result))
    return "\n".join(lines)
