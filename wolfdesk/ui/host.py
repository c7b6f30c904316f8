"""What the game thread does for the window. It knows nothing of Qt, and reports in immutable values."""

import asyncio
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.pool import Download
from wolfdesk.library import exports
from wolfdesk.library.store import GameId, Summary
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.table import Signal, Table
from wolfdesk.ui.playback import Opened, Playback, Tempo


class State(Enum):
    IDLE = auto()
    CHECKING = auto()
    ASKING = auto()
    DOWNLOADING = auto()
    LOADING = auto()
    PLAYING = auto()
    PAUSED = auto()
    STOPPED = auto()
    OVER = auto()


PREPARING = (State.CHECKING, State.ASKING, State.DOWNLOADING, State.LOADING)
UNDER_WAY = (State.PLAYING, State.PAUSED)


@dataclass(frozen=True)
class Status:
    state: State
    game: GameId | None = None
    """The one on the table."""
    downloads: tuple[Download, ...] = ()
    """Those that wait for a yes, or the one under way."""
    done: float = 0
    """The share of it that has arrived."""


@dataclass(frozen=True)
class Offer:
    """What can be played."""

    models: tuple[Entry, ...]
    default: str
    unfinished: Summary | None


@dataclass(frozen=True)
class Exported:
    path: Path


@dataclass(frozen=True)
class Failed:
    message: str
    expected: bool
    """Whether the message already names the cause and the fix."""


Report: TypeAlias = Status | Offer | Exported | Failed | Opened | Signal


class Host:
    """Use it from one event loop, which then owns the lobby and its library."""

    def __init__(self, open_lobby: Callable[[], Lobby], report: Callable[[Report], None]) -> None:
        self._open_lobby = open_lobby
        self._report = report
        self._opened: Lobby | None = None
        self._viewer: Viewer = PUBLIC
        self._tempo = Tempo(1, asyncio.Event())
        self._agreed = asyncio.Event()
        self._job: asyncio.Task[None] | None = None
        self._table: Table | None = None
        self._playback: Playback | None = None
        self._state = State.IDLE

    async def clear(self) -> None:
        """Takes the game off the table, and says what can be played instead."""
        await self.stop()
        self._close_playback()
        self._table = None
        self._enter(State.IDLE)
        with self._reporting():
            games = reversed(self._lobby.library.games())
            unfinished = next((game for game in games if not game.winner and game.viewer == ALL), None)
            catalogue = self._lobby.catalogue
            self._report(Offer(catalogue.entries, catalogue.default().name, unfinished))

    async def begin(self, wanted: Setup | GameId) -> None:
        if self._job is None or self._job.done():
            self._job = asyncio.create_task(self._hold_game(wanted))

    async def agree(self) -> None:
        """To the downloads that were asked about."""
        self._agreed.set()

    async def toggle_pause(self) -> None:
        if self._state is State.PLAYING:
            self._tempo.running.clear()
            self._enter(State.PAUSED)
        elif self._state is State.PAUSED:
            self._tempo.running.set()
            self._enter(State.PLAYING)

    async def set_speed(self, speed: float) -> None:
        self._tempo.speed = speed

    async def watch(self, viewer: Viewer) -> None:
        self._viewer = viewer
        if self._playback:
            self._open_playback(self._playback.told)

    async def export(self, format: str, path: Path) -> None:
        if self._playback:
            with self._reporting():
                exports.save(self._playback.latest, format, path)
                self._report(Exported(path))

    async def stop(self) -> None:
        if self._job:
            self._job.cancel()
            await asyncio.wait([self._job])

    async def close(self) -> None:
        await self.stop()
        self._close_playback()
        if self._opened:
            self._opened.close()

    @property
    def _lobby(self) -> Lobby:
        """Opened at need, so that a library that has been mended since it failed is tried again."""
        self._opened = self._opened or self._open_lobby()
        return self._opened

    async def _hold_game(self, wanted: Setup | GameId) -> None:
        try:
            with self._reporting():
                await self._download_for(wanted)
                self._enter(State.LOADING)
                lobby = self._lobby
                self._table = await (
                    lobby.start(wanted) if isinstance(wanted, Setup) else lobby.resume(wanted)
                )
                self._tempo.running.set()
                self._open_playback(1 if isinstance(wanted, Setup) else None)
                self._enter(State.PLAYING)
                await self._table.run(self._pace)
                await self._pace()
        finally:
            self._settle()

    async def _download_for(self, wanted: Setup | GameId) -> None:
        self._enter(State.CHECKING)
        downloads = tuple(await self._lobby.downloads(wanted))
        if downloads:
            self._agreed.clear()
            self._enter(State.ASKING, downloads)
            await self._agreed.wait()
        for download in downloads:
            self._enter(State.DOWNLOADING, (download,))
            await self._lobby.pool.download(download, partial(self._progress, download))

    def _progress(self, download: Download, done: int, total: int) -> None:
        if self._state is State.DOWNLOADING:
            self._enter(State.DOWNLOADING, (download,), done / max(1, total))

    async def _pace(self) -> None:
        # The viewer can change during either wait, and the playback with it.
        while self._playback and not (self._playback.is_level and self._tempo.running.is_set()):
            await self._playback.level()
            await self._tempo.running.wait()

    def _settle(self) -> None:
        """After a stop, the window shows just what is saved: no less, and no half-spoken line."""
        if self._table is None or self._playback is None:
            self._enter(State.IDLE)
            return
        over = self._table.record.board.winner is not None
        if not (over and self._playback.is_level):
            self._open_playback(None)
        self._enter(State.OVER if over else State.STOPPED)

    def _open_playback(self, told: int | None) -> None:
        assert self._table
        self._close_playback()
        self._playback = Playback(self._table, self._viewer, told, self._tempo, self._report)

    def _close_playback(self) -> None:
        if self._playback:
            self._playback.close()
        self._playback = None

    def _enter(self, state: State, downloads: tuple[Download, ...] = (), done: float = 0) -> None:
        self._state = state
        self._report(Status(state, self._table.game if self._table else None, downloads, done))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except WolfdeskError as error:
            self._report(Failed(str(error), expected=True))
        except Exception as error:
            traceback.print_exception(error)
            self._report(Failed(type(error).__name__, expected=False))
