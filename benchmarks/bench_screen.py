"""What a tournament of bots costs the window, and the window the tournament.

QT_QPA_PLATFORM=offscreen python benchmarks/bench_screen.py [DEALS]
"""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from wolfdesk.bench import tournament
from wolfdesk.bench.runs import Run
from wolfdesk.inference.pool import ModelPool
from wolfdesk.ui.bench.screen import BenchScreen
from wolfdesk.ui.main_window import MainWindow


def begin(deals: int) -> Run:
    return tournament.begin(
        tournament.TournamentSettings(contestants=("logic", "random"), deals=deals, seed=1)
    )


def wait(condition: Callable[[], object]) -> list[float]:
    """The gaps between the ticks of a 10 ms timer meanwhile."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=10), [time.monotonic()]

    def tick() -> None:
        ticks.append(time.monotonic())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return [later - earlier for earlier, later in pairwise(ticks)]


def main(deals: int) -> None:
    with closing(ModelPool()) as pool:
        asyncio.run(tournament.resume(begin(1), pool))
        began = time.process_time()
        asyncio.run(tournament.resume(begin(deals), pool))
        alone = time.process_time() - began
    window = MainWindow("en")
    window.show()
    screen = window.go_to("bench")
    assert isinstance(screen, BenchScreen)
    wait(lambda: screen.results.report and screen.results.view.is_built)
    screen.start(begin(deals))
    began = time.process_time()
    gaps = sorted(wait(lambda: not screen.runner.jobs))
    ratio, usual = (time.process_time() - began) / alone, gaps[len(gaps) * 99 // 100]
    print(f"{2 * deals} games: {alone:.1f} s of CPU alone, {ratio:.2f} times that on the screen")
    print(f"gap between ticks: {usual * 1000:.0f} ms at 99%, {gaps[-1] * 1000:.0f} ms at most")
    screen.start(run := begin(10_000))
    wait(lambda: screen.runner.jobs[run.id].share)
    screen.runner.stop(run)
    print(f"Stop: {sum(wait(lambda: not screen.runner.jobs)) * 1000:.0f} ms")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WOLFDESK_HOME"] = scratch
        app = QApplication([])
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
