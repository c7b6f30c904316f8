"""Runs the game or replay on the table. It uses no Qt, and reports in immutable values."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any, TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC, Speech, Viewer
from wolfdesk.game.roles import Seat, Target
from wolfdesk.game.view import View
from wolfdesk.inference.pool import Download
from wolfdesk.language.notices import notices_of_game
from wolfdesk.library.marks import Mark
from wolfdesk.library.store import GameId
from wolfdesk.lobby import Setup, Wanted
from wolfdesk.lobby.saved_models import Resource
from wolfdesk.players.model_reader import ModelReader
from wolfdesk.players.person import PersonInterface
from wolfdesk.table import Shown, Signal, Table
from wolfdesk.ui.failure import Failure, caught
from wolfdesk.ui.session.downloads import ModelProgress, download
from wolfdesk.ui.session.playback import Opened, Playback, Tempo, after_public
from wolfdesk.ui.session.replay import Replay, ReplayPosition
from wolfdesk.ui.session.shared_lobby import SharedLobby
from wolfdesk.ui.session.speed_stats import SpeedStats, memory_in_use, speed_stats
from wolfdesk.ui.session.utterances import Silence, Utterance, Utterances
from wolfdesk.ui.session.window_player import (
    Hinted,
    Read,
    TurnRequest,
    TypedSpeech,
    Unsent,
    WindowPlayer,
    Withdrawn,
)

_TYPING_PAUSE_SECONDS = 0.6
_SWITCH_SECONDS = 0.0005
"""Python's thread switch interval. It is short because drawing a frame takes the GIL dozens of times."""


class SessionState(Enum):
    IDLE = auto()
    CHECKING = auto()
    APPROVING = auto()  # Waiting for the user to approve an imported game's models and folders.
    ASKING = auto()  # Waiting for the user to confirm the downloads.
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
    """The session's state, which is reported whenever it changes."""

    state: SessionState
    game: GameId | None = None
    downloads: tuple[Download, ...] = ()
    """The downloads that the user is asked to confirm."""
    progress: ModelProgress | None = None
    failure: Failure | None = None
    """The error that stopped the game."""
    viewer: Viewer = PUBLIC
    """The view in which the next game will open."""
    viewers: tuple[Viewer, ...] = ()
    """The views that a replay offers. Empty unless this is a replay."""
    unapproved: tuple[Resource, ...] = ()
    """The models and folders named by an imported game, which the user is asked to approve."""
    notices: tuple[str, ...] = ()
    """Messages about how a finished game departed from its setup."""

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
    | Unsent
    | Withdrawn
    | Hinted
    | Utterance
    | Silence
    | Signal
)


