"""A person plays against a model on the werewolves' side, and that model's server fails."""

from contextlib import closing
from dataclasses import replace

import pytest

from tests.games import random_answer
from tests.inference.fake_server import Refuses, listening, serving
from tests.lobby.test_servers import cue, obliging
from tests.tables import Puppet, memory_library
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Phase, Speech
from wolfdesk.game.holder import Assist
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.lobby import Lobby, PersonSeat, Setup
from wolfdesk.table import Shown, Speaking, Thinking

SETUP = Setup(
    "one-night",
    combination=["werewolf", "madman", "hunter", "tanner"],
    person=PersonSeat(1, role="villager"),
    model="town",
    werewolves="pack",
    language="en",
    rounds=2,
    assist=Assist.NONE,
)


@pytest.fixture
def pack(monkeypatch, home):
    with serving(monkeypatch) as pack, listening() as town:
        home.mkdir()
        (home / "models.toml").write_text(pack.table("openai", "pack") + town.table("openai", "town"))
        pack.answer = town.answer = obliging
        yield pack


async def stopped(lobby, table, on_signal=lambda signal: None):
    """The error, and the signals that the person got."""
    signals = []
    table.watch(1, lambda signal: (signals.append(signal), on_signal(signal)))
    with pytest.raises(WolfdeskError) as failure:
        await table.run()
    return str(failure.value), signals


def speeches(view):
    return [event for event in view.events if isinstance(event, Speech)]


async def test_a_server_that_goes_down_stops_the_game_at_the_next_turn_whoever_has_it(pack, home):
    next_roles = set()
    for seed in range(6):
        pack.answer = obliging

        def go_down(signal):
            if isinstance(signal, Shown) and len(speeches(signal.view)) == 2:
                pack.answer = lambda body: Refuses(404, "no such model")

        with closing(Lobby(memory_library())) as lobby:
            table = await lobby.start(replace(SETUP, seed=seed), Puppet())
            message, signals = await stopped(lobby, table, go_down)
        (waited_for,) = [signal.seats for signal in signals if isinstance(signal, Thinking)][-2]
        next_roles.add(table.record.board.roles[waited_for])
        assert [each.speaker for each in speeches(table.record)[2:]] in ([], [1])
        assert "pack" not in message
        assert "no such model" in (home / "logs" / "withheld.txt").read_text()
    assert next_roles & {Role.WEREWOLF, Role.MADMAN}
    assert next_roles & {Role.HUNTER, Role.TANNER}


async def test_a_speech_is_not_shown_if_another_seats_server_went_down_while_it_was_written(pack):
    with closing(Lobby(memory_library())) as lobby:
        table = await lobby.start(replace(SETUP, seed=1), Puppet())
        hunter = next(seat for seat, role in table.record.board.roles.items() if role is Role.HUNTER)

        def answer(view, request):
            if isinstance(request, Speak):
                pack.answer = lambda body: Refuses(404)
            return random_answer(0, request)

        table._players[hunter] = Puppet(answer)
        _, signals = await stopped(lobby, table)
    assert hunter not in [signal.seat for signal in signals if isinstance(signal, Speaking)]
    assert hunter not in [each.speaker for each in speeches(table.record)]


async def test_a_failed_ballot_does_not_show_who_has_yet_to_vote_even_when_resumed(pack):
    pack.answer = lambda body: Refuses(404) if "Cast your vote" in cue(body) else obliging(body)
    with closing(Lobby(memory_library())) as lobby:
        table = await lobby.start(replace(SETUP, seed=1), Puppet())
        players = {
            seat: Puppet() for seat, role in table.record.board.roles.items() if role is not Role.WEREWOLF
        }
        table._players.update(players)
        _, first = await stopped(lobby, table)
        assert table.record.board.phase is Phase.VOTE
        assert len(lobby.library.held(table.game)) == 4
        _, again = await stopped(lobby, await lobby.resume(table.game, Puppet()))
    ballot = max(index for index, signal in enumerate(first) if isinstance(signal, Shown))
    shown = {signal.seats for signal in first[ballot:] + again if isinstance(signal, Thinking)}
    assert shown == {(1, 2, 3, 4, 5), (2, 3, 4, 5), ()}


async def test_a_watcher_is_told_the_cause_and_no_server_is_pinged(pack):
    pack.answer = lambda body: Refuses(404) if "Cast your vote" in cue(body) else obliging(body)
    with closing(Lobby(memory_library())) as lobby:
        table = await lobby.start(replace(SETUP, seed=1, person=None))
        pack.bodies.clear()
        with pytest.raises(WolfdeskError, match="The server of pack"):
            await table.run()
    assert min(len(cue(body)) for body in pack.bodies) > 100
