"""How often the `logic` bot wins: python -m benchmarks.logic_bot [GAMES]

Games are in Japanese for even seeds and English for odd. `benchmarks.balance` has `logic` on both sides.
"""

import sys
import time
from collections import Counter
from math import sqrt

from tests.players.logic.matches import match
from wolfdesk.game.roles import Winner
from wolfdesk.language.phrases import LANGUAGES

FIRST_SEED = 100_000
"""The bot's weights were chosen on seeds below this."""
PAIRINGS = (
    ("classic", "logic village, random werewolves", (Winner.VILLAGE,)),
    ("classic", "random village, logic werewolves", (Winner.WEREWOLVES,)),
    ("classic", "random against random", ()),
)


def main(games: int) -> None:
    for village, pairing, sides in PAIRINGS:
        tally: Counter[str] = Counter()
        began = time.process_time()
        for seed in range(FIRST_SEED, FIRST_SEED + games):
            record, _ = match(village, seed, LANGUAGES[seed % 2], sides, read=False)
            tally[record.board.winner] += 1
        rate = tally[Winner.VILLAGE] / games
        print(
            f"{village}, {pairing}: village {rate:.1%} ± {1.96 * sqrt(rate * (1 - rate) / games):.1%}, "
            f"werewolves {tally[Winner.WEREWOLVES] / games:.1%}; "
            f"{(time.process_time() - began) / games:.2f} CPU-seconds a game",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
