"""What the game thread does for the window. It knows nothing of Qt, and reports in immutable values."""

import asyncio
import gc
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, TypeAlias

from wolfdesk.game.events import ALL, PUBLIC, Speech, Viewer
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Target
from wolfdesk.game.view import View
from wolfdesk.inference.pool import Download
from wolfdesk.language.notices import notices_of_game
from wolfdesk.library.store import GameId
from wolfdesk.lobby import Setup, Wanted
from wolfdesk.lobby.saved_models import Resource
from wolfdesk.players.person import PersonInterface
from wolfdesk.table import Shown, Signal, Table
from wolfdesk.ui.failure import Failure, caught
from wolfdesk.ui.session.downloads import ModelProgress, download
from wolfdesk.ui.session.playback import Opened, Playback, Tempo, after_public
from wolfdesk.ui.session.replay import Replay, ReplayPosition
from wolfdesk.ui.session.shared_lobby import SharedLobby
from wolfdesk.ui.session.speed_stats import SpeedStats, gauge, memory_in_use
from wolfdesk.ui.session.window_player import Hinted, Read, TurnRequest, TypedSpeech, WindowPlayer

_SWITCH_SECONDS = 0.0005
"""Qt takes Python's lock anew for each of the dozens of calls in a frame, and waits this long for each."""


class SessionState(Enum):
    IDLE = auto()
    CHECKING = auto()
    APPROVING = auto()
    ASKING = auto()
    DOWNLOADING = auto()
    LOADING = auto()
    PLAYING = auto()
    PAUSED = auto()
    STOPPED = auto()
    OVER = auto()


PREPARING = (
    SessionState.CHECKING,
    SessionState.APPROVING,
    SessionState.ASKING,
    SessionState.DOWNLOADING,
    SessionState.LOADING,
)
UNDER_WAY = (SessionState.PLAYING, SessionState.PAUSED)


@dataclass(frozen=True)
class SessionStatus:
    state: SessionState
    game: GameId | None = None
    """The one on the table."""
    downloads: tuple[Download, ...] = ()
    """The downloads that wait for a yes."""
    progress: ModelProgress | None = None
    """How far the current download has got."""
    failure: Failure | None = None
    """What stopped the game."""
    viewer: Viewer = PUBLIC
    """The view in which the next game will open."""
    viewers: tuple[Viewer, ...] = ()
    """Those that a replay offers. Empty for anything else."""
    unapproved: tuple[Resource, ...] = ()
    """What an imported game would use, while that waits for a yes."""
    notices: tuple[str, ...] = ()
    """Where a game that is over was not played as it was set up."""

    @property
    def has_game(self) -> bool:
        return self.game is not None or bool(self.viewers)


@dataclass(frozen=True)
class Exportable:
    view: View


Report: TypeAlias = (
    SessionStatus
    | Exportable
    | Failure
    | Opened
    | ReplayPosition
    | SpeedStats
    | TurnRequest
    | Read
    | Hinted
    | Signal
)


