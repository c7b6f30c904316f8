"""The one-night worlds, checked and timed: python -m benchmarks.one_night_worlds [PART]..."""

import sys

from benchmarks.worlds import FIRST_SEED, audit, timed
from tests.games import ONE_NIGHT
from tests.players.logic.matches import match
from tests.reasoning.one_night.audit import agreement, soundness
from tests.reasoning.one_night.scenes import SINGLES, talkative
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role, Rules
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.language.deductions import findings
from wolfdesk.players.logic import LogicBot


def fifteen(name: str, centre: int, werewolves: int, madmen: int, villagers: int) -> Village:
    roles = {Role.WEREWOLF: werewolves, Role.MADMAN: madmen, Role.VILLAGER: villagers}
    return Village(name=name, rules=Rules.ONE_NIGHT, centre=centre, roles=roles | dict.fromkeys(SINGLES, 1))


TIMED = (
    (ONE_NIGHT["one-night"], 20),
    (fifteen("fifteen", 2, 3, 1, 9), 4),
    # Many liars split the worlds into many cases, and many of each card make many tallies.
    (fifteen("liars", 5, 6, 6, 4), 2),
)


def speech(view: View) -> object:
    return LogicBot(FIRST_SEED).plan(view, Speak(view.viewer, 1, Phase.TALK, 2, PUBLIC))


def speed() -> None:
    """At the end of games of bots and games of nonsense, when the most has been said."""
    for village, games in TIMED:
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        records = [match(village, seed)[0] if seed % 2 else talkative(village, seed, 2) for seed in seeds]
        views = [record.seen_by(seat) for record in records for seat in (1, 2, 3)]
        timed(village, views, (findings, speech))


PARTS = {
    "soundness": lambda: audit(soundness, 300),
    "brute-force": lambda: audit(agreement, 150),
    "speed": speed,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
