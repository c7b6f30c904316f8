"""The one thread that owns MLX, whose arrays and streams must not cross threads."""

import asyncio
import atexit
import queue
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from wolfdesk.errors import WolfdeskError

Result = TypeVar("Result")
_CLOSING_SECONDS = 0.5


class ClosedError(WolfdeskError):
    def __init__(self) -> None:
        super().__init__("engine.unloaded")


def clear_frames(error: BaseException) -> BaseException:
    """Replace the tracebacks of the error and its causes with text. Call it before a task gets the error.

    Frames lead to arrays and to the model, which must be freed on this thread.
    """
    if error.__traceback__:
        if not isinstance(error, WolfdeskError):
            error.add_note("".join(traceback.format_tb(error.__traceback__)))
        error.__traceback__ = None
        for cause in filter(None, (error.__cause__, error.__context__)):
            clear_frames(cause)
    return error


class InferenceJob:
    """The link from work on the inference thread back to the task that awaits it."""

    def __init__(self, closed: threading.Event, streams: bool) -> None:
        self._loop = asyncio.get_running_loop()
        self._closed, self._streams = closed, streams
        self.abandoned = threading.Event()
        self.inbox: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()

    @property
    def is_wanted(self) -> bool:
        return not (self.abandoned.is_set() or self._closed.is_set())

    def check(self) -> None:
        """Raise `ClosedError` if the result is no longer wanted. Long work should call this regularly."""
        if not self.is_wanted:
            raise ClosedError

    def finish(self, result: object) -> None:
        self.send("result", result)

    def fail(self, error: BaseException) -> None:
        self.send("error", error)

    def report(self, text: str) -> None:
        if self._streams:  # Waking the other thread for every token would slow a large batch.
            self.send("text", text)

    def send(self, kind: str, value: object) -> None:
        with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            self._loop.call_soon_threadsafe(self.inbox.put_nowait, (kind, value))


class InferenceThread:
    """Runs queued work in order, and calls `step` whenever the queue is empty."""

    def __init__(self, on_exit: Callable[[], None], step: Callable[[], bool] = lambda: False) -> None:
        """`step` returns False if it had nothing to do. `on_exit` runs on the thread as it ends."""
        self._step = step
        self._queue: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._on_exit = on_exit
        self._thread = threading.Thread(target=self._serve, name="inference", daemon=True)

    async def run(
        self, work: Callable[[InferenceJob], Result], on_text: Callable[[str], None] | None = None
    ) -> Result:
        result: Result = await self.begin(lambda job: job.finish(work(job)), on_text)
        return result

    async def begin(
        self, work: Callable[[InferenceJob], None], on_text: Callable[[str], None] | None = None
    ) -> Any:
        """Like `run`, for work that only starts the job and leaves a later step to finish it."""
        job = InferenceJob(self._closed, streams=on_text is not None)

        def perform() -> None:
            try:
                job.check()
                work(job)
            except BaseException as error:  # A panic in a Rust library is not an `Exception`.
                job.fail(clear_frames(error))

        if not self.post(perform):
            raise ClosedError
        try:
            while True:
                kind, value = await job.inbox.get()
                if kind == "error":
                    raise value
                if kind == "result":
                    return value
                if on_text:
                    on_text(value)
        finally:
            job.abandoned.set()

    def post(self, work: Callable[[], None]) -> bool:
        """Queue work that nobody waits for. False once closed."""
        with self._lock:
            if self._closed.is_set():
                return False
            if self._thread.ident is None:
                self._thread.start()
                # Python kills a daemon thread at exit, and one killed inside MLX aborts the process.
                atexit.register(self.close, None)
            self._queue.put(work)
            return True

    def close(self, timeout: float | None = _CLOSING_SECONDS) -> None:
        with self._lock:
            self._closed.set()
            self._queue.put(None)
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _serve(self) -> None:
        while True:
            while self._queue.empty() and self._step():
                pass
            if not (work := self._queue.get()):
                break
            work()
            del work
        self._on_exit()