class GameSession:
    """Use it from one event loop, which then owns the lobby and its library."""

    def __init__(self, shared: SharedLobby, report: Callable[[Report], None]) -> None:
        self._shared = shared
        self._report = report
        self._chosen: Viewer = PUBLIC
        self._went_on = False
        """The game on the table was resumed or branched, and so came with a view of its own."""
        self._readouts = True
        self._loaded_memory = 0
        self._player = WindowPlayer(self._ask)
        self._tempo = Tempo()
        self._agreed = asyncio.Event()
        self._job: asyncio.Task[None] | None = None
        self._table: Table | None = None
        self._recording: Replay | None = None
        self._replayed: GameId | None = None
        self._playback: Playback | None = None
        self._state = SessionState.IDLE
        sys.setswitchinterval(_SWITCH_SECONDS)

    async def clear(self) -> None:
        """Takes the game off the table."""
        await self._vacate()
        self._enter(SessionState.IDLE)

    async def begin(self, wanted: Wanted) -> None:
        if self._recording:
            await self.clear()
        if self._job is None or self._job.done():
            self._job = asyncio.create_task(self._hold_game(wanted))

    async def replay(self, record: View, game: GameId | None, at: int | None) -> None:
        """A game in play is stopped, and all of it is saved already."""
        with caught(self._report):
            recording = Replay(record, at)
            await self._vacate()
            self._recording, self._replayed = recording, game
            self._tempo.run(False)
            self._enter(SessionState.PAUSED)
            self._open_replay()

    async def agree(self) -> None:
        """To the downloads, or an imported game's models and folders, that were asked about."""
        self._agreed.set()

    async def pause(self) -> None:
        if self._state is SessionState.PLAYING:
            self._tempo.run(False)
            self._enter(SessionState.PAUSED)

    async def toggle_pause(self) -> None:
        if self._state is not SessionState.PAUSED:
            await self.pause()
            return
        if self._recording and self._playback and self._playback.is_level:
            await self.seek(1)
        if not (self._recording and self._playback and self._playback.is_level):
            self._tempo.run(True)
            self._enter(SessionState.PLAYING)

    async def step(self, beats: int) -> None:
        """Only a replay can step back."""
        if self._recording:
            await self.seek(self._recording.position.beat + beats)
        elif beats > 0 and self._state in UNDER_WAY:
            await self.pause()
            self._tempo.step()

    async def seek(self, beat: int) -> None:
        if self._recording and self._playback:
            await self.pause()
            self._recording.move_to(beat)
            self._playback.seek(self._recording.shown)

    async def set_speed(self, speed: float) -> None:
        self._tempo.speed = speed

    async def set_readouts(self, wanted: bool) -> None:
        self._readouts = wanted
        if self._table:
            self._table.readouts = wanted

    async def raise_hand(self, raised: bool) -> None:
        self._player.hand_raised = raised

    async def watch(self, viewer: Viewer) -> None:
        """While a person plays, any view but the public one is their own."""
        if not self._recording:
            self._look_through(viewer)
        elif viewer in self._recording.viewers and viewer != self._recording.viewer:
            self._recording.viewer = viewer
            self._open_replay()

    async def answer(self, request: Request, answer: TypedSpeech | Target) -> None:
        self._player.answer(request, answer)
        if self._state is SessionState.PAUSED:
            await self.toggle_pause()

    async def read(self, asked: TurnRequest, text: str) -> None:
        with caught(self._report):
            self._report(Read(text, asked.desk.reading(text)))

    async def hint(self, view: View) -> None:
        """Takes the view on screen, since the table may be a step ahead of it."""
        assert view.person
        with caught(self._report):
            self._report(Hinted(PersonInterface(view, view.person).hint()))

    async def export(self) -> None:
        """The game as saved, in the view on screen. For a person in play, it ends where the screen does."""
        if self._playback:
            view = self._playback.so_far()
            playing = view.confined_to and not self._recording
            self._report(Exportable(view if playing else self._playback.latest))

    async def stop(self) -> None:
        if self._job:
            self._job.cancel()
            await asyncio.wait([self._job])

    async def close(self) -> None:
        await self.stop()
        self._close_playback()

    async def _vacate(self) -> None:
        await self.close()
        if self._table and (self._table.record.person or self._went_on or self._chosen != ALL):
            # A seat's view, a saved one, or the reveal that ends a person's game is no choice for the next.
            self._chosen = PUBLIC
        self._table = self._recording = self._replayed = None

    def _look_through(self, viewer: Viewer) -> None:
        person = self._table.record.confined_to if self._table else None
        self._chosen = person if person and viewer != PUBLIC else viewer
        if self._playback and self._playback.latest.viewer != self._chosen:
            self._open_playback(self._playback.told)
            with caught(self._report):
                self._remember_view()

    def _remember_view(self) -> None:
        if self._table:
            self._shared.lobby.library.set_watched(self._table.game, self._chosen)

    def _ask(self, asked: TurnRequest) -> None:
        # Nobody should answer without having seen what their seat knows.
        self._look_through(asked.request.seat)
        self._report(asked)

    async def _hold_game(self, wanted: Wanted) -> None:
        failures: list[Failure] = []
        try:
            with caught(failures.append), self._shared.occupied():
                self._enter(SessionState.CHECKING)
                await self._approve_resources(wanted)
                await self._download_for(wanted)
                self._enter(SessionState.LOADING)
                table = await self._shared.lobby.open(wanted, self._player)
                if not self._table:
                    self._went_on = not isinstance(wanted, Setup)
                    if self._went_on:
                        self._chosen = self._shared.lobby.library.watched(table.game)
                    self._chosen = table.record.person or self._chosen
                    self._loaded_memory = memory_in_use()
                self._table, table.readouts = table, self._readouts
                self._remember_view()
                # A full collection would walk all that loading a model imports, and hold up Qt meanwhile.
                gc.freeze()
                self._tempo.run(True)
                self._enter(SessionState.LOADING)
                self._open_playback(1 if isinstance(wanted, Setup) else self._left_off())
                self._enter(SessionState.PLAYING)
                await table.run(self._pace)
                while self._playback and not self._playback.is_level:
                    await self._playback.level()
        finally:
            gc.unfreeze()
            self._settle(*failures)

    async def _approve_resources(self, wanted: Wanted) -> None:
        lobby = self._shared.lobby
        if needed := tuple(lobby.unapproved(wanted)):
            self._enter(SessionState.APPROVING, unapproved=needed)
            await self._until_agreed()
            lobby.approve(wanted, needed)
            self._enter(SessionState.CHECKING)

    async def _download_for(self, wanted: Wanted) -> None:
        lobby = self._shared.lobby
        if missing := tuple(await lobby.downloads(wanted)):
            self._enter(SessionState.ASKING, downloads=missing)
            await self._until_agreed()
            await download(
                lobby.pool, missing, lambda now: self._enter(SessionState.DOWNLOADING, progress=now)
            )

    async def _until_agreed(self) -> None:
        self._agreed.clear()
        await self._agreed.wait()

    async def _pace(self) -> None:
        # The viewer can change during either wait, and the playback with it.
        while self._playback and not (self._playback.is_level and self._tempo.running.is_set()):
            await self._playback.level()
            await self._tempo.running.wait()

    def _settle(self, failure: Failure | None = None) -> None:
        """After a stop, a watcher is shown just what is saved: no less, and no half-spoken line."""
        if self._table is None or self._playback is None:
            if failure:
                self._report(failure)
            self._enter(SessionState.IDLE)
            return
        record = self._table.record
        over = record.board.winner is not None
        if over and record.person:
            self._chosen = ALL
        if not (over and self._playback.is_level and self._playback.latest.viewer == self._chosen):
            self._tempo.run(False)
            self._open_playback(self._left_off())
        self._enter(SessionState.OVER if over else SessionState.STOPPED, failure=failure)

    def _left_off(self) -> int | None:
        """A person never skips ahead: a game that is saved past its first night shows that nobody woke."""
        assert self._table
        record = self._table.record
        if not record.confined_to:
            return None
        if self._playback:
            return self._playback.told
        return None if any(isinstance(event, Speech) for event in record.events) else 1

    def _open_playback(self, told: int | None) -> None:
        assert self._table
        self._close_playback()
        start = partial(after_public, told)
        self._playback = Playback(self._table, self._chosen, start, self._tempo, self._tell)

    def _open_replay(self) -> None:
        recording = self._recording
        assert recording
        self._close_playback()
        self._playback = Playback(
            recording, recording.viewer, lambda _: recording.shown, self._tempo, self._tell
        )

    def _tell(self, news: Opened | Signal) -> None:
        self._report(news)
        if not isinstance(news, Opened | Shown):
            return
        if self._table:
            self._report(gauge(self._table.record, news.view, self._loaded_memory))
        elif self._recording:
            if isinstance(news, Shown):
                self._recording.follow(news.view)
            self._report(gauge(self._recording.record, news.view, None))
            self._report(position := self._recording.position)
            if position.beat == position.beats and self._state is SessionState.PLAYING:
                self._tempo.run(False)
                self._enter(SessionState.PAUSED)

    def _close_playback(self) -> None:
        if self._playback:
            self._playback.close()
        self._playback = None

    def _enter(self, state: SessionState, **details: Any) -> None:
        """Changes state and reports it. `details` are further fields of the `SessionStatus`."""
        self._state = state
        if self._table and state is SessionState.OVER:
            details["notices"] = tuple(notices_of_game(self._table.record))
        game = self._table.game if self._table else self._replayed
        viewers = self._recording.viewers if self._recording else ()
        self._report(SessionStatus(state, game, viewer=self._chosen, viewers=viewers, **details))
