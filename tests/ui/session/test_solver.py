"""What the solver works out for a view."""

from dataclasses import replace

import pytest

from tests.games import played
from tests.ui.table.talk.test_side_tabs import EVENTS, RECORD
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.ui.session.solver import solve


def test_the_all_seeing_view_gets_a_bystanders_reasoning_with_its_own_line_numbers():
    record = replace(
        RECORD,
        events=(*EVENTS[:-1], ev.PhaseBegan(1, Phase.NIGHT), ev.Executed(1, 2), ev.PhaseBegan(2, Phase.TALK)),
    )
    everything, public = solve(record), solve(record.seen_by(PUBLIC))
    assert everything.chances == public.chances
    assert sum(public.chances.values()) == pytest.approx(1)
    assert public.chances[2] == 0 < public.chances[1]
    cited = [[[s.view.events[i] for i in found.lines] for found in s.findings] for s in (everything, public)]
    assert cited[0] == cited[1] != []
    assert len(solve(played("one-night")).chances) == 5
