"""Saves the README's pictures of the welcome, the models, the cast, a review, the library and a benchmark.

Run it as `python -m benchmarks.screens docs/images`. Only bots play.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QApplication, QDialog, QWidget

from benchmarks.window import opened, rest, run_until
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.lobby import Setup
from wolfdesk.review.review import review_of
from wolfdesk.review.turning_points import Turn
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.bench.screen import BenchScreen
from wolfdesk.ui.main_window import MainWindow
from wolfdesk.ui.session.game_session import GameSession, SessionState

VILLAGES = ("classic", "one-night-box", "aiwolf9", "one-night", "aiwolf5", "standard")
NEWS_SECONDS = 7


def save(window: QWidget, path: Path) -> None:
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


def save_review(language: Language, path: Path) -> None:
    """At a false result that the village followed, in the first game that has one."""
    window = opened(language)
    window.menuBar().hide()
    window.games.order(GameSession.set_speed, 10_000)
    for seed in count():
        play(window, Setup("standard", {"order": "open"}, model="logic", language=language, seed=seed))
        run_until(lambda: window.play.reviews.moment)
        moment = window.play.reviews.moment
        assert moment
        if found := [p for p in review_of(moment.record).turning_points if p.kind is Turn.FALSE_RESULT]:
            window.app.replay_wanted.emit(replace(moment, at=found[0].index + 1, review=True))
            save(window, path)
            break
    window.close()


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
        window.go_to("table")
        window.play.form.edit_cast.click()
        run_until(lambda: window.findChildren(QDialog))
        save(editor := window.findChildren(QDialog)[0], folder / "cast.png")
        editor.close()
        for language in LANGUAGES:
            save_review(language, folder / f"review-{language}.png")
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
