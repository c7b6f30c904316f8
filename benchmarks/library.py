"""A library of 10,000 games: opening it, searching it and saving to it, each against opening one game.

Run from the project's root: python -m benchmarks.library [GAMES]
"""

import asyncio
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import cycle, islice

from PySide6.QtWidgets import QApplication

from tests.library.specimens import cut
from wolfdesk.game.view import View
from wolfdesk.library.store import Library, Query
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.ui.library import queries
from wolfdesk.ui.library.game_list import PAGE
from wolfdesk.ui.main_window import MainWindow

DISTINCT = 10
BACK_TO_VERSION_1 = """
DROP TABLE lines; PRAGMA user_version = 1;
ALTER TABLE games DROP imported; ALTER TABLE games DROP parent; ALTER TABLE games DROP deleted;
"""


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


async def specimens() -> list[View]:
    with closing(Lobby()) as lobby:
        setups = (Setup("aiwolf5", model="logic", language="ja", seed=seed) for seed in range(DISTINCT))
        return [await (await lobby.open(setup)).run() for setup in setups]


def first_page(library: Library, query: Query) -> object:
    return queries.rows(library, library.matching(query)[:PAGE], query.text)


def screen() -> dict[str, float]:
    """From a click on the tab of a window that is open."""
    app, window = QApplication([]), MainWindow("ja")
    window.show()

    def longest_turn(done: Callable[[], object]) -> float:
        longest = 0.0
        while not done():
            longest = max(longest, seconds(app.processEvents, 1))
            time.sleep(0.002)
        return longest

    settled = time.perf_counter() + 2
    longest_turn(lambda: time.perf_counter() > settled)
    start = time.perf_counter()
    tab = window.go_to("library")
    built = time.perf_counter() - start
    stall = longest_turn(lambda: tab.details.game)
    whole = time.perf_counter() - start
    window.close()
    return {"open the screen": whole, "its longest stall": max(built, stall)}


def main(games: int) -> None:
    records = asyncio.run(specimens())
    record, took = records[0], {}
    with Library() as library:
        rest = islice(cycle(records), games - DISTINCT - 1)
        took["save a whole game"] = seconds(lambda: [library.create(each) for each in rest], 1) / games
        game, steps = library.create(cut(record, 1)), list(enumerate(record.events))[1:]
        took["save one step"] = seconds(
            lambda: [library.append(game, index, [event], record.notes_on(index)) for index, event in steps],
            1,
        ) / len(steps)
        took["open one game"] = seconds(lambda: library.load(game))
        took["first page"] = seconds(lambda: first_page(library, Query()))
        took["first page, by model"] = seconds(lambda: first_page(library, Query(model="logic")))
        took["search, in every game"] = seconds(lambda: first_page(library, Query("人狼")))
        took["search, in none"] = seconds(lambda: first_page(library, Query("ドラゴン")))
        took["list every game"] = seconds(library.games)
    took |= screen()
    size = library.path.stat().st_size / games
    with closing(sqlite3.connect(library.path)) as db:
        db.executescript(BACK_TO_VERSION_1)
    with Library() as library:
        took["upgrade from version 1"] = seconds(library.matching, 1)
    print(f"{games:,} games of {size / 1000:.0f} kB")
    for name, time_ in took.items():
        print(f"{name:24}{time_ * 1000:9.1f} ms{time_ / took['open one game']:9.1f} openings")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"WOLFDESK_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
