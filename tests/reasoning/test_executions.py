from itertools import groupby

import pytest

from tests.games import SHIPPED, played
from wolfdesk.game import events as ev
from wolfdesk.game.village import Village
from wolfdesk.reasoning.executions import executions_left_now


@pytest.mark.parametrize("options", [{}, {"last_words": True}, {"first_attack": True, "day_zero_talk": True}])
def test_the_count_falls_by_one_with_each_execution_while_every_attack_succeeds(options):
    game = played(Village(name="plain", roles={"werewolf": 2, "villager": 7}, **options))
    counts = [executions_left_now(game.after(count)) for count in range(len(game.events))]
    steps = [count for count, _ in groupby(counts)]
    first = 3 if options.get("first_attack") else 4
    assert steps == list(range(first, first - len(steps), -1))
    assert len(steps) == 1 + sum(isinstance(event, ev.Executed) for event in game.events)


@pytest.mark.parametrize("village", SHIPPED)
def test_a_days_talk_has_an_execution_for_every_two_players_beyond_the_last(village):
    game = played(village)
    for count, event in enumerate(game.events, 1):
        if isinstance(event, ev.PhaseBegan) and event.phase is ev.Phase.TALK and event.day:
            assert executions_left_now(view := game.after(count)) == (len(view.board.alive) - 1) // 2
