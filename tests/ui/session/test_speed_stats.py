from dataclasses import replace

import pytest

from tests.games import played
from tests.tables import FAKE
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.notes import Cost, Seated
from wolfdesk.ui.session.speed_stats import SpeedStats, speed_stats
from wolfdesk.ui.wording import Wording

GAME = played("standard")
LOADED = 5_200_000_000
OTHER = Model(replace(FAKE, name="other"))


def record(cost=lambda event: (1000, 80, 46, 3.0, 2.0), holder=lambda seat: Model(FAKE)):
    seated = (Seated(seat, holder(seat)) for seat in GAME.header.seats)
    turns = ((i, e) for i, e in enumerate(GAME.events) if isinstance(e, ev.Speech | ev.Whisper))
    return replace(GAME, notes=(*seated, *(Cost(e.speaker, *cost(e), anchor=i) for i, e in turns)))


def readings(game, viewer):
    view = game.seen_by(viewer)
    return [
        speed_stats(game, replace(view, events=view.events[:end]), LOADED)
        for end in range(1, len(view.events))
    ]


def test_the_all_seeing_view_has_the_exact_figures_and_names_a_model_among_several():
    game = record()
    exact = speed_stats(game, game, LOADED)
    assert (exact.speed, exact.reuse, exact.model) == (23, pytest.approx(0.92), "")
    assert 0 < exact.memory != LOADED
    last = game.notes[-1].seat
    game = record(
        lambda e: (10, 10, 9, 2.0, 0.0) if e.speaker == last else (9, 1, 9, 9, 9),
        lambda seat: OTHER if seat == last else Model(FAKE),
    )
    assert speed_stats(game, game, None).worded(Wording("en")) == "other · 4.5 tokens/s · cache reuse 0%"


@pytest.mark.parametrize("viewer", [PUBLIC, 1])
def test_a_limited_view_learns_nothing_of_a_night_or_of_one_seat(viewer):
    def skewed(slow):
        def cost(event):
            if isinstance(event, ev.Whisper):
                return (9000 * slow, 9000, 5, 9.0, slow)
            return (1000, 400, 46, 3.0, 9.0) if event.speaker == slow else (1000, 50, 46, 3.0, 1.0)

        return record(cost)

    one, other = GAME.board.alive[:2]
    seen = readings(skewed(one), viewer)
    assert seen == readings(skewed(other), viewer)
    events = GAME.seen_by(viewer).events
    changes = [events[i] for i in range(1, len(seen)) if seen[i] != seen[i - 1]]
    assert changes[0] == ev.PhaseBegan(1, Phase.TALK, 2)
    assert all(isinstance(event, ev.PhaseBegan) for event in changes)
    assert seen[events.index(changes[0])].worded(Wording("en")) == (
        "about 24 tokens/s · cache reuse about 90% · memory 5.2 GB at the start"
    )


def test_a_limited_view_of_a_mixed_table_has_no_figure():
    game = record(holder=lambda seat: OTHER if seat == 2 else Model(FAKE))
    assert set(readings(game, PUBLIC)) == {SpeedStats(limited=True)}


def test_the_status_bar_follows_the_view(open_desk):
    desk = open_desk()
    desk.replay(game := record(), at=len(game.events))
    assert desk.window.play.gauge.text() == "23 tokens/s · cache reuse 92%"
    desk.look_through("Public view", PUBLIC)
    desk.settle()
    assert desk.window.play.gauge.text() == "about 23 tokens/s · cache reuse about 90%"
