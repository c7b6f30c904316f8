"""Times the review of games of bots, with a person in seat 1: python -m benchmarks.review"""

import time
from statistics import median

from tests.review.plots import by_bots, with_person
from wolfdesk.review.review import review_of
from wolfdesk.review.sections import sections

GAMES = {"standard": 40, "witch9": 40, "grand15": 10}

if __name__ == "__main__":
    for village, games in GAMES.items():
        seconds, playing = [], 0.0
        for seed in range(games):
            began = time.process_time()
            game = with_person(by_bots(village, seed), 1)
            played = time.process_time()
            sections(review_of(game))
            seconds.append(time.process_time() - played)
            playing += played - began
        print(
            f"{village}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s,"
            f" {sum(seconds) / playing:.1f} times the bots' own time to play"
        )
