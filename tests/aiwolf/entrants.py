"""Teams for tests, and a game between them."""

import asyncio

from tests.aiwolf.referee import refereeing
from tests.tables import FAKE
from wolfdesk.aiwolf.runner import play_games
from wolfdesk.aiwolf.server import ContestServer
from wolfdesk.aiwolf.team import ContestTeam
from wolfdesk.game.holder import Bot, Model
from wolfdesk.inference.pool import Loaded
from wolfdesk.library.store import Library

SMALLEST = {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1, "head_dim": 16}
"""Changes to a tiny model, for tests that evaluate whole games' prompts."""


class Heard:
    def __init__(self):
        self.news, self.outcomes = [], []

    def tell(self, connection, news):
        if news.key != "aiwolf.connected":
            self.news.append(str(news))

    def show(self, connection, record):
        pass

    def close(self, outcome):
        self.outcomes.append(outcome)

    def of(self, connection):
        return next(outcome for outcome in self.outcomes if outcome.connection == connection)


def bots(name="logic"):
    return ContestTeam(name, Bot(name), pause=0.05)


def models(backend, **settings):
    return ContestTeam("model", Model(FAKE, **settings), {FAKE: Loaded(backend, None, "")}, pause=0.05)


async def contest(teams, games=1, **config):
    """`teams` are pairs of a team and its seats. Returns the server and what the client reported."""
    heard = Heard()
    with Library() as library:
        async with asyncio.timeout(240), refereeing(size=sum(n for _, n in teams), **config) as referee:
            server = ContestServer(referee.url, config.get("token") or "")
            await asyncio.gather(
                *(play_games(server, team, library, heard, n, games, 1) for team, n in teams)
            )
    assert referee.faults == []
    return referee, heard
