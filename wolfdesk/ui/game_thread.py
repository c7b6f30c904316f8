"""The background thread on which games run, so that Qt's own thread only draws."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeAlias

from PySide6.QtCore import QObject, Qt, Signal

from wolfdesk.lobby import Lobby
from wolfdesk.ui.backstage import Backstage
from wolfdesk.ui.failure import caught
from wolfdesk.ui.table.host import Host

Arguments = ParamSpec("Arguments")
Work: TypeAlias = Callable[[Lobby, Callable[[object], None]], Awaitable[object]]


class Errand(QObject):
    """Work on the game thread. Its signals arrive on Qt's, later, so connect them after starting it.

    It ends in one of `done` and `failed` unless it is cancelled, and then always in `ended`.
    """

    progressed = Signal(object)
    done = Signal(object)
    failed = Signal(object)
    ended = Signal()
    _sent = Signal(str, object)

    def __init__(self, thread: "GameThread", cancel: Callable[[], None]) -> None:
        super().__init__(thread)
        self._cancel = cancel
        self._cancelled = False
        self._sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def cancel(self) -> None:
        """Nothing more is heard of it but `ended`."""
        self._cancelled = True
        self._cancel()

    def send(self, kind: str, value: object = None) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # A thread of its own has outlived it.
            self._sent.emit(kind, value)

    def _deliver(self, kind: str, value: object) -> None:
        if kind == "ended":
            self.ended.emit()
            self.deleteLater()
        elif not self._cancelled:
            {"progressed": self.progressed, "done": self.done, "failed": self.failed}[kind].emit(value)


class GameThread(QObject):
    reported = Signal(object)
    """Each of the host's reports, in order."""

    def __init__(self, open_lobby: Callable[[], Lobby]) -> None:
        super().__init__()
        self._backstage = Backstage(open_lobby)
        self._host = Host(self._backstage, self.reported.emit)
        self._errands: dict[object, asyncio.Task[None]] = {}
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

    def errand(self, work: Work, *, models: bool = False) -> Errand:
        """Runs `work(lobby, progress)` beside any game. With `models`, it has them to itself or fails.

        Work that blocks for long belongs in `asyncio.to_thread`, with a `Library` of its own.
        """
        key = object()

        async def perform() -> None:
            with (
                caught(partial(errand.send, "failed")),
                self._backstage.occupied() if models else nullcontext(),
            ):
                errand.send("done", await work(self._backstage.lobby, partial(errand.send, "progressed")))

        def end(_: object) -> None:
            del self._errands[key]
            errand.send("ended")

        async def start() -> None:
            self._errands[key] = asyncio.create_task(perform())
            self._errands[key].add_done_callback(end)

        async def cancel() -> None:
            if task := self._errands.get(key):
                task.cancel()

        errand = Errand(self, lambda: self._post(cancel))
        self._post(start)
        return errand

    def join(self) -> None:
        """Stops any game and errand, closes the lobby and waits for the thread to end."""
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
            for errand in (errands := list(self._errands.values())):
                errand.cancel()
            await self._host.close()
            await asyncio.gather(*errands, return_exceptions=True)
            self._backstage.close()
