"""How long the reader takes a line: `python benchmarks/reader.py [ROWS.jsonl]`.

The rows are those of `wolfdesk translate --file`. Odd input is timed at two lengths, to show that the
time grows no faster than the text.
"""

import json
import random
import statistics
import sys
import time
from itertools import product
from pathlib import Path

from wolfdesk.game.village import Rules
from wolfdesk.language.characters import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.protocol import parse
from wolfdesk.language.reader import read

SPEECH = {
    Rules.MULTI_DAY: ["COMINGOUT Agent1 SEER", "DIVINED Agent2 WEREWOLF", "REQUEST ANY (VOTE Agent2)"],
    Rules.ONE_NIGHT: ["COMINGOUT Agent1 THIEF", "STOLE Agent2 VILLAGER", "REQUEST ANY (PEACE)"],
}
PIECES = [
    "Bob ",
    "Bob and ",
    "I am a wolf ",
    "if ",
    "my divination ",
    " ",
    "!",
    '"',
    "(",
    "ボブは",
    "ボブと",
    "私は人狼、",
    "「",
    "今日は",
    "ボブを占った",
    "中央は人狼と",
    "ボブと交換したら",
    "two of the centre ",
]
NAMES = [character.name for character in cast(9, "en")]


def milliseconds(text, speaker=1, names=NAMES, rules=Rules.MULTI_DAY):
    """CPU time, at the best of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read(text, speaker, names, rules=rules)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def report(label, times):
    middle, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{label}: median {middle:.2f} ms, 95% within {high:.2f}, slowest {max(times):.2f}")


def main(files):
    for rules in Rules:
        start = time.process_time()
        read("Hello. こんにちは。", 1, NAMES, rules=rules)
        print(f"first use of both languages, {rules}: {time.process_time() - start:.2f} s")
    chance = random.Random(1)
    for rules, language in product(Rules, LANGUAGES):
        book = Phrasebook(language, NAMES)
        claims = [parse(text) for text in SPEECH[rules]]
        speeches = (" ".join(book.say_all(claims, chance, speaker=1)) for _ in range(200))
        report(
            f"three claims, {rules}, {language}", [milliseconds(speech, rules=rules) for speech in speeches]
        )
    for file in files:
        rows = map(json.loads, Path(file).read_text(encoding="utf-8").splitlines())
        report(
            file, [milliseconds(r["text"], r["players"].index(r["speaker"]) + 1, r["players"]) for r in rows]
        )
    for length in (5_000, 50_000):
        # As one endless sentence, and cut into the longest sentences that are read.
        texts = [(piece * length)[:length] for piece in PIECES]
        texts += [((piece * 590)[:590] + "\n") * (length // 590) for piece in PIECES]
        slowest, text = max((milliseconds(text, rules=rules), text) for text in texts for rules in Rules)
        print(f"odd input, {length} characters: at most {slowest:.0f} ms, for {text[:12]!r}...")


if __name__ == "__main__":
    main(sys.argv[1:])
