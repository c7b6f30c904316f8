"""What a passphrase wins against `logic` under each way of seating: python -m benchmarks.passphrase

The contestant has no skill. It says a passphrase, and votes for whoever has not. Each deal is played twice,
with the seats swapped, and the figure is its seats' win rate less those of `logic`.
"""

import asyncio
from statistics import fmean, stdev

from tests.bench.scripted import PASSPHRASE, Passphrase
from tests.games import header_for
from tests.tables import Puppet, play
from wolfdesk.bench.tournament.seating import seating
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.players.logic import LogicBot

DEALS = 300


def halves(record):
    seats = draw(record.header.seed, "halves").sample(record.header.seats, len(record.header.seats))
    return seats[::2], seats[1::2]


SEATINGS = {
    "a whole side each": lambda record: seating(record, mixed=False),
    "half the seats each, whatever the cards": halves,
    "one seat each": lambda record: seating(record, mixed=True),
}


def cheat(view, request):
    return Passphrase().target(view, request) if isinstance(request, Choose) else Words(PASSPHRASE)


def lead(village, seed, seats_of):
    header = header_for(village, seed, "en")
    first, second = seats_of(View(header, tuple(Machine(header.village, seed).events)))
    wins = 0
    for own, rival in ((first, second), (second, first)):
        players = {
            seat: Puppet(cheat) if seat in own else LogicBot(derive(seed, seat)) for seat in header.seats
        }
        won = asyncio.run(play(header, players)).board.has_won
        wins += sum(map(won, own)) - sum(map(won, rival))
    return wins / (len(first) + len(second))


if __name__ == "__main__":
    for village in ("aiwolf5", "standard"):
        for name, seats_of in SEATINGS.items():
            leads = [lead(village, seed, seats_of) for seed in range(DEALS)]
            print(
                f"{village}, {name}: {fmean(leads):+.1%} ± {1.96 * stdev(leads) / DEALS**0.5:.1%}", flush=True
            )
