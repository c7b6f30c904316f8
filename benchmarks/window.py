"""What the window costs: its longest stall while a model plays, its idle load, and a late update.

Run it as `python -m benchmarks.window`. It exits 1 if a stall reaches 100 ms or idling takes 3% of a core.
"""

import argparse
import gc
import os
import statistics
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.games import played
from wolfdesk.game.events import Speech
from wolfdesk.game.notes import Cost
from wolfdesk.game.view import Language
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.lobby import Setup
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.table import Shown, Speaking
from wolfdesk.ui.app_context import Moment, preferences
from wolfdesk.ui.main_window import MainWindow
from wolfdesk.ui.session.game_session import GameSession, SessionState
from wolfdesk.ui.table.turn.composer import Composer

LONGEST_STALL = 0.1
MOST_IDLE = 0.03
IDLE_SECONDS = 5
LINE = "I divined Bob last night, and he is a werewolf. Grace called him human, so she is a fake. " * 2


@dataclass(frozen=True)
class Stall:
    seconds: float
    drawing: float
    """The main thread's own processor time."""
    collecting: float
    others: str
    """Where the other threads stood as it ended."""


class Pulse(QTimer):
    """Beats every 5 ms on the main thread, and keeps the longest gap in each state of the table."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.longest: dict[SessionState, Stall] = {}
        self.busiest: dict[SessionState, float] = {}
        """The most processor time that all threads took in one gap, however busy the machine."""
        self._window, self._state = window, window.play.status.state
        self._last = (time.perf_counter(), time.thread_time(), time.process_time())
        self._collecting = 0.0
        self.timeout.connect(self._beat)
        self.start()

    def collected(self, phase: str, _: object) -> None:
        self._collecting += time.perf_counter() * (1 if phase == "stop" else -1)

    def _beat(self) -> None:
        seconds, drawing = time.perf_counter() - self._last[0], time.thread_time() - self._last[1]
        # It is negative while a collection runs finalisers, which let this thread in.
        collecting = max(0, self._collecting)
        self._collecting -= collecting
        if self._state not in self.longest or seconds > self.longest[self._state].seconds:
            self.longest[self._state] = Stall(seconds, drawing, collecting, _others())
        self.busiest[self._state] = max(self.busiest.get(self._state, 0), time.process_time() - self._last[2])
        self._state = self._window.play.status.state
        self._last = (time.perf_counter(), time.thread_time(), time.process_time())


def _others() -> str:
    frames, places = sys._current_frames(), []
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and thread.ident in frames:
            stack = [
                (Path(f.f_code.co_filename), line) for f, line in traceback.walk_stack(frames[thread.ident])
            ]
            ours = [f"{path.name}:{line}" for path, line in stack if "wolfdesk" in path.parts]
            places += [f"{thread.name} at {ours[0]} in {stack[0][0].name}"] if ours else []
    return "; ".join(places)


def run_until(done: Callable[[], object], seconds: float = 3600) -> None:
    loop, poll, limit = QEventLoop(), QTimer(interval=20), QTimer(singleShot=True)
    poll.timeout.connect(lambda: done() and loop.quit())
    limit.timeout.connect(loop.quit)
    poll.start()
    limit.start(round(1000 * seconds))
    loop.exec()
    poll.stop()


def rest(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def opened(language: Language = "en") -> MainWindow:
    window = MainWindow(language)
    window.resize(1440, 900)
    window.show()
    window.play.commands.all_seeing.trigger()
    rest(1)
    return window


def idle_load(name: str) -> float:
    rest(3)
    start = time.process_time()
    rest(IDLE_SECONDS)
    share = (time.process_time() - start) / IDLE_SECONDS
    print(f"idle, {name}: {share:.1%} of a core")
    return share


def stalls(model: str, language: Language, speeches: int) -> bool:
    window = opened(language)
    play, idle = window.play, [idle_load("before a game")]

    def spoken() -> bool:
        if play.status.state in (SessionState.ASKING, SessionState.STOPPED):
            sys.exit(f"No game: {play.status.failure or f'run `wolfdesk models pull {model}` first'}")
        return sum(isinstance(event, Speech) for event in play.table.view.events) >= speeches

    failures: list[object] = []
    window.app.failed.connect(failures.append)
    pulse = Pulse(window)
    gc.callbacks.append(pulse.collected)
    window.app.play_wanted.emit(Setup("aiwolf5", model=model, language=language, seed=3))
    run_until(lambda: failures or play.status.state is SessionState.OVER or spoken())
    pulse.stop()
    gc.callbacks.remove(pulse.collected)
    if failures:
        sys.exit(f"No game: {failures[0]}")
    tokens = sum(note.generated for note in play.table.view.notes if isinstance(note, Cost))
    print(f"{model} wrote {tokens} tokens; the status bar says: {play.gauge.text()}")
    for state, stall in pulse.longest.items():
        print(
            f"longest stall, {state.name.lower()}: {1000 * stall.seconds:.0f} ms ({1000 * stall.drawing:.0f} "
            f"drawing, {1000 * stall.collecting:.0f} collecting garbage; {stall.others})"
        )
        print(f"  most processor time in one gap: {1000 * pulse.busiest[state]:.0f} ms")
    play.commands.stop.trigger()
    run_until(lambda: play.status.state in (SessionState.STOPPED, SessionState.OVER))
    idle.append(idle_load("with a stopped game and its model"))
    window.close()
    return pulse.longest[SessionState.PLAYING].seconds < LONGEST_STALL and max(idle) < MOST_IDLE


def updates() -> None:
    game = played(Village(name="long", roles={"werewolf": 2, "villager": 13}, rounds=10))
    events = tuple(replace(e, text=LINE) if isinstance(e, Speech) else e for e in game.events)
    game, window = replace(game, events=events), opened()

    def milliseconds(signals: list[Shown] | list[Speaking]) -> float:
        times = []
        for signal in signals:
            start = time.process_time()
            window.play.table.receive(signal)
            QApplication.processEvents()
            times.append(1000 * (time.process_time() - start))
        return statistics.median(times)

    costs = []
    for length in (40, len(events) - 40):
        window.app.replay_wanted.emit(Moment(game, at=length))
        run_until(lambda n=length: len(window.play.table.view.events) == n)
        run_until(lambda: window.play.table.conversation.is_caught_up)
        piece = milliseconds([Speaking(1, LINE[:end]) for end in range(2, len(LINE), 2)])
        event = milliseconds([Shown(replace(game, events=events[: length + n])) for n in range(1, 20)])
        costs.append((piece, event))
        print(f"after {length} events: {piece:.1f} ms a piece of speech, {event:.1f} ms an event")
    print(
        "late / early: {:.1f} a piece, {:.1f} an event".format(*(b / a for a, b in zip(*costs, strict=True)))
    )
    window.close()


def screenshot(language: Language, folder: Path) -> None:
    """A game of logic bots, played until a result is claimed on its second day."""
    window = opened(language)
    play = window.play
    window.menuBar().hide()

    def is_telling() -> bool:
        view = play.table.view
        spoken = sum(isinstance(event, Speech) and event.day == 2 for event in view.events)
        return spoken >= 3 and any(
            entry.line.event == len(view.events) - 1 for entry in play.table.claims.said
        )

    window.app.play_wanted.emit(Setup("standard", model="logic", language=language, seed=5))
    run_until(lambda: play.status.state is SessionState.PLAYING)
    while not is_telling():
        told = len(play.table.view.events)
        play.commands.step.trigger()
        run_until(lambda n=told: len(play.table.view.events) > n)
    save(window, folder / f"table-{language}.png")


def seat_screenshot(folder: Path) -> None:
    window = opened()
    column = window.play.column
    window.menuBar().hide()
    window.games.order(GameSession.set_speed, 100)
    window.app.play_wanted.emit(Setup("one-night", person=PersonSeat(role="villager"), model="logic", seed=5))
    run_until(lambda: column.turn)
    assert isinstance(column.turn, Composer)
    column.turn.box.insertPlainText("I am a villager. I will vote for Bob.")
    save(window, folder / "table-seat.png")


def save(window: MainWindow, path: Path) -> None:
    if focused := window.focusWidget():
        focused.clearFocus()
    rest(2)
    window.grab().save(str(path))
    print(path)
    window.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-135m")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    parser.add_argument("--speeches", type=int, default=6, help="how many the model makes")
    parser.add_argument("--updates", action="store_true", help="only time updates in a very long game")
    parser.add_argument(
        "--screenshots", type=Path, metavar="FOLDER", help="only save the pictures of the docs"
    )
    options = parser.parse_args()
    app = QApplication([])
    app.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as home:
        os.environ["WOLFDESK_HOME"] = home
        preferences().setValue("window/welcomed", True)
        preferences().setValue("window/appearance", "dark")
        if options.screenshots:
            for language in LANGUAGES:
                screenshot(language, options.screenshots)
            seat_screenshot(options.screenshots)
        elif options.updates:
            updates()
        elif not stalls(options.model, options.lang, options.speeches):
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
