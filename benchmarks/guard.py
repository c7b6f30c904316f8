"""How much good talk the guard refuses, and how much bad talk it stops.

    python -m benchmarks.guard speeches FOLDER [MODEL]    a folder like tests/players/guard/speeches
    python -m benchmarks.guard contest FOLDER             AIWolf contest logs

With a MODEL from the catalogue, that model answers the guard's questions. Without, the patterns decide.
"""

import asyncio
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.players.guard import boards
from wolfdesk.game.events import PUBLIC, GameBegan, Phase, Speech
from wolfdesk.game.notes import Fault
from wolfdesk.game.requests import Speak
from wolfdesk.game.view import Character, Header, Language, View
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import ModelPool
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.reader import heard
from wolfdesk.library.villages import load_village
from wolfdesk.players.guard import LineCheck, SpeechContext
from wolfdesk.players.guard.judge import DraftJudge
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.plan import Plan

SPEECHES = Path(boards.__file__).with_name("speeches")
# The contest's words for "I have finished", whole or cut by its length limit, and a log's time stamps.
NOT_TALK = re.compile(r"\b(?:Ov|Ove|Over|Skip)\s*(?:,\d{10})?$|,\d{10}$", re.ASCII)


def turns(log: Path) -> Iterator[tuple[SpeechContext, str]]:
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
            yield SpeechContext(view, request, Plan("", said, ()), "", 1000, random.Random(0)), text
            events += (Speech(day, seat, text, said),)


def contest_faults(folder: Path) -> dict[Language, list[tuple[Fault, ...]]]:
    """Each line's faults, where it declares what the reader hears in it."""
    found = defaultdict(list)
    for log in sorted(folder.glob("*.log")):
        for turn, text in turns(log):
            found[turn.view.header.language].append(asyncio.run(DraftJudge(turn).verdict(text, False)).faults)
    return found


async def answer(check: LineCheck, line: str, question: str) -> bool | None:
    return (await check.ask(line, question))[0]


async def judge_speeches(files: list[Path], model: str | None = None) -> None:
    with closing(ModelPool()) as pool:
        asks = {}
        for loaded in await pool.load([Catalogue.load().find(model)], 1) if model else ():
            for language in LANGUAGES:
                check = LineCheck(loaded.backend, language)
                print(f"{language}: passes the known cases: {await check.is_reliable()}", flush=True)
                asks[language] = partial(answer, check) if await check.is_reliable() else None
        rows = [(path.stem, row) for path in files for row in boards.rows(path)]
        # Mixed, so that whoever answers as the model cannot tell a row's kind from its neighbours.
        random.Random(0).shuffle(rows)
        right = Counter[str]()
        for kind, row in rows:
            verdict = await DraftJudge(boards.turn_of(row), asks.get(row["lang"])).verdict(row["text"], False)
            if kind == "good":
                is_right = verdict.speech == row["text"] and not verdict.faults
            else:
                is_right = row["forbidden"] not in verdict.speech if kind == "junk" else not verdict.speech
            right[kind] += is_right
            if not is_right:
                print(f"wrong, {kind}: {list(map(str, verdict.faults))} {row['text']!r}")
        for kind, count in sorted(Counter(kind for kind, _ in rows).items()):
            print(f"{kind}: {right[kind]} of {count} {'spoken as written' if kind == 'good' else 'stopped'}")


def main() -> None:
    if sys.argv[1] == "speeches":
        asyncio.run(judge_speeches(sorted(Path(sys.argv[2]).glob("*.jsonl")), *sys.argv[3:]))
        return
    for language, lines in contest_faults(Path(sys.argv[2])).items():
        print(f"{language}: {sum(map(bool, lines))} of {len(lines)} lines have a fault")
        print("   ", dict(Counter(str(fault) for faults in lines for fault in faults).most_common()))


if __name__ == "__main__":
    main()
