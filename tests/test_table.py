import asyncio
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.games import header_for, random_answer
from tests.tables import Puppet, memory_library, table_for
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL
from wolfdesk.game.notes import Thought
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Role
from wolfdesk.game.state_machine import IllegalAnswerError
from wolfdesk.game.statements import ComingOut
from wolfdesk.library.store import Library
from wolfdesk.table import Shown, Table

HEADER = header_for("standard", seed=7)


@pytest.fixture
def library():
    with memory_library() as library:
        yield library


def everyone(player):
    return dict.fromkeys(HEADER.seats, player)


def thinking(request):
    return (Thought(request.seat, str(request.purpose)),)


async def test_whatever_is_shown_has_been_saved(library):
    table, saved = table_for(library, HEADER, everyone(Puppet(notes=thinking))), []
    table.watch(ALL, lambda s: isinstance(s, Shown) and saved.append(library.load(table.game) == s.view))
    await table.run()
    assert len(saved) > 30
    assert all(saved)


async def test_a_note_is_anchored_to_its_own_seats_answer(library):
    record = await table_for(library, HEADER, everyone(Puppet(notes=thinking))).run()
    thoughts = [note for note in record.notes if isinstance(note, Thought)]
    actors = [vars(record.events[note.anchor]) for note in thoughts]
    assert [a.get("speaker") or a.get("voter") or a["seat"] for a in actors] == [n.seat for n in thoughts]


async def test_statements_are_read_from_the_text_and_not_taken_on_trust(library):
    def answer(view, request):
        if isinstance(request, Choose):
            return request.options[0]
        return Words("I am the medium.", (ComingOut(request.seat, Role.SEER),))

    record = await table_for(library, HEADER, everyone(Puppet(answer))).run()
    speeches = [event for event in record.events if isinstance(event, ev.Speech)]
    assert [s.statements for s in speeches] == [(ComingOut(s.speaker, Role.MEDIUM),) for s in speeches]


async def test_a_seat_leaves_when_it_dies_and_the_rest_at_the_end(library):
    players = {seat: Puppet() for seat in HEADER.seats}
    table, agreed = table_for(library, HEADER, players), []

    def compare(signal):
        if isinstance(signal, Shown):
            agreed.append({seat for seat in players if players[seat].left} == set(signal.view.board.deaths))

    table.watch(ALL, compare)
    await table.run()
    assert all(agreed)
    assert all(player.left for player in players.values())


async def test_an_illegal_answer_is_never_saved(library):
    cheat = Puppet(lambda view, request: request.seat if isinstance(request, Choose) else Words("Hm."))
    table = table_for(library, HEADER, everyone(cheat))
    with pytest.raises(IllegalAnswerError):
        await table.run()
    assert not library.held(table.game)
    assert not library.load(table.game).board.ballots


async def test_a_ballot_is_asked_of_everyone_at_once_and_nothing_is_saved_after_a_stop(library):
    asked, never = [], asyncio.Event()

    class Slow(Puppet):
        async def reply(self, view, request, say):
            if isinstance(request, Choose):
                asked.append(request.seat)
                if len(asked) == 9:
                    running.cancel()
                if request.seat > 3:
                    await never.wait()
            return await super().reply(view, request, say)

    table = table_for(library, HEADER, everyone(Slow()))
    running = asyncio.create_task(table.run())
    with pytest.raises(asyncio.CancelledError):
        await running
    never.set()
    await asyncio.sleep(0)
    assert set(library.held(table.game)) == {1, 2, 3}
    assert not library.load(table.game).board.ballots


async def test_a_players_error_reaches_the_caller_as_it_is(library):
    def fail(view, request):
        raise WolfdeskError("players.already_worded", text="The disk is full.")

    with pytest.raises(WolfdeskError, match="disk is full"):
        await table_for(library, HEADER, everyone(Puppet(fail))).run()


class Declaring(Puppet):
    """Spares a new process the second that it takes to compile the reader."""

    async def reply(self, view, request, say):
        return replace(await super().reply(view, request, say), declared=True)


DIES_AT = """
import asyncio, os, signal, sys
from tests.test_table import *

def answer(view, request):
    answered.append(request)
    if len(answered) > int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    return random_answer(0, request)

answered = []
asyncio.run(table_for(Library(), HEADER, everyone(Declaring(answer, thinking))).run())
"""


@pytest.mark.parametrize("moment", ["talk", "vote", "night"])
async def test_a_killed_game_resumes_with_every_finished_speech_and_action(moment):
    asked = []

    def answer(view, request):
        asked.append(request)
        return random_answer(0, request)

    with memory_library() as elsewhere:
        unbroken = await table_for(elsewhere, HEADER, everyone(Puppet(answer, thinking))).run()
    requests = list(asked)
    finished = max(i for i in range(1, len(requests)) if requests[i - 1].phase == moment == requests[i].phase)
    child = await asyncio.to_thread(subprocess.run, [sys.executable, "-c", DIES_AT, str(finished)])
    assert child.returncode == -signal.SIGKILL

    asked.clear()
    with Library() as library:
        resumed = await Table(library, library.find("last"), everyone(Puppet(answer, thinking))).run()
    assert asked == requests[finished:]
    assert resumed == unbroken
