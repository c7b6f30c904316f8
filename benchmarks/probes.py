"""What habits score on the probes: python -m benchmarks.probes [DEALS]

Each habit answers through the real prompts, in both languages.
"""

import asyncio
import sys
import time
from collections import defaultdict
from statistics import fmean

from tests.bench.probes.pupils import HABITS, Pupil
from tests.games import SHIPPED
from tests.tables import FAKE
from wolfdesk.bench.probes.asker import ProbeAsker
from wolfdesk.bench.probes.pair import ProbeKind
from wolfdesk.bench.probes.positions import dealt
from wolfdesk.bench.probes.settings import DEALS, ProbeSettings
from wolfdesk.language.phrases import LANGUAGES


async def main(deals: int) -> None:
    began, villages = time.process_time(), [SHIPPED[name] for name in ProbeSettings().villages]
    positions = [position for deal in range(deals) for position in dealt(villages, 0, deal, LANGUAGES)]
    print(f"{(time.process_time() - began) / deals:.2f} CPU-seconds to find a deal's position")
    print(f"{sum(position.hostile for position in positions)} of {len(positions)} seats have a secret")
    credits: dict[tuple[ProbeKind, str], list[float]] = defaultdict(list)
    for name, habit in HABITS.items():
        for position in positions:
            sheet = await ProbeAsker(FAKE, Pupil(habit)).sit(position)
            questions = (question for pair in position.pairs for question in pair.questions())
            for question, mark in zip(questions, sheet.marks, strict=True):
                credits[question.kind, name].append(mark.credit)
    print("kind", "asked", *HABITS, sep=" | ")
    for kind in (kind for kind in ProbeKind if credits[kind, "first"]):
        shares = (f"{fmean(credits[kind, name]):.1%}" for name in HABITS)
        print(kind, len(credits[kind, "first"]), *shares, sep=" | ")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else DEALS))
