"""The background thread on which games run, so that Qt's own thread only draws."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from wolfdesk.lobby import Lobby
from wolfdesk.ui.host import Host

Arguments = ParamSpec("Arguments")


class GameThread(QObject):
    reported = Signal(object)
    """Each of the host's reports, in order."""

    def __init__(self, open_lobby: Callable[[], Lobby]) -> None:
        super().__init__()
        self._host = Host(open_lobby, self.reported.emit)
        self._loop = asyncio.new_event_loop()
        self._orders: asyncio.Queue[Callable[[], Awaitable[None]] | None] = asyncio.Queue()
        self._thread = threading.Thread(target=self._run, name="game", daemon=True)
        self._thread.start()

    def order(
        self,
        method: Callable[Concatenate[Host, Arguments], Awaitable[None]],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """Has the host do something, after all that it was told before."""
        self._post(partial(method, self._host, *args, **kwargs))

    def join(self) -> None:
        """Stops any game, closes the lobby and waits for the thread to end."""
        self._post(None)
        self._thread.join()

    def _post(self, order: Callable[[], Awaitable[None]] | None) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._orders.put_nowait, order)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        try:
            while order := await self._orders.get():
                await order()
        finally:
            await self._host.close()
