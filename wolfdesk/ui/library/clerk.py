"""Fetches from the library on a thread of its own, so that neither the window nor a game waits for it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from PySide6.QtCore import QObject

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Holder
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.search import Hit, hits, words_in
from wolfdesk.library.store import GameId, Library, Summary
from wolfdesk.lobby import Lobby
from wolfdesk.ui.game_thread import Errand
from wolfdesk.ui.hall import Hall, Moment

T = TypeVar("T")
MOST_HITS = 200


def consult(hall: Hall, work: Callable[[Library], T], done: Callable[[T], object]) -> Errand:
    async def run(lobby: Lobby, _: object) -> T:
        def alone() -> T:
            with Library(lobby.library.path) as library:
                return work(library)

        return await asyncio.to_thread(alone)

    errand = hall.errand(run)
    errand.done.connect(done)
    return errand


class Clerk(QObject):
    """Answers only the last thing that it was asked, and nothing once its owner is gone."""

    def __init__(self, hall: Hall, owner: QObject) -> None:
        super().__init__(owner)
        self._hall = hall
        self._errands: list[Errand] = []
        self.destroyed.connect(partial(_cancel, self._errands))

    def ask(self, work: Callable[[Library], T], done: Callable[[T], object]) -> Errand:
        self.forget()
        self._errands.append(consult(self._hall, work, done))
        return self._errands[0]

    def forget(self) -> None:
        _cancel(self._errands)


def _cancel(errands: list[Errand], *_: object) -> None:
    while errands:
        errands.pop().cancel()


@dataclass(frozen=True)
class Row:
    summary: Summary
    hit: Hit | None = None
    """The first, in a search."""


@dataclass(frozen=True)
class Dossier:
    summary: Summary
    view: View
    """Never more than `disclosed` gives."""
    holders: Mapping[Seat, Holder]
    hits: tuple[Hit, ...]
    whole: bool
    """The library has the seed and the secrets, which it takes to play on."""

    @property
    def resumable(self) -> bool:
        return self.whole and not (self.summary.winner or self.summary.deleted)

    @property
    def branchable(self) -> bool:
        return self.whole and not self.summary.confined_to

    def moment(self, at: int | None = None) -> Moment:
        return Moment(self.view, self.summary.game, at, self.summary.searched_as)


def rows(library: Library, games: Sequence[GameId], text: str) -> dict[GameId, Row]:
    def first_hit(summary: Summary) -> Hit | None:
        # A damaged game is still listed, and says what is wrong when it is chosen.
        with suppress(WolfdeskError):
            if words_in(text):
                return next(hits(disclosed(library.load(summary.game)), text, summary.searched_as), None)
        return None

    return {summary.game: Row(summary, first_hit(summary)) for summary in library.summaries(games)}


def dossier(library: Library, game: GameId, text: str) -> Dossier | str:
    """Or what is wrong with the game."""
    try:
        record = library.load(game)
        view = disclosed(record)
    except WolfdeskError as error:
        return str(error)
    summary = library.summaries([game])[0]
    found = tuple(islice(hits(view, text, summary.searched_as), MOST_HITS))
    whole = record.header.seed is not None
    # A model that was given to a side names the side, so it waits for the end as the roles do.
    holders = (
        view.seen_by(PUBLIC) if whole and view.viewer == ALL and not view.board.winner else view
    ).holders
    return Dossier(summary, view, holders, found, whole)
