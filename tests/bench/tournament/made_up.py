"""Tournaments with made-up results or models."""

import asyncio

from tests.tables import FakeBackend
from wolfdesk.bench.tournament import TournamentSettings, begin, resume
from wolfdesk.bench.tournament.plan import plan_for
from wolfdesk.bench.tournament.results import GameResult, Standings, rows
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.pool import Loaded
from wolfdesk.library.store import Library


def error_saying(text):
    return WolfdeskError("cluster.refusal", text=text)


def settings_of(*contestants, **settings):
    """Whole sides, unless a schedule is given. `()` is the default schedule."""
    sides = "round-robin" if len(contestants) > 1 else "anchors"
    return TournamentSettings(
        contestants=contestants, **{"seed": 1, "lang": "en", "schedule": sides} | settings
    )


def plan(*contestants, **settings):
    return plan_for(settings_of(*contestants, **settings))


def standings(planned, deals, score):
    """`score(deal, village, werewolves)` is the village's, or None for a game that is missing."""
    games = ((deal, each, score(deal, *each)) for deal in range(deals) for each in planned.matchups)
    return Standings(planned, (GameResult(deal=d, matchup=m, score=s) for d, m, s in games if s is not None))


class Backend(FakeBackend):
    def __init__(self, context):
        super().__init__(lambda generation: "I have nothing to add today.", context)
        self.before = lambda generation: asyncio.sleep(0)

    @property
    def turn_cues(self):
        """Those of plans, speeches and choices, and not those that only pick a result."""
        return [each.prompt.cue for each in self.generations if "# The board" in each.prompt.cue]

    async def generate(self, generation, on_text=None):
        await self.before(generation)
        return await super().generate(generation, on_text)


class Pool:
    """Has the models `test/NAME`, each with the context given, and room for so many at once."""

    def __init__(self, room=99, **contexts):
        self.backends = {name: Backend(context) for name, context in contexts.items()}
        self.room, self.held, self.loads, self.revision = room, set(), [], "abc"

    async def load(self, entries, seats):
        names = {entry.name for entry in entries}
        if len(names) > self.room:
            raise error_saying("Not enough memory.")
        self.loads += sorted(names - self.held)
        self.held = names
        for entry in entries:
            backend = self.backends[entry.name]
            backend.context = min(backend.context, entry.context or backend.context)
        return [Loaded(self.backends[entry.name], self.revision, "4-bit") for entry in entries]


def begun(*contestants, **settings):
    return begin(settings_of(*contestants, **{"rounds": 1} | settings))


async def played(*contestants, pool=None, **settings):
    run = begun(*contestants, **settings)
    await resume(run, pool or Pool())
    return run


def results(run):
    return [row for row in rows(run) if isinstance(row, GameResult)]


def games(run):
    with Library(run.library) as library:
        return {(r.deal, r.matchup): library.load(r.game) for r in results(run) if not r.failure}
