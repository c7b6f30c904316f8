"""Saves the README's pictures of the welcome, the library, a benchmark and the models.

Run it as `python -m benchmarks.screens docs/images`. Only bots play.
"""

import argparse
import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.window import opened, rest, run_until
from wolfdesk.lobby import Setup
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.bench.screen import BenchScreen
from wolfdesk.ui.main_window import MainWindow
from wolfdesk.ui.session.game_session import GameSession, SessionState

VILLAGES = ("classic", "one-night-box", "aiwolf9", "one-night", "aiwolf5", "standard")
NEWS_SECONDS = 7


def save(window: MainWindow, path: Path) -> None:
    if focused := window.focusWidget():
        focused.clearFocus()
    rest(NEWS_SECONDS)
    # Dropping each channel's two lowest bits is hard to see, and makes a sky much smaller.
    image = window.grab().toImage()
    pixels = memoryview(image.bits())
    pixels[:] = bytes(pixels).translate(bytes(value | 3 for value in range(256)))
    image.save(str(path), quality=0)
    print(path)


def play(window: MainWindow, setup: Setup) -> None:
    before = window.play.status.game
    window.app.play_wanted.emit(setup)
    run_until(lambda: window.play.status.state is SessionState.OVER and window.play.status.game != before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    QApplication([]).setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ["WOLFDESK_HOME"] = home
        preferences().setValue("window/appearance", "dark")
        window = opened()
        window.menuBar().hide()
        window.go_to("welcome")
        save(window, folder / "welcome.png")
        window.go_to("models")
        save(window, folder / "models.png")
        window.games.order(GameSession.set_speed, 10_000)
        for seed, village in enumerate(VILLAGES * 2):
            play(window, Setup(village, model="logic", language="en" if seed % 4 else "ja", seed=seed))
        window.go_to("library")
        save(window, folder / "library.png")
        bench = window.go_to("bench")
        assert isinstance(bench, BenchScreen)
        bench.first_run()
        run_until(lambda: bench.runner.jobs)
        run_until(lambda: not bench.runner.jobs)
        save(window, folder / "benchmark.png")
        window.close()


if __name__ == "__main__":
    main()
