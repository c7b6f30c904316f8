import asyncio
from itertools import pairwise

import pytest

from tests.ui.desk import Actor, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.table import Shown, Speaking
from wolfdesk.ui.session.game_session import GameSession, SessionState, SessionStatus
from wolfdesk.ui.session.playback import Opened, Playback
from wolfdesk.ui.session.shared_lobby import SharedLobby
from wolfdesk.ui.session.speed_stats import SpeedStats


@pytest.fixture
def tell(monkeypatch):
    """Plays a game, and gives each report and each wait (in seconds) in order."""

    async def told(viewer, setup, lobby=Lobby, react=None):
        log, over = [], asyncio.Event()

        async def wait(playback, seconds):
            log.append(seconds)
            await asyncio.sleep(0)

        def report(news):
            log.extend([] if isinstance(news, SpeedStats) else [news])
            if react:
                react(session, news)
            if isinstance(news, SessionStatus) and news.state is SessionState.OVER:
                over.set()

        monkeypatch.setattr(Playback, "_wait", wait)
        session = GameSession(shared := SharedLobby(lobby), report)
        await session.watch(viewer)
        await session.begin(setup)
        await asyncio.wait_for(over.wait(), 60)
        await session.close()
        shared.close()
        return log

    return told


def nights(log):
    """What passes between each night's heading and the next public event."""
    public = [
        (index, news.view.events[-1])
        for index, news in enumerate(log)
        if isinstance(news, Shown) and news.view.events[-1].audience == PUBLIC
    ]
    return {
        tuple(item if isinstance(item, float | int) else type(item) for item in log[start + 1 : end])
        for (start, event), (end, _) in pairwise(public)
        if isinstance(event, ev.PhaseBegan) and event.phase is Phase.NIGHT
    }


async def test_every_night_is_paced_alike_in_the_public_view_whoever_acts_in_it(tell):
    setup = Setup("standard", model="random", seed=3)
    assert len(nights(await tell(ALL, setup))) > 2
    assert len(nights(await tell(PUBLIC, setup))) == 1


async def test_events_are_shown_one_at_a_time_each_with_time_to_read_it(tell):
    log = await tell(PUBLIC, Setup("aiwolf5", model="random", seed=3))
    shown = [(len(news.view.events), wait) for news, wait in pairwise(log) if isinstance(news, Shown)]
    assert [count for count, _ in shown] == list(range(2, len(shown) + 2))
    assert min(wait for _, wait in shown) >= 0.5


async def test_a_speech_grows_to_its_whole_text_and_is_never_told_twice(tell):
    log = await tell(PUBLIC, Setup("aiwolf5", model="random", seed=3), seating(Actor()))
    first = next(i for i, news in enumerate(log) if isinstance(news, Shown) and len(news.view.events) == 3)
    pieces = [news.text for news in log[:first] if isinstance(news, Speaking)]
    assert len(pieces) > 3
    assert all(later.startswith(earlier) for earlier, later in pairwise(pieces))
    assert pieces[-1] == "Good morning."


async def test_a_change_of_view_in_a_ballot_does_not_give_its_result_away(tell):
    switches = []

    def react(session, news):
        if isinstance(news, Shown) and isinstance(news.view.events[-1], ev.Vote) and not switches:
            switches.append(asyncio.create_task(session.watch(ALL)))

    log = await tell(PUBLIC, Setup("aiwolf5", model="random", seed=3), react=react)
    public, all_seeing = (news.view for news in log if isinstance(news, Opened))
    assert (public.viewer, all_seeing.viewer) == (PUBLIC, ALL)
    assert [len(ballot.votes) for ballot in all_seeing.board.ballots] == [1]


async def test_bids_cost_no_wait_and_no_showing(tell):
    log = await tell(ALL, Setup("aiwolf5", {"order": "bid"}, model="random", seed=3))
    views = [news.view for news in log if isinstance(news, Opened | Shown)]
    told = [sum(not isinstance(event, ev.BidMade) for event in view.events) for view in views]
    assert len(views[-1].events) > told[-1] + 20
    assert told == list(range(told[0], told[-1] + 1))
