"""The packets that a real server sent, over a real WebSocket."""

import asyncio
import json
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.aiwolf.entrants import Heard, bots
from tests.aiwolf.referee import serving
from wolfdesk.aiwolf.runner import play_games
from wolfdesk.aiwolf.server import ContestServer
from wolfdesk.library.aiwolf.vocabulary import ROLES, SIDES
from wolfdesk.library.store import Library

CHOICES = ("VOTE", "DIVINE", "GUARD", "ATTACK")


@pytest.mark.parametrize("name", ["1756015156", "1756034404"])
async def test_each_request_that_wants_a_reply_gets_a_legal_one_and_the_rest_none(shared, name):
    game = json.loads((shared / "aiwolf" / "packets" / f"{name}.json").read_text(encoding="utf-8"))
    waiting = list(dict.fromkeys(entry["agent"] for entry in game["entries"]))
    exchanges, strays = [], []

    async def replay(socket):
        agent = waiting.pop()
        await socket.send('{"request":"NAME"}')
        connection = await socket.recv()
        for entry in (entry for entry in game["entries"] if entry["agent"] == agent):
            packet = json.loads(entry["request"])
            await socket.send(entry["request"])
            if packet["request"] in ("TALK", "WHISPER", *CHOICES):
                exchanges.append((packet, await socket.recv()))
            elif packet["request"] != "FINISH":
                await asyncio.sleep(0.01)
                await socket.send('{"request":"NAME"}')
                strays.extend({await socket.recv()} - {connection})
        with suppress(ConnectionClosed):
            strays.append(await socket.recv())

    heard = Heard()
    with Library() as library:
        async with asyncio.timeout(120), serving(replay) as url:
            await play_games(ContestServer(url), bots(), library, heard, seats=5)

    assert (strays, heard.news) == ([], [])
    assert len(exchanges) == sum(
        json.loads(e["request"])["request"] in ("TALK", *CHOICES) for e in game["entries"]
    )
    for packet, reply in exchanges:
        info = packet["info"]
        if packet["request"] in CHOICES:
            assert (info["status_map"][reply], reply == info["agent"]) == ("ALIVE", False)
        else:
            assert reply
            assert not {*",\n"} & {*reply}
            assert all(
                len("".join(part.split())) <= 125 + 9 * n for n, part in enumerate(reply.split("@", 1))
            )
    assert len(heard.outcomes) == 5
    for outcome in heard.outcomes:
        board = outcome.record.board
        assert (outcome.finished, board.winner) == (True, SIDES[game["win_side"]])
        assert sorted(board.roles.values()) == sorted(ROLES[agent["role"]] for agent in game["agents"])
