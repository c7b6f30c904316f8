"""An unfinished game of each shipped village, from the version that added it. Never edit or replace one.

Each was played by bots and cut before its last step. Saved games resume by replay, so if one of these no
longer does, a change of rules has stranded users' games too.
"""

from pathlib import Path

import pytest

from tests.games import random_answer
from wolfdesk.game.events import GameEnded
from wolfdesk.game.state_machine import Machine
from wolfdesk.library import jsonl
from wolfdesk.library.villages import village_names


@pytest.mark.parametrize("name", village_names())
def test_an_unfinished_game_of_each_shipped_village_resumes_and_ends(name):
    record = jsonl.read(Path(__file__).with_name("unfinished") / f"{name}.jsonl")
    village, seed = record.header.village, record.header.seed
    assert village.name == name
    dealt = Machine(village, seed).events
    assert tuple(dealt) == record.events[: len(dealt)]
    machine = Machine.replay(village, seed, record.events)
    assert machine.requests
    while machine.requests:
        machine.answer([random_answer(seed, request) for request in machine.requests])
    assert isinstance(machine.events[-1], GameEnded)
