"""The tokens that a Japanese comparison of two models takes, and the deals that fit in a night.

    python -m benchmarks.compare_tokens READ WRITE

The arguments are a model's tokens a second. No model runs: texts have the lengths that `game_tokens` is
documented with, and each contestant is also a listener.
"""

import asyncio
import json
import os
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from unittest.mock import AsyncMock, patch

from benchmarks.game_tokens import Counting, tokens
from tests.bench.scripted import Pool
from tests.tables import FakeBackend
from wolfdesk.bench import compare
from wolfdesk.bench.compare import running
from wolfdesk.bench.compare.forecast import visible_gap
from wolfdesk.bench.compare.listener import CASES, Listener

DEALS, HOURS = 60, 8
LENGTHS = {"thought": 80, "reason": 40, "speech": 190, "reads": 30}
TOTALS = defaultdict(Counter)
doing = "positions"


class Cached(Counting):
    """Counts as evaluated all that follows the longest kept history, as the engine does."""

    def read(self, prompt):
        past = prompt.shared + prompt.history
        held = max((each for each in self.kept.values() if past.startswith(each)), key=len, default="")
        self.kept |= {prompt.owner: past, prompt.shared: prompt.shared}
        part = "listening" if prompt.owner == "listener" else doing
        TOTALS[part]["read"] += tokens(past[len(held) :] + self.unread_cue(prompt))

    async def score(self, prompt, options):
        self.read(prompt)
        TOTALS["listening" if prompt.owner == "listener" else doing]["read"] += sum(
            tokens(o) - 1 for o in options
        )
        return await super().score(prompt, options)

    async def generate(self, generation, on_text=None):
        self.read(generation.prompt)
        reply = await FakeBackend.generate(self, generation)
        text = json.dumps(json.loads(reply.text), ensure_ascii=False) if reply.text[0] == "{" else reply.text
        TOTALS[doing]["written"] += tokens(text)
        return replace(reply, text=text)

    def release(self, owner):
        self.kept.pop(owner, None)


async def play(job, backends, real=running.play):
    global doing
    doing = "games"
    played = await real(job, backends)
    doing = "positions"
    return played


def main(read, write):
    pool = Pool(a=Cached(LENGTHS, Counter()), b=Cached(LENGTHS, Counter()))
    next(pool.backends["b"].sentences)  # A listener hears identical speeches only once.
    run = compare.begin(
        compare.CompareSettings(contestants=("test/a", "test/b"), deals=DEALS, lang="ja", seed=1)
    )
    with (
        patch.object(running, "play", play),
        patch.object(Listener, "cases_passed", AsyncMock(return_value=CASES)),
    ):
        asyncio.run(compare.resume(run, pool))
    seconds = {part: (each["read"] / read + each["written"] / write) / DEALS for part, each in TOTALS.items()}
    whole = sum(seconds.values())
    for part, each in TOTALS.items():
        counts = f"{each['read'] / DEALS:,.0f} read, {each['written'] / DEALS:,.0f} written"
        print(f"{part}: {counts}, {seconds[part]:.0f} s, {seconds[part] / whole:.0%} of a deal")
    deals = int(HOURS * 3600 / whole)
    print(f"{whole:.0f} s a deal, {deals} in {HOURS} hours, a gap of {visible_gap(deals, 2):.1%}")
    print("No usable speech:", [row[-1].value for row in compare.report(run, "en").tables[-1].rows])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WOLFDESK_HOME"]:
        main(*map(float, sys.argv[1:]))
