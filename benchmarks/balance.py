"""Each village's balance, and the worth of each role's play: python -m benchmarks.balance [VILLAGE]...

`sides` plays `logic` in every seat. `roles` gives each role to `random` with a chance of one in five, drawn
anew for every game, and compares how often the role wins with each bot. As the draws are independent, one
set of games measures every role.
"""

import sys
from collections import Counter
from math import sqrt

from tests.games import ONE_NIGHT, SHIPPED
from tests.players.logic.matches import match
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role, Winner
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import LANGUAGES

FIRST_SEED = 100_000
"""The bot's weights and the villages' options were chosen on seeds below this."""
SIDE_GAMES = 500
ROLE_GAMES = 2000
"""Three times as many at five seats or fewer, where games are quick and the gains smaller."""
RANDOM_SHARE = 0.2


def sides(village: Village, seeds: range) -> str:
    games = (match(village, seed, LANGUAGES[seed % 2], read=False)[0] for seed in seeds)
    wins = Counter(game.board.winner for game in games)
    return ", ".join(f"{side} {wins[side] / len(seeds):.1%}" for side in Winner if wins[side])


def roles(village: Village, seeds: range) -> str:
    results: dict[tuple[Role, bool], list[float]] = {}
    for seed in seeds:
        deal = deal_cards(village, seed)[: village.size]
        at_random = {role for role in village.dealt if draw(seed, "bot", role).random() < RANDOM_SHARE}
        seats = {seat for seat, role in enumerate(deal, 1) if role in at_random}
        record, _ = match(
            village,
            seed,
            LANGUAGES[seed % 2],
            takes_over=lambda asked, seats=seats: asked.seat in seats,
            read=False,
        )
        for role in set(deal):
            won = [record.board.has_won(seat) for seat, card in enumerate(deal, 1) if card is role]
            results.setdefault((role, role in at_random), []).append(sum(won) / len(won))
    return ", ".join(f"{role} {gain(results[role, False], results[role, True])}" for role in village.dealt)


def gain(logic: list[float], random: list[float]) -> str:
    """The difference in points, with its 95% interval."""
    means = [sum(wins) / len(wins) for wins in (logic, random)]
    variance = sum(mean * (1 - mean) / len(wins) for mean, wins in zip(means, (logic, random), strict=True))
    return f"{100 * (means[0] - means[1]):+.1f} ± {196 * sqrt(variance):.1f}"


if __name__ == "__main__":
    villages = SHIPPED | ONE_NIGHT
    for name in sys.argv[1:] or villages:
        for part, games in (
            (sides, SIDE_GAMES),
            (roles, ROLE_GAMES * (3 if villages[name].size <= 5 else 1)),
        ):
            seeds = range(FIRST_SEED, FIRST_SEED + games)
            print(f"{name}, {part.__name__}, {games} games: {part(villages[name], seeds)}", flush=True)
