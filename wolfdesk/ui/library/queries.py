"""Reads the library on a worker thread, so that neither the window nor a game waits for it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from PySide6.QtCore import QObject

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Holder
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.search import Hit, hits, words_in
from wolfdesk.library.store import GameId, Library, Summary
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.session.game_thread import BackgroundTask

T = TypeVar("T")
MOST_HITS = 200


async def on_worker_thread(work: Callable[[Library], T], lobby: Lobby, *_: object) -> T:
    """Calls `work` on a worker thread, with a new connection to the lobby's library."""

    def run() -> T:
        with Library(lobby.library.path) as library:
            return work(library)

    return await asyncio.to_thread(run)


def run_query(app: AppContext, work: Callable[[Library], T], done: Callable[[T], object]) -> BackgroundTask:
    """Runs `work` on a worker thread, and then `done` on Qt's thread."""
    task = app.run_task(partial(on_worker_thread, work))
    task.done.connect(done)
    return task


class LatestQuery(QObject):
    """Runs one query at a time. A query is cancelled by the next one, or when `owner` is destroyed."""

    def __init__(self, app: AppContext, owner: QObject) -> None:
        super().__init__(owner)
        self._app = app
        self._tasks: list[BackgroundTask] = []
        self.destroyed.connect(partial(_cancel, self._tasks))

    def ask(self, work: Callable[[Library], T], done: Callable[[T], object]) -> BackgroundTask:
        self.cancel()
        self._tasks.append(run_query(self._app, work, done))
        return self._tasks[0]

    def cancel(self) -> None:
        _cancel(self._tasks)


def _cancel(tasks: list[BackgroundTask], *_: object) -> None:
    while tasks:
        tasks.pop().cancel()


@dataclass(frozen=True)
class GameRow:
    summary: Summary
    hit: Hit | None = None
    """The game's first search hit."""


@dataclass(frozen=True)
class GameDetails:
    summary: Summary
    view: View
    """The part of the game that may be shown to the user."""
    holders: Mapping[Seat, Holder]
    hits: tuple[Hit, ...]
    whole: bool
    """Whether the library has the seed and the secrets, which resuming and branching need."""

    @property
    def resumable(self) -> bool:
        return self.whole and not (self.summary.winner or self.summary.deleted)

    @property
    def branchable(self) -> bool:
        return self.whole and not self.summary.confined_to

    @property
    def reviewable(self) -> bool:
        return len(self.view.board.roles) == len(self.view.header.seats) and not self.summary.confined_to

    def reviewed(self) -> Moment:
        return Moment(self.view, self.summary.game, len(self.view.events), review=True)

    def moment(self, at: int | None = None) -> Moment:
        return Moment(self.view, self.summary.game, at, self.summary.searched_as)


def rows(library: Library, games: Sequence[GameId], text: str) -> dict[GameId, GameRow]:
    def first_hit(summary: Summary) -> Hit | None:
        # A damaged game is still listed. Its error is shown when it is selected.
        with suppress(WolfdeskError):
            if words_in(text):
                return next(hits(disclosed(library.load(summary.game)), text, summary.searched_as), None)
        return None

    return {summary.game: GameRow(summary, first_hit(summary)) for summary in library.summaries(games)}


def details(library: Library, game: GameId, text: str) -> GameDetails | Message:
    """Loads a game's details, or returns the error message if the game cannot be loaded."""
    try:
        record = library.load(game)
        view = disclosed(record)
    except WolfdeskError as error:
        return error.message
    summary = library.summaries([game])[0]
    found = tuple(islice(hits(view, text, summary.searched_as), MOST_HITS))
    whole = record.header.seed is not None
    # A model assigned to one side reveals who is on that side, so models are hidden until the end.
    hidden = whole and view.viewer == ALL and not view.board.winner
    holders = (view.seen_by(PUBLIC) if hidden else view).holders
    return GameDetails(summary, view, holders, found, whole)
