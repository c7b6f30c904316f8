import asyncio
import time

import pytest

from tests.aiwolf.entrants import Heard, bots, contest, models
from tests.aiwolf.referee import refereeing
from tests.tables import FakeBackend
from wolfdesk.aiwolf import report
from wolfdesk.aiwolf.outcome import ReplySource
from wolfdesk.aiwolf.runner import play_games
from wolfdesk.aiwolf.server import ContestServer
from wolfdesk.cli.aiwolf import in_words
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.library.store import Library


class Troubled(FakeBackend):
    """`trouble` is awaited in its first speech."""

    def __init__(self, trouble):
        super().__init__(lambda generation: f"I counted {len(self.generations)} crows today.")
        self.trouble, self.cancelled = trouble, False

    async def generate(self, generation, on_text=None):
        if not generation.schema and (trouble := self.trouble):
            self.trouble = None
            try:
                await trouble()
            except asyncio.CancelledError:
                self.cancelled = True
                raise
        return await super().generate(generation, on_text)


@pytest.fixture
def skip_ahead(monkeypatch):
    """Moves on the clock of the client, the referee and the event loop, without waiting."""

    def skip(seconds):
        before = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: before() + seconds)

    return skip


@pytest.fixture
def stall(skip_ahead):
    """Lets some seconds pass, and never returns."""

    async def wait(seconds):
        skip_ahead(seconds)
        await asyncio.Event().wait()

    return wait


async def play_with(backend, **config):
    referee, heard = await contest([(models(backend), 1), (bots("random"), 4)], **{"talks": 2} | config)
    (game,) = referee.games
    assert game.winner
    outcome = heard.of("model1")
    name = outcome.record.header.name(outcome.record.viewer)
    said = [talk["text"] for talk in game.days[0]["TALK"] if talk["agent"] == name]
    return game, heard, said, [timing.source for timing in outcome.timings]


async def test_a_stalled_model_is_answered_for_in_time(stall):
    backend = Troubled(lambda: stall(50))
    game, heard, said, sources = await play_with(backend, action=60)
    assert (game.liveness_checks, backend.cancelled) == (0, True)
    assert said[0] not in ("Over", "Skip")
    assert sources[:2] == [ReplySource.LATE, ReplySource.PLAYER]
    assert heard.news == ["The model was too slow for the server's time limit, so a fallback is sent."]
    figures = report.summary(heard.of("model1"))["replies"]
    assert figures["late"] == 1
    assert 50 < figures["nearest"] < figures["limit"] == 60


async def test_a_liveness_check_in_mid_generation_is_answered_and_costs_that_turn(stall):
    backend = Troubled(lambda: stall(30))
    # This server gives up long before the time that it announces.
    game, heard, said, sources = await play_with(backend, action=60, grace=-30)
    assert (game.liveness_checks, backend.cancelled) == (1, True)
    assert said[0] == "Skip"
    assert sources[:2] == [ReplySource.MISSED, ReplySource.PLAYER]
    assert heard.news == ["The server moved on before a reply was ready, so that turn is lost."]


async def test_a_reply_that_is_ready_only_after_the_limit_is_never_sent(skip_ahead):
    async def freeze():
        skip_ahead(60)  # As when a laptop's lid is shut.

    game, _, said, sources = await play_with(Troubled(freeze), action=60, grace=0.5)
    assert (game.liveness_checks, said[0], sources[0]) == (1, "Skip", ReplySource.MISSED)


async def test_nothing_is_sent_once_a_speak_anytime_phase_has_ended(stall):
    others_finished = asyncio.Event()

    async def end_early(game, guest, packet):
        game.config.duration = 10 if packet["request"] == "TALK_PHASE_START" and not game.day else 60
        if sum(talk["over"] or talk["turn"] == 1 for talk in game.days[0]["TALK"]) == 4:
            others_finished.set()

    async def outlast_the_phase():
        await others_finished.wait()
        await stall(10)

    backend = Troubled(outlast_the_phase)
    _, _, said, sources = await play_with(backend, duration=60, meddle=end_early)
    assert (said, backend.cancelled) == ([], True)
    assert sources[0] == ReplySource.MISSED
    assert set(sources[1:]) == {ReplySource.PLAYER}


@pytest.mark.parametrize("error", [WolfdeskError("library.no_games"), ZeroDivisionError("oops")])
async def test_a_model_that_fails_costs_only_its_own_words(error):
    async def fail():
        raise error

    _, heard, said, sources = await play_with(Troubled(fail))
    assert said[0] not in ("Over", "Skip")
    assert sources[:2] == [ReplySource.FAILED, ReplySource.PLAYER]
    (news,) = heard.news
    assert str(error) in news


async def test_a_dropped_connection_costs_that_game_which_is_kept_as_far_as_it_went():
    async def drop(game, guest, packet):
        if (game.id, guest.connection, packet["request"]) == ("game-0", "random1", "VOTE"):
            guest.socket.transport.abort()

    referee, heard = await contest([(bots("random"), 5)], games=2, talks=1, meddle=drop)
    assert [bool(game.winner) for game in referee.games] == [False, True]
    assert heard.news.count("The connection was lost in mid-game, and a seat cannot rejoin.") == 1
    dropped = heard.of("random1")
    assert report.summary(dropped)["status"] == "cut_off"
    assert sum(report.summary(outcome)["status"] == "finished" for outcome in heard.outcomes) >= 5
    with Library() as library:
        assert {e.day for e in library.load(dropped.game).events if isinstance(e, ev.Speech)} == {0, 1}


async def test_the_talk_is_in_the_library_while_the_game_goes_on():
    speeches = []

    async def look(game, guest, packet):
        if packet["request"] == "VOTE" and not speeches:
            with Library() as library:
                speeches.extend(e for e in library.load(1).events if isinstance(e, ev.Speech) and not e.day)

    await contest([(bots("random"), 5)], talks=1, meddle=look)
    assert len(speeches) == 5


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ('{"request": "TALK", "info": ', "JSON"),
        ('{"request": "VOTE"}', "VOTE has no info"),
        ('{"request": "VOTE", "info": {"day": "soon"}}', "info.day"),
        (b"\x00", "binary"),
        ('{"request": "DANCE", "info": 7}', None),
    ],
)
async def test_a_malformed_packet_is_reported_once_and_an_unknown_request_ignored(frame, cause):
    async def garble(game, guest, packet):
        if guest.connection == "random1" and packet["request"] == "DAILY_FINISH":
            await guest.socket.send(frame)

    referee, heard = await contest([(bots("random"), 5)], talks=1, meddle=garble)
    assert referee.games[0].winner
    assert [cause in news and "malformed packet" in news for news in heard.news] == [True] * bool(cause)


async def test_a_library_that_cannot_be_written_stops_no_game():
    class Full:
        def create(self, record):
            raise WolfdeskError("library.disk_full", path="mine")

    heard = Heard()
    async with refereeing(talks=1) as referee:
        await play_games(ContestServer(referee.url), bots("random"), Full(), heard, seats=5)
    assert referee.games[0].winner
    assert len(heard.news) == 5
    for news in heard.news:
        assert news.startswith("Play goes on, but the game could not be saved. The library mine cannot grow")
    assert in_words(report.summary(heard.outcomes[0])).startswith("Not saved")
