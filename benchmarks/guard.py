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
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.plan import Plan

ON_SUBSTANCE = {Fault.CONFESSION, Fault.BETRAYAL, Fault.OFF_PLAN, Fault.OMISSION}
# The contest's words for "I have finished", whole or cut by its length limit, and a log's time stamps.
NOT_TALK = re.compile(r"\b(?:Ov|Ove|Over|Skip)\s*(?:,\d{10})?$|,\d{10}$", re.ASCII)
INNER_ASIDE = re.compile(r"(?<=\w) ?[(（][^()（）。.]*[)）]")


@dataclass(frozen=True)
class Outcome:
    corpus: str
    text: str
    kept: str
    faults: frozenset[Fault]

    @property
    def lost_to_form(self) -> bool:
        """A sentence is gone, and not just some words in brackets inside one."""
        whole = letters(self.kept).startswith(letters(INNER_ASIDE.sub("", self.text)))
        return bool(self.faults - ON_SUBSTANCE) and not whole


def turns(log: Path) -> Iterator[tuple[Turn, str]]:
    rows = [line.split(",", 5) for line in log.read_text(encoding="utf-8").splitlines()]
    seats = [row for row in rows if row[:2] == ["0", "status"]]
    names = [row[5].partition(",")[2] or f"Agent[{int(row[2]):02}]" for row in seats]
    talk = [(int(row[0]), int(row[4]), NOT_TALK.sub("", row[5])) for row in rows if row[1] == "talk"]
    language: Language = "ja" if any(re.search("[ぁ-ん]", text) for *_, text in talk) else "en"
    characters = tuple(Character(name, "") for name in names)
    header = Header(load_village(f"aiwolf{len(names)}"), language, characters, None)
    # Older servers left no space round a mention.
    mention = re.compile(rf"\s*(@(?:{'|'.join(map(re.escape, names))}))\s*")
    events: tuple[GameBegan | Speech, ...] = (GameBegan(0),)
    for day, seat, line in talk:
        if letters(text := mention.sub(r" \1 ", line).strip()):
            view = View(header, events, viewer=seat)
            said = heard(view, seat, text)
            request = Speak(seat, day, Phase.TALK, 1, PUBLIC)
            yield Turn(view, request, Plan("", said, ()), "", 1000, random.Random(0), False), text
            events += (Speech(day, seat, text, said),)


async def outcome(log: Path, turn: Turn, text: str) -> Outcome:
    async def draft(attempt: int, *_: object) -> Completion:
        return Completion(text if attempt == 1 else "", False, Usage())

    kept, notes = await deliver(turn, draft, lambda _: None)
    faults = (f for note in notes if isinstance(note, Draft) and note.attempt == 1 for f in note.faults)
    language = turn.view.header.language
    # The INLG contest was played in English.
    corpus = "ja, machine-translated" if language == "ja" and log.name.startswith("inlg") else language
    return Outcome(corpus, text, kept, frozenset(faults))


def outcomes(folder: Path) -> list[Outcome]:
    return [asyncio.run(outcome(log, *line)) for log in sorted(folder.glob("*.log")) for line in turns(log)]


def main() -> None:
    everything = outcomes(Path(sys.argv[1]))
    for corpus in (*sorted({line.corpus for line in everything}), "all"):
        lines = [line for line in everything if corpus in (line.corpus, "all")]
        lost = sum(line.lost_to_form for line in lines)
        print(f"{corpus}: {lost} of {len(lines)} lines ({lost / len(lines):.1%}) lose a sentence to form")
        print("   ", dict(Counter(str(fault) for line in lines for fault in line.faults).most_common()))
    if "--lost" in sys.argv:
        for line in everything:
            if line.lost_to_form or line.faults & ON_SUBSTANCE:
                print(f"\n{' '.join(sorted(line.faults))}\n  - {line.text}\n  + {line.kept}")


if __name__ == "__main__":
    main()
