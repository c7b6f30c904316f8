"""A benchmark's game in full, as the evidence behind a figure."""

from collections.abc import Sequence

from wolfdesk.bench.report import EvidenceItem
from wolfdesk.bench.tournament.seating import seating
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Draft
from wolfdesk.game.view import Language, View
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.library.safe_text import one_line


def game_evidence(
    record: View, game: int, deal: int, names: Sequence[str], mixed: bool, language: Language
) -> EvidenceItem:
    """The transcript with every secret shown, and each faulty draft. `names` are the two contestants'."""
    narrator, words, lines = Narrator(record.header, language), phrases(language, "bench")["who"], []
    for index, event in enumerate(record.events[1:], 1):
        drafts = (note for note in record.notes_on(index) if isinstance(note, Draft))
        lines += [
            words["draft"].format(faults=narrator.faults(d.faults), text=one_line(d.text)) for d in drafts
        ]
        text = one_line(narrator.tell(event))
        if isinstance(event, ev.Speech | ev.Whisper) and event.text:
            role = narrator.role(record.board.roles[event.speaker])
            text = words["speech"].format(name=narrator.name(event.speaker), role=role, text=text)
        lines.append(f"\n── {text} ──" if isinstance(event, ev.PhaseBegan) else text)
    parts = [words["village_side"], words["werewolf_side"]]
    if mixed:
        parts = [
            words["seat"].format(name=narrator.name(seat), role=narrator.role(record.board.roles[seat]))
            for (seat,) in seating(record, mixed)
        ]
    outcome = narrator.tell(record.events[-1]) if record.board.winner else words["stopped"]
    title = words["game"].format(*names, *parts, game=game, deal=deal + 1, outcome=outcome)
    return EvidenceItem(title, tuple(lines), game)
