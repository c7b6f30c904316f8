"""How a listing of 10,000 games compares with opening games, and what saving one step costs.

Run from the project's root: python -m benchmarks.library
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.games import played
from tests.library.specimens import cut, with_notes
from wolfdesk.library.store import Library

GAMES = 10_000


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def main() -> None:
    record = with_notes(played("aiwolf5"))
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "library.sqlite3")) as library:
        for _ in range(GAMES - 1):
            library.create(record)
        game = library.create(cut(record, 1))
        start = time.perf_counter()
        for index, event in enumerate(record.events[1:], 1):
            library.append(game, index, [event], record.notes_on(index))
        step = (time.perf_counter() - start) / (len(record.events) - 1)
        listing, opening = seconds(library.games), seconds(lambda: library.load(game))
        size = library.path.stat().st_size / GAMES
    print(f"a game: {len(record.events)} events, {len(record.notes)} notes, {size / 1000:.0f} kB")
    print(f"save one step {step * 1000:.1f} ms; open one game {opening * 1000:.1f} ms")
    print(f"list {GAMES:,} games {listing * 1000:.0f} ms, as long as opening {listing / opening:.0f}")


if __name__ == "__main__":
    main()
