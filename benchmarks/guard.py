"""How much ordinary talk the guard costs: python benchmarks/guard.py FOLDER_OF_AIWOLF_LOGS [--lost]

Each line of talk is delivered as a draft by its own speaker, with the talk before it as the view.
The plan is whatever the reader gets from the line, so a fault is the guard's mistake or the contestant's.
"""

import asyncio
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wolfdesk.game.events import PUBLIC, GameBegan, Phase, Speech
from wolfdesk.game.notes import Draft, Fault
from wolfdesk.game.requests import Speak
from wolfdesk.game.view import Character, Header, Language, View
from wolfdesk.inference.backend import Completion, Usage
from wolfdesk.language.reader import heard
from wolfdesk.library.villages import load_village
from wolfdesk.players.guard import Turn, deliver
from wolfdesk.players.plan import Plan

ON_SUBSTANCE = {Fault.CONFESSION, Fault.BETRAYAL, Fault.OFF_PLAN, Fault.OMISSION}
# The contest's word for "I have finished", and the time that some logs put after a line.
NOT_TALK = re.compile(r"\b(?:Over|Skip)\s*(?:,\d{10})?$|,\d{10}$", re.ASCII)


@dataclass(frozen=True)
class Outcome:
    language: Language
    text: str
    kept: str
    faults: frozenset[Fault]

    @property
    def lost_to_form(self) -> bool:
        return bool(self.faults - ON_SUBSTANCE)


def turns(log: Path) -> Iterator[tuple[Turn, str]]:
    rows = [line.split(",", 5) for line in log.read_text(encoding="utf-8").splitlines()]
    seats = [row for row in rows if row[:2] == ["0", "status"]]
    names = [row[5].partition(",")[2] or f"Agent[{int(row[2]):02}]" for row in seats]
    talk = [(int(row[0]), int(row[4]), NOT_TALK.sub("", row[5]).strip()) for row in rows if row[1] == "talk"]
    language: Language = "ja" if any(re.search("[ぁ-ん]", text) for *_, text in talk) else "en"
    characters = tuple(Character(name, "") for name in names)
    header = Header(load_village(f"aiwolf{len(names)}"), language, characters, None)
    events: tuple[GameBegan | Speech, ...] = (GameBegan(0),)
    for day, seat, text in talk:
        if text:
            view = View(header, events, viewer=seat)
            said = heard(view, seat, text)
            request = Speak(seat, day, Phase.TALK, 1, PUBLIC)
            yield Turn(view, request, Plan("", said, ()), "", 1000, random.Random(0)), text
            events += (Speech(day, seat, text, said),)


async def outcome(turn: Turn, text: str) -> Outcome:
    async def draft(attempt: int, *_: object) -> Completion:
        return Completion(text if attempt == 1 else "", False, Usage())

    kept, notes = await deliver(turn, draft, lambda _: None)
    faults = (f for note in notes if isinstance(note, Draft) and note.attempt == 1 for f in note.faults)
    return Outcome(turn.view.header.language, text, kept, frozenset(faults))


def outcomes(folder: Path) -> list[Outcome]:
    return [asyncio.run(outcome(*line)) for log in sorted(folder.glob("*.log")) for line in turns(log)]


def main() -> None:
    everything = outcomes(Path(sys.argv[1]))
    for language in ("ja", "en"):
        lines = [line for line in everything if line.language == language]
        form = sum(line.lost_to_form for line in lines)
        substance = sum(bool(line.faults) for line in lines) - form
        print(f"{language}: {len(lines)} lines, {form} ({form / len(lines):.1%}) with a fault of form")
        print(f"    {substance} ({substance / len(lines):.1%}) more with one of substance only")
        print("   ", dict(Counter(str(fault) for line in lines for fault in line.faults).most_common()))
    if "--lost" in sys.argv:
        for line in everything:
            if line.faults:
                print(f"\n{' '.join(sorted(line.faults))}\n  - {line.text}\n  + {line.kept}")


if __name__ == "__main__":
    main()
