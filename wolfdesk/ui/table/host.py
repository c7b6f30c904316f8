"""What the game thread does for the window. It knows nothing of Qt, and reports in immutable values."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeAlias

from wolfdesk.game.events import ALL, PUBLIC, Speech, Viewer
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Target
from wolfdesk.game.view import View
from wolfdesk.inference.pool import Download
from wolfdesk.library import exports
from wolfdesk.library.store import GameId
from wolfdesk.lobby import Setup, Wanted
from wolfdesk.players.person import Desk
from wolfdesk.table import Signal, Table
from wolfdesk.ui.backstage import Backstage
from wolfdesk.ui.failure import Failed, caught
from wolfdesk.ui.table.chair import Asked, Chair, Hinted, Read, Typed
from wolfdesk.ui.table.playback import Opened, Playback, Tempo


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
    failure: Failed | None = None
    """What stopped the game."""


@dataclass(frozen=True)
class Exported:
    path: Path


Report: TypeAlias = Status | Exported | Failed | Opened | Asked | Read | Hinted | Signal


class Host:
    """Use it from one event loop, which then owns the lobby and its library."""

    def __init__(self, backstage: Backstage, report: Callable[[Report], None]) -> None:
        self._backstage = backstage
        self._report = report
        self._all_seeing = False
        self._chair = Chair(report)
        self._tempo = Tempo(1, asyncio.Event())
        self._agreed = asyncio.Event()
        self._job: asyncio.Task[None] | None = None
        self._table: Table | None = None
        self._playback: Playback | None = None
        self._state = State.IDLE

    async def clear(self) -> None:
        """Takes the game off the table."""
        await self.stop()
        self._close_playback()
        self._table = None
        self._enter(State.IDLE)

    async def begin(self, wanted: Wanted) -> None:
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
        """For a person, any view but the all-seeing one is their own, and while they play so is that."""
        self._all_seeing = viewer == ALL and not (self._table and self._table.record.confined_to)
        if self._playback and self._playback.latest.viewer != self._viewer:
            self._open_playback(self._playback.told)

    async def answer(self, request: Request, answer: Typed | Target) -> None:
        self._chair.answer(request, answer)
        if self._state is State.PAUSED:
            await self.toggle_pause()

    async def read(self, asked: Asked, text: str) -> None:
        with caught(self._report):
            self._report(Read(text, asked.desk.reading(text)))

    async def hint(self, view: View) -> None:
        """Takes the view on screen, since the table may be a step ahead of it."""
        assert view.person
        with caught(self._report):
            self._report(Hinted(Desk(view, view.person).hint()))

    async def export(self, format: str, path: Path) -> None:
        if self._playback:
            with caught(self._report):
                view = self._playback.so_far()
                exports.save(view if view.confined_to else self._playback.latest, format, path)
                self._report(Exported(path))

    async def stop(self) -> None:
        if self._job:
            self._job.cancel()
            await asyncio.wait([self._job])

    async def close(self) -> None:
        await self.stop()
        self._close_playback()

    @property
    def _viewer(self) -> Viewer:
        assert self._table
        record = self._table.record
        return record.confined_to or (ALL if self._all_seeing else record.person or PUBLIC)

    async def _hold_game(self, wanted: Wanted) -> None:
        failures: list[Failed] = []
        try:
            with caught(failures.append), self._backstage.occupied():
                await self._download_for(wanted)
                self._enter(State.LOADING)
                table = await self._backstage.lobby.open(wanted, self._chair)
                if table.record.person and not self._table:
                    self._all_seeing = False
                self._table = table
                self._tempo.running.set()
                self._open_playback(1 if isinstance(wanted, Setup) else self._left_off())
                self._enter(State.PLAYING)
                await table.run(self._pace)
                await self._pace()
        finally:
            self._settle(*failures)

    async def _download_for(self, wanted: Wanted) -> None:
        self._enter(State.CHECKING)
        downloads = tuple(await self._backstage.lobby.downloads(wanted))
        if downloads:
            self._agreed.clear()
            self._enter(State.ASKING, downloads)
            await self._agreed.wait()
        for download in downloads:
            self._enter(State.DOWNLOADING, (download,))
            await self._backstage.lobby.pool.download(download, partial(self._progress, download))

    def _progress(self, download: Download, done: int, total: int) -> None:
        if self._state is State.DOWNLOADING:
            self._enter(State.DOWNLOADING, (download,), done / max(1, total))

    async def _pace(self) -> None:
        # The viewer can change during either wait, and the playback with it.
        while self._playback and not (self._playback.is_level and self._tempo.running.is_set()):
            await self._playback.level()
            await self._tempo.running.wait()

    def _settle(self, failure: Failed | None = None) -> None:
        """After a stop, a watcher is shown just what is saved: no less, and no half-spoken line."""
        if self._table is None or self._playback is None:
            if failure:
                self._report(failure)
            self._enter(State.IDLE)
            return
        record = self._table.record
        over = record.board.winner is not None
        if over and record.person:
            self._all_seeing = True
        if not (over and self._playback.is_level and self._playback.latest.viewer == self._viewer):
            self._tempo.running.clear()
            self._open_playback(self._left_off())
        self._enter(State.OVER if over else State.STOPPED, failure=failure)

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
        self._playback = Playback(self._table, self._viewer, told, self._tempo, self._report)

    def _close_playback(self) -> None:
        if self._playback:
            self._playback.close()
        self._playback = None

    def _enter(
        self,
        state: State,
        downloads: tuple[Download, ...] = (),
        done: float = 0,
        failure: Failed | None = None,
    ) -> None:
        self._state = state
        self._report(Status(state, self._table.game if self._table else None, downloads, done, failure))
