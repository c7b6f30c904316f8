"""The background thread on which games run, so that Qt's own thread only draws."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeAlias

from PySide6.QtCore import QObject, Qt, Signal

from wolfdesk.lobby import Lobby
from wolfdesk.ui.failure import caught
from wolfdesk.ui.session.game_session import GameSession
from wolfdesk.ui.session.shared_lobby import SharedLobby

Args = ParamSpec("Args")
SendProgress: TypeAlias = Callable[[object], None]
Work: TypeAlias = Callable[[Lobby, SendProgress], Awaitable[object]]


def in_thread(function: Callable[Args, object], *args: Args.args, **kwargs: Args.kwargs) -> Work:
    """Wraps a blocking function as `Work` that runs on a worker thread."""
    return lambda _lobby, _progress: asyncio.to_thread(function, *args, **kwargs)


class BackgroundTask(QObject):
    """A handle for work on the game thread. Its signals are queued, so connect them after starting it.

    It emits `done` or `failed`, unless it is cancelled, and then always `ended`.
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
        """Stops the work. The only signal that follows is `ended`."""
        self._cancelled = True
        self._cancel()

    def send(self, kind: str, value: object = None) -> None:
        """Queues a signal for Qt's thread. It can be called from any thread."""
        with suppress(RuntimeError):  # A worker thread has outlived this object.
            self._sent.emit(kind, value)

    def _deliver(self, kind: str, value: object) -> None:
        if kind == "ended":
            self.ended.emit()
            self.deleteLater()
        elif not self._cancelled:
            {"progressed": self.progressed, "done": self.done, "failed": self.failed}[kind].emit(value)


class GameThread(QObject):
    reported = Signal(object)
    """Each `Report` of the session, in order."""

    def __init__(self, open_lobby: Callable[[], Lobby]) -> None:
        super().__init__()
        self._shared = SharedLobby(open_lobby)
        self._session = GameSession(self._shared, self.reported.emit)
        self._tasks: dict[object, asyncio.Task[None]] = {}
        self._loop = asyncio.new_event_loop()
        self._orders: asyncio.Queue[Callable[[], Awaitable[None]] | None] = asyncio.Queue()
        self._thread = threading.Thread(target=self._run, name="game", daemon=True)
        self._thread.start()

    def order(
        self,
        method: Callable[Concatenate[GameSession, Args], Awaitable[None]],
        *args: Args.args,
        **kwargs: Args.kwargs,
    ) -> None:
        """Calls a method of the session on the game thread, after all earlier orders."""
        self._post(partial(method, self._session, *args, **kwargs))

    def run_task(self, work: Work, *, models: bool = False) -> BackgroundTask:
        """Runs `work(lobby, progress)` concurrently. `models` reserves the models, or fails if busy.

        Wrap blocking work in `in_thread`, and open a separate `Library` there if it needs one.
        """
        key = object()

        async def perform() -> None:
            with (
                caught(partial(task.send, "failed")),
                self._shared.occupied() if models else nullcontext(),
            ):
                task.send("done", await work(self._shared.lobby, partial(task.send, "progressed")))

        def end(_: object) -> None:
            del self._tasks[key]
            task.send("ended")

        async def start() -> None:
            self._tasks[key] = asyncio.create_task(perform())
            self._tasks[key].add_done_callback(end)

        async def cancel() -> None:
            if task := self._tasks.get(key):
                task.cancel()

        task = BackgroundTask(self, lambda: self._post(cancel))
        self._post(start)
        return task

    def join(self) -> None:
        """Stops any game and tasks, closes the lobby and waits for the thread to end."""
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
                # An uncaught error would end the thread, and later orders would be dropped in silence.
                with caught(self.reported.emit):
                    await order()
        finally:
            for task in (tasks := list(self._tasks.values())):
                task.cancel()
            await self._session.close()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._shared.close()