class GameSession:
    """Runs the window's commands. Use it from a single event loop, which then owns the lobby.

    While a person is alive in a game, it reports only their view or the public one, whatever is asked for.
    """

    def __init__(self, shared: SharedLobby, report: Callable[[Report], None]) -> None:
        self._shared = shared
        self._report = report
        self._viewer: Viewer = PUBLIC
        self._resumed = False
        """Whether the current game was resumed or branched, and so opened in the view saved with it."""
        self._readouts = True
        self._loaded_bytes = 0
        self._player = WindowPlayer(self._ask)
        self._tempo = Tempo()
        self._utterances = Utterances(report)
        self._agreed = asyncio.Event()
        self._job: asyncio.Task[None] | None = None
        self._guessing: asyncio.Task[None] | None = None
        self._table: Table | None = None
        self._replay: Replay | None = None
        self._replayed: GameId | None = None
        self._playback: Playback | None = None
        self._state = SessionState.IDLE
        sys.setswitchinterval(_SWITCH_SECONDS)

    async def clear(self) -> None:
        """Stops and closes the current game or replay."""
        await self._remove_game()
        self._enter(SessionState.IDLE)

    async def begin(self, wanted: Wanted) -> None:
        """Starts, resumes or branches a game. It does nothing while a game is being prepared or played."""
        if self._replay:
            await self.clear()
        if self._job is None or self._job.done():
            self._job = asyncio.create_task(self._run_game(wanted))

    async def replay(
        self, record: View, game: GameId | None, at: int | None, *, widest: bool = False
    ) -> None:
        """Opens a replay, paused. Any running game is stopped; its steps are already saved."""
        with caught(self._report):
            replay = Replay(record, at)
            replay.viewer = replay.record.viewer if widest else replay.viewer
            await self._remove_game()
            self._replay, self._replayed = replay, game
            self._tempo.run(False)
            self._enter(SessionState.PAUSED)
            self._open_replay()

    async def agree(self) -> None:
        """Confirms the pending downloads, or approves an imported game's models and folders."""
        self._agreed.set()

    async def pause(self) -> None:
        if self._state is SessionState.PLAYING:
            self._tempo.run(False)
            self._enter(SessionState.PAUSED)

    async def toggle_pause(self) -> None:
        if self._state is not SessionState.PAUSED:
            await self.pause()
            return
        if self._replay and self._playback and self._playback.is_caught_up:
            await self.seek(1)
        if not (self._replay and self._playback and self._playback.is_caught_up):
            self._tempo.run(True)
            self._enter(SessionState.PLAYING)

    async def step(self, beats: int) -> None:
        """Moves by this many events and pauses. Only a replay can step back."""
        if self._replay:
            await self.seek(self._replay.position.beat + beats)
        elif beats > 0 and self._state in UNDER_WAY:
            await self.pause()
            self._tempo.step()

    async def seek(self, beat: int) -> None:
        if self._replay and self._playback:
            await self.pause()
            self._replay.move_to(beat)
            self._playback.seek(self._replay.shown)

    async def set_speed(self, speed: float) -> None:
        self._tempo.speed = speed

    async def set_readouts(self, wanted: bool) -> None:
        self._readouts = wanted
        if self._table:
            self._table.readouts = wanted

    async def set_read_aloud(self, wanted: bool) -> None:
        self._utterances.wanted = wanted
        if not wanted:
            self._utterances.stop()

    async def end_utterance(self, number: int) -> None:
        self._utterances.end(number)

    async def raise_hand(self, raised: bool) -> None:
        self._player.hand_raised = raised

    async def watch(self, viewer: Viewer) -> None:
        """Changes the view. While a person is playing, any view but the public one means their seat's."""
        if not self._replay:
            self._set_viewer(viewer)
        elif viewer in self._replay.viewers and viewer != self._replay.viewer:
            self._replay.viewer = viewer
            self._open_replay()

    async def answer(self, asked: TurnRequest, answer: TypedSpeech | Target) -> None:
        self._stop_guessing()
        if asked.request.audience != PUBLIC:
            self._set_viewer(asked.request.seat)
        self._player.answer(asked, answer)
        if self._state is SessionState.PAUSED:
            await self.toggle_pause()

    async def read(self, asked: TurnRequest, text: str) -> None:
        """Reports the claims in the text that the person is typing, and later any that a model adds."""
        self._stop_guessing()
        with caught(self._report):
            self._report(read := Read(text, asked.person.reading(text)))
            if self._table and self._table.reader and self._state in UNDER_WAY:
                self._guessing = asyncio.create_task(self._guess(self._table.reader, asked, read))

    async def _guess(self, reader: ModelReader, asked: TurnRequest, read: Read) -> None:
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        # The rules' reading is already on screen, so a failure here costs nothing.
        with suppress(WolfdeskError):
            if guessed := await reader.improve(asked.view, asked.request.seat, read.text, read.claims):
                self._report(replace(read, guessed=guessed))

    def _stop_guessing(self) -> None:
        if self._guessing:
            self._guessing.cancel()

    async def withdraw(self) -> None:
        if self._player.withdraw():
            self._report(Withdrawn())

    async def keep_unsent(self, game: GameId, unsent: Unsent) -> None:
        """Saves half-typed text with its game, so that it survives quitting or switching games."""
        self._shared.lobby.library.set_unsent(game, unsent.text, unsent.is_secret)

    async def keep_mark(self, game: GameId, seat: Seat, mark: Mark | None) -> None:
        self._shared.lobby.library.set_mark(game, seat, mark)

    async def hint(self, view: View) -> None:
        """Reports a hint for the view on screen, since the table may be a step ahead of it."""
        assert view.person
        with caught(self._report):
            self._report(Hinted(PersonInterface(view, view.person).hint()))

    async def export(self) -> None:
        """Reports the saved game in the current view. A person still playing gets only what was shown."""
        if self._playback:
            view = self._playback.so_far()
            playing = view.confined_to and not self._replay
            self._report(Exportable(view if playing else self._playback.latest))

    async def stop(self) -> None:
        self._stop_guessing()
        if self._job:
            # A model can take a while to stop, and the voice must not go on meanwhile.
            self._tempo.run(False)
            self._job.cancel()
            await asyncio.wait([self._job])

    async def close(self) -> None:
        await self.stop()
        self._close_playback()

    async def _remove_game(self) -> None:
        await self.close()
        if self._table and (self._table.record.person or self._resumed or self._viewer != ALL):
            # The all-seeing view carries over to the next game only if a spectator chose it.
            self._viewer = PUBLIC
        self._table = self._replay = self._replayed = None

    def _set_viewer(self, viewer: Viewer) -> None:
        person = self._table.record.confined_to if self._table else None
        self._viewer = person if person and viewer != PUBLIC else viewer
        if self._playback and self._playback.latest.viewer != self._viewer:
            self._open_playback(self._playback.public_shown)
            with caught(self._report):
                self._remember_view()

    def _remember_view(self) -> None:
        if self._table:
            self._shared.lobby.library.set_watched(self._table.game, self._viewer)

    def _ask(self, asked: TurnRequest) -> None:
        # Switch to the seat's view, so that the person sees its private events before answering.
        self._set_viewer(asked.request.seat)
        self._report(asked)

    async def _run_game(self, wanted: Wanted) -> None:
        failures: list[Failure] = []
        try:
            with caught(failures.append), self._shared.occupied():
                self._enter(SessionState.CHECKING)
                await self._approve_resources(wanted)
                await self._download_for(wanted)
                self._enter(SessionState.LOADING)
                table = await self._shared.lobby.open(wanted, self._player)
                if not self._table:
                    self._resumed = not isinstance(wanted, Setup)
                    if self._resumed:
                        self._viewer = self._shared.lobby.library.watched(table.game)
                    self._viewer = table.record.person or self._viewer
                    self._loaded_bytes = memory_in_use()
                self._table, table.readouts = table, self._readouts
                self._remember_view()
                # A full collection would scan every object from the model's imports, and stall Qt.
                gc.freeze()
                self._tempo.run(True)
                self._enter(SessionState.LOADING)
                self._open_playback(1 if isinstance(wanted, Setup) else self._reopening_point())
                for secret in (False, True) if table.record.confined_to else ():
                    self._report(Unsent(self._shared.lobby.library.unsent(table.game, secret), secret))
                self._enter(SessionState.PLAYING)
                await table.run(self._pace)
                while self._playback and not self._playback.is_caught_up:
                    await self._playback.catch_up()
        finally:
            gc.unfreeze()
            self._report_end(*failures)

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
        """Makes the game wait until the playback has caught up and is not paused."""
        # Loop, because changing the viewer during either wait replaces the playback.
        while self._playback and not (self._playback.is_caught_up and self._tempo.running.is_set()):
            await self._playback.catch_up()
            await self._tempo.running.wait()

    def _report_end(self, failure: Failure | None = None) -> None:
        """Reports that the game ended or stopped, and reopens the playback to drop any partial speech."""
        if self._table is None or self._playback is None:
            if failure:
                self._report(failure)
            self._enter(SessionState.IDLE)
            return
        record = self._table.record
        over = record.board.winner is not None
        if over and record.person:
            self._viewer = ALL
        if not (over and self._playback.is_caught_up and self._playback.latest.viewer == self._viewer):
            self._tempo.run(False)
            self._open_playback(self._reopening_point())
        self._enter(SessionState.OVER if over else SessionState.STOPPED, failure=failure)

    def _reopening_point(self) -> int | None:
        """How many public events count as already shown when the playback reopens. None means all.

        A person who is playing must not skip events, such as a first night that was saved at once.
        """
        assert self._table
        record = self._table.record
        if not record.confined_to:
            return None
        if self._playback:
            return self._playback.public_shown
        return None if any(isinstance(event, Speech) for event in record.events) else 1

    def _open_playback(self, public_shown: int | None) -> None:
        assert self._table
        self._close_playback()
        start = partial(after_public, public_shown)
        self._playback = Playback(
            self._table, self._viewer, start, self._tempo, self._utterances, self._forward
        )

    def _open_replay(self) -> None:
        replay = self._replay
        assert replay
        self._close_playback()
        self._playback = Playback(
            replay, replay.viewer, lambda _: replay.shown, self._tempo, self._utterances, self._forward
        )

    def _forward(self, signal: Opened | Signal) -> None:
        self._report(signal)
        if not isinstance(signal, Opened | Shown):
            return
        if self._table:
            self._report(speed_stats(self._table.record, signal.view, self._loaded_bytes))
        elif self._replay:
            if isinstance(signal, Shown):
                self._replay.follow(signal.view)
            self._report(speed_stats(self._replay.record, signal.view, None))
            self._report(position := self._replay.position)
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
        viewers = self._replay.viewers if self._replay else ()
        self._report(SessionStatus(state, game, viewer=self._viewer, viewers=viewers, **details))
