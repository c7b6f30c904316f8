"""How one-night games of the `logic` bot end: python -m benchmarks.one_night_bot [GAMES]

Every speech goes through the phrasebook and the reader, in Japanese for even seeds and English for odd.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import sqrt

from tests.games import ONE_NIGHT
from tests.players.logic.matches import EVERY_SIDE, Turn, match
from tests.players.logic.one_night.tables import COMBINATIONS, with_combination
from wolfdesk.game.roles import Role, Winner
from wolfdesk.game.view import View
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState

FIRST_SEED = 100_000
"""The bot's weights were chosen on seeds below this."""
SEEDS_A_COMBINATION = 20
PAIRINGS = {
    "all logic": EVERY_SIDE,
    "logic village": (Winner.VILLAGE,),
    "logic werewolves": (Winner.WEREWOLVES,),
    "logic tanner": (Winner.TANNER,),
    "all random": (),
}


def share(part: int, whole: int) -> str:
    rate = part / max(1, whole)
    return f"{rate:.0%} ± {1.96 * sqrt(rate * (1 - rate) / max(1, whole)):.0%} of {whole}"


def seems_empty(record: View, last: Turn) -> bool:
    """After the talk, each player on the village side thinks a werewolf less likely than not."""
    village = [seat for seat, card in record.board.cards.items() if card.side is Winner.VILLAGE]
    return all(
        OneNightPrivateState(0, record, replace(last.request, seat=seat)).odds.no_werewolf > 0.5
        for seat in village
    )


def report(title: str, games: Iterable[tuple]) -> None:
    tally: Counter[str] = Counter()
    for record, turns in games:
        board = record.board
        tally.update({"games": 1, board.winner: 1, "speeches": len(turns)})
        tally["misread"] += sum(turn.words.statements != turn.plan.statements for turn in turns)
        tally["with a tanner"] += Role.TANNER in board.cards.values()
        kind = "some" if Role.WEREWOLF in board.cards.values() else "none"
        tally.update({kind: 1, f"{kind}, nobody died": not board.deaths})
        if turns and seems_empty(record, turns[-1]):
            tally.update({"seems": 1, "seems, nobody died": not board.deaths})
    ends = ", ".join(f"{end} {tally[end] / tally['games']:.0%}" for end in Winner if tally[end])
    print(
        f"{title}, {tally['games']} games: {ends}; "
        f"a tanner wins {share(tally[Winner.TANNER], tally['with a tanner'])}; "
        f"nobody dies in {share(tally['none, nobody died'], tally['none'])} without a werewolf "
        f"and {share(tally['some, nobody died'], tally['some'])} with one, "
        f"and in {share(tally['seems, nobody died'], tally['seems'])} that seem to have none; "
        f"{tally['misread']} of {tally['speeches']} speeches misread",
        flush=True,
    )


def main(games: int) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + games)
    for village, rules in ONE_NIGHT.items():
        for pairing, sides in PAIRINGS.items():
            if sides != (Winner.TANNER,) or rules.count(Role.TANNER):
                report(f"{village}, {pairing}", (match(village, s, LANGUAGES[s % 2], sides) for s in seeds))
    chosen = enumerate(COMBINATIONS * SEEDS_A_COMBINATION, FIRST_SEED)
    report("every combination", (with_combination(cards, seed) for seed, cards in chosen))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
