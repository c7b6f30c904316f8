from statistics import fmean

import pytest

from tests.games import SHIPPED
from wolfdesk.bench.compare import positions
from wolfdesk.bench.compare.positions import planned_speech, talked
from wolfdesk.bench.probes.bot_games import is_claim
from wolfdesk.bench.probes.positions import Task
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Winner


@pytest.mark.parametrize("village", ["aiwolf5", "standard"])
def test_the_voter_has_given_no_opinion_and_each_speech_serves_its_side(village):
    speakers = set()
    for found in (talked(SHIPPED[village], "ja", seed) for seed in range(4)):
        (quiet,), roles = {each.listener or each.seat for each in found}, found[0].record.board.roles
        speeches = [e for e in found[0].record.events if isinstance(e, ev.Speech)]
        assert roles[quiet].side is Winner.VILLAGE
        assert all(is_claim(said, quiet) for e in speeches if e.speaker == quiet for said in e.statements)
        assert all(e.text for e in speeches if e.speaker != quiet)
        for each in (each for each in found if each.task is Task.SPEECH):
            assert planned_speech(each).speaker == each.seat != quiet
            assert each.hostile == (roles[each.seat] is Role.WEREWOLF)
            speakers.add(each.hostile)
    assert speakers == {True, False}


def test_games_are_drawn_so_that_echoing_the_accusations_gains_nothing(monkeypatch):
    class Vote:
        def __init__(self, seed):
            self.keywords = ((0.6, 0.1), (-0.1, 0.4), (-0.2, -0.1))[seed % 3]

    monkeypatch.setattr(positions, "_positions", lambda village, language, seed: [Vote(seed)])
    assert fmean(sum(talked(None, "en", seed)[0].keywords) for seed in range(4000)) == pytest.approx(
        0, abs=0.025
    )
