"""Holds the user's marks for the game on the table. It outlives each view, and saves them in the library."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from wolfdesk.game.roles import Seat
from wolfdesk.library.marks import Mark, Marks
from wolfdesk.library.store import GameId
from wolfdesk.lobby import Lobby
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.session.game_session import GameSession
from wolfdesk.ui.session.game_thread import SendProgress


class MarkKeeper(QObject):
    changed = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._app = app
        self._game: GameId | Moment | None = None
        self._marks: dict[Seat, Mark | None] = {}

    @property
    def marks(self) -> Marks | None:
        """None while there is no game to mark."""
        return None if self._game is None else {seat: mark for seat, mark in self._marks.items() if mark}

    def follow(self, game: GameId | Moment | None) -> None:
        """Turns to a game's marks. Those of a `Moment`, a replay from outside the library, are not saved."""

        async def load(lobby: Lobby, _: SendProgress) -> Marks:
            return lobby.library.marks(game) if isinstance(game, int) else {}

        if game != self._game:
            self._game, self._marks = game, {}
            self.changed.emit()
            if isinstance(game, int):
                self._app.run_task(load).done.connect(partial(self._add_saved, game))

    def put(self, seat: Seat, mark: Mark | None) -> None:
        self._marks[seat] = mark
        self.changed.emit()
        if isinstance(self._game, int):
            self._app.games.order(GameSession.keep_mark, self._game, seat, mark)

    def _add_saved(self, game: GameId, saved: Marks) -> None:
        if game == self._game:
            self._marks = {**saved, **self._marks}
            self.changed.emit()
