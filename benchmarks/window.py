"""What the table screen costs: early and late in a very long game, and when idle.

Run it as `python -m benchmarks.window`.
"""

import statistics
import time
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.games import played
from wolfdesk.game.events import Speech
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.table import Shown, Speaking
from wolfdesk.ui import theme
from wolfdesk.ui.table.table_screen import TableScreen

LINE = (
    "I divined Bob last night, and he is a werewolf. Grace called him human, so she is the false seer. " * 2
)
IDLE_SECONDS = 10


def opened(view: View) -> TableScreen:
    screen = TableScreen(view)
    for widget, width in ((screen, 968), (screen.conversation, 434)):
        widget.resize(width, 816)
        widget.show()
    rest(1)
    return screen


def rest(seconds: int) -> None:
    QTimer.singleShot(1000 * seconds, lambda: QApplication.exit())
    QApplication.exec()


def milliseconds(screen: TableScreen, signals: list[Shown] | list[Speaking]) -> float:
    times = []
    for signal in signals:
        start = time.process_time()
        screen.receive(signal)
        QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def main() -> None:
    theme.dress(QApplication([]))
    game = played(Village(name="long", roles={"werewolf": 2, "villager": 13}, rounds=10))
    events = tuple(replace(e, text=LINE) if isinstance(e, Speech) else e for e in game.events)
    costs = []
    for length in (40, len(events) - 40):
        screen = opened(replace(game, events=events[:length]))
        piece = milliseconds(screen, [Speaking(1, LINE[:end]) for end in range(2, len(LINE), 2)])
        event = milliseconds(
            screen, [Shown(replace(game, events=events[: length + n])) for n in range(1, 20)]
        )
        costs.append((piece, event))
        print(f"after {length} events: {piece:.1f} ms a piece of speech, {event:.1f} ms an event")
    print(
        "late / early: {:.1f} a piece, {:.1f} an event".format(*(b / a for a, b in zip(*costs, strict=True)))
    )
    rest(2)
    start = time.process_time()
    rest(IDLE_SECONDS)
    print(f"idle: {(time.process_time() - start) / IDLE_SECONDS:.1%} of a core")


if __name__ == "__main__":
    main()
