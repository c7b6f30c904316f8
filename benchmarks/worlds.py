"""The possible worlds, checked and timed: python -m benchmarks.worlds [soundness|brute-force|speed]..."""

import gc
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence

from tests.games import SHIPPED
from tests.players.logic.matches import match
from tests.reasoning.audit import agreement, soundness
from tests.reasoning.scenes import moments, talkative
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.language.deductions import findings
from wolfdesk.reasoning.deductions import knowledge

FIRST_SEED = 100_000
POWERS = {Role.SEER: 1, Role.MEDIUM: 1, Role.BODYGUARD: 1}
TIMED = (
    (SHIPPED["standard"], 40),
    (Village(name="fifteen", roles={Role.WEREWOLF: 3, Role.MADMAN: 1, Role.VILLAGER: 8, **POWERS}), 6),
    *((SHIPPED[name], 6) for name in ("fox12", "witch12", "grand15")),
    # The largest table that is listed in full, and one that is sampled.
    (Village(name="listed", roles={Role.WEREWOLF: 5, Role.MADMAN: 5, Role.VILLAGER: 2, **POWERS}), 2),
    (
        Village(name="sampled", roles={Role.WEREWOLF: 4, Role.MADMAN: 4, Role.FOX: 3, Role.CAT: 1, **POWERS}),
        2,
    ),
)


def audit(check: Callable[[int], Counter[str]], games: int) -> None:
    tally: Counter[str] = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        tally.update(check(seed))
    print(f"{check.__name__}, {games} games: {dict(tally)}", flush=True)


def milliseconds(work: Callable[[View], object], view: View) -> float:
    began = time.process_time()
    work(view)
    return 1000 * (time.process_time() - began)


def timed(village: Village, views: Sequence[View], works: Sequence[Callable[[View], object]]) -> None:
    # Or one view would be charged for the collector's walk through all these games.
    gc.freeze()
    for work in works:
        times = [milliseconds(work, view) for view in views]
        print(
            f"{village.name}, {work.__name__}, {len(views)} views: "
            f"median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms"
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(f"peak memory of the process so far: {peak} MB", flush=True)


def speed() -> None:
    """On games of bots and games of nonsense, from scratch, at each dawn and ballot."""
    for village, games in TIMED:
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        records = [match(village, seed)[0] if seed % 2 else talkative(village, seed, 2) for seed in seeds]
        views = [m.seen_by(seat) for record in records for m in moments(record) for seat in m.board.alive[:4]]
        timed(village, views, (knowledge, findings))


PARTS = {
    "soundness": lambda: audit(soundness, 1000),
    "brute-force": lambda: audit(agreement, 200),
    "speed": speed,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
