import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.games import SHIPPED, invented_villages, played, random_answer, seeds
from wolfdesk.game import events as ev
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Action, Role, Winner
from wolfdesk.game.state_machine import DivergenceError, IllegalAnswerError, Machine
from wolfdesk.game.view import View
from wolfdesk.game.village import LAST_DAY
from wolfdesk.language.narration import Narrator

GOLDEN = Path(__file__).with_name("playthrough.txt")


def is_decided(roles, alive):
    counted = [roles[seat] for seat in alive if roles[seat] is not Role.FOX]
    return not 0 < 2 * counted.count(Role.WEREWOLF) < len(counted)


def check_whole_game(village, seed):
    record = played(village, seed)
    machine, roles = Machine(village, seed), record.board.roles
    while machine.requests:
        alive = View(record.header, tuple(machine.events)).board.alive
        for request in machine.requests:
            action = getattr(request, "action", None)
            assert action is Action.SHOOT or not is_decided(roles, alive)
            assert (request.seat in alive) is (action not in (Action.SHOOT, Action.NAME_HEIR))
            if isinstance(request, Choose):
                assert request.options
                assert set(request.options) <= set(alive) - {request.seat}
                if request.action is Action.ATTACK:
                    assert all(roles[seat] is not Role.WEREWOLF for seat in request.options)
        if len(machine.events) % 7 == 0:
            assert Machine.replay(village, seed, machine.events).requests == machine.requests
        machine.answer([random_answer(seed, request) for request in machine.requests])
    assert (
        tuple(machine.events) == record.events == tuple(Machine.replay(village, seed, record.events).events)
    )
    left = {roles[seat] for seat in record.board.alive}
    if not is_decided(roles, record.board.alive):
        assert record.board.day == LAST_DAY
        expected = Winner.DRAW
    else:
        expected = Winner.WEREWOLVES if Role.WEREWOLF in left else Winner.VILLAGE
    assert record.events[-1] == ev.GameEnded(record.board.day, Winner.FOX if Role.FOX in left else expected)


@pytest.mark.parametrize("name", SHIPPED)
@settings(max_examples=15)
@given(seed=seeds)
def test_a_shipped_game_ends_rightly_asks_nothing_of_the_dead_and_replays(name, seed):
    check_whole_game(SHIPPED[name], seed)


@given(invented_villages, seeds)
def test_any_villages_game_ends_rightly_asks_nothing_of_the_dead_and_replays(village, seed):
    check_whole_game(village, seed)


def test_an_illegal_answer_is_refused_and_changes_nothing():
    machine = Machine(SHIPPED["classic"], 1)
    with pytest.raises(IllegalAnswerError):
        machine.answer([3])
    while not isinstance(machine.requests[0], Choose):
        machine.answer([Words("")])
    before = list(machine.events)
    for answers in ([request.seat for request in machine.requests], [2], [Words("Bob")] * 9):
        with pytest.raises(IllegalAnswerError):
            machine.answer(answers)
    assert machine.events == before


def test_replay_refuses_events_that_the_rules_did_not_produce():
    record = played("standard", 3)
    forged = [replace(e, seat=e.seat % 9 + 1) if isinstance(e, ev.Killed) else e for e in record.events]
    with pytest.raises(DivergenceError):
        Machine.replay(record.header.village, 3, forged)
    with pytest.raises(DivergenceError):
        Machine.replay(record.header.village, 4, record.events)


def test_a_seed_gives_the_same_game_in_another_process():
    code = "from tests.games import played; print(played('aiwolf13', 5).events)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.strip() == str(played("aiwolf13", 5).events)


def test_the_golden_playthrough_is_unchanged():
    """Saved games resume by replay, so a change here strands every unfinished game."""
    record = played(SHIPPED["standard"].model_copy(update={"rounds": 1}), 7)
    assert list(map(Narrator(record.header).tell, record.events)) == GOLDEN.read_text().splitlines()
