"""The one lobby that games and background tasks share on the game thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wolfdesk.keep_awake import awake
from wolfdesk.lobby import Lobby
from wolfdesk.ui.failure import BusyError


class SharedLobby:
    def __init__(self, open_lobby: Callable[[], Lobby]) -> None:
        self._open_lobby = open_lobby
        self._opened: Lobby | None = None
        self._occupied = False

    @property
    def lobby(self) -> Lobby:
        """The lobby, opened on first use. If opening fails, the next use tries again."""
        self._opened = self._opened or self._open_lobby()
        return self._opened

    @contextmanager
    def occupied(self) -> Iterator[None]:
        """Reserves the models, or raises `BusyError`. Loading a set of models unloads the previous set."""
        if self._occupied:
            raise BusyError
        self._occupied = True
        try:
            with awake():
                yield
        finally:
            self._occupied = False

    def close(self) -> None:
        if self._opened:
            self._opened.close()
