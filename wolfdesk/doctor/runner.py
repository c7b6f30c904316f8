"""Runs checks in a process of their own.

Metal and Qt abort the process on a fatal error, and the report must survive that. A separate process also
makes Stop immediate, and isolates the checks from any game running in the window.
"""

import asyncio
import inspect
import multiprocessing
import os
import signal
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

from wolfdesk.doctor.context import Check, CheckContext
from wolfdesk.doctor.findings import CheckResult, CheckStatus, DoctorReport, DoctorWording, Finding
from wolfdesk.doctor.redaction import redacted
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.view import Language
from wolfdesk.keep_awake import awake

_LAST_LINES = 6
_MAX_LINE_CHARS = 300


@dataclass(frozen=True)
class CheckProgress:
    report: DoctorReport
    """The report so far."""
    doing: str


async def run(
    checks: Sequence[Check], language: Language, progress: Callable[[CheckProgress], None]
) -> DoctorReport:
    """Run the checks in order. Cancel the task to stop them."""
    say = DoctorWording(language)
    report = DoctorReport(say, planned=len(checks))
    with (
        awake(),
        tempfile.TemporaryDirectory(prefix="wolfdesk-doctor-") as scratch,
        closing(_CheckProcess(say, Path(scratch))) as process,
    ):

        def show_progress(detail: str = "") -> None:
            progress(CheckProgress(report, f"{title}: {detail}" if detail else title))

        for check in checks:
            title, began = say(f"check.{check.name}"), time.monotonic()
            show_progress()
            finding = redacted(await process.run(check, show_progress), Path(scratch))
            result = CheckResult(check.name, title, finding, round(time.monotonic() - began, 2))
            report = replace(report, results=(*report.results, result))
    return report


async def run_check(check: Check, ctx: CheckContext) -> Finding:
    """Run one check in this process. Any error becomes a failed finding."""
    try:
        found = check.run(ctx)
        return await found if inspect.isawaitable(found) else found
    except WolfdeskError as error:
        text = worded(error, ctx.say.language)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        lines = f"{type(error).__name__}: {error}".splitlines()[:_LAST_LINES]
        text = "\n".join(
            [*(line[:_MAX_LINE_CHARS] for line in lines), f"{Path(place.filename).name}:{place.lineno}"]
        )
    return _failure(check, ctx.say, text)


def _failure(check: Check, say: DoctorWording, text: str) -> Finding:
    return Finding(CheckStatus.FAILED, text, say(f"advice.{check.advice}"))


class _CheckProcess:
    """The process that runs the checks. If it dies, the next check gets a new one."""

    def __init__(self, say: DoctorWording, scratch: Path) -> None:
        self._say, self._scratch, self._log = say, scratch, scratch / "output.txt"
        self._process: multiprocessing.context.SpawnProcess | None = None

    async def run(self, check: Check, show_progress: Callable[[str], None]) -> Finding:
        self._log.write_bytes(b"")
        process = self._process = self._process or self._start()
        try:
            self._pipe.send(check)
            while await self._wait_for_message(check.timeout):
                if isinstance(message := self._pipe.recv(), Finding):
                    return message
                show_progress(message)
            text = self._say("found.hung", seconds=check.timeout)
        except (EOFError, OSError):
            await asyncio.to_thread(process.join, 5)
            code = process.exitcode or 0
            text = self._say("found.crashed", how=signal.strsignal(-code) if code < 0 else f"exit {code}")
        self.close()
        lines = filter(str.strip, self._log.read_text("utf-8", "replace").splitlines())
        last = [line[:_MAX_LINE_CHARS] for line in lines][-_LAST_LINES:]
        return _failure(check, self._say, "\n".join([text, *last]))

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process = None

    async def _wait_for_message(self, seconds: float) -> bool:
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._pipe, ready.set)
        try:
            return await asyncio.wait_for(ready.wait(), seconds)
        except TimeoutError:
            return False
        finally:
            loop.remove_reader(self._pipe)

    def _start(self) -> multiprocessing.context.SpawnProcess:
        # Only `spawn` also works in the bundled app, which has no Python executable for a subprocess to run.
        context = multiprocessing.get_context("spawn")
        self._pipe, child_end = context.Pipe()
        process = context.Process(
            target=_serve, args=(child_end, self._say, self._scratch, self._log), daemon=True
        )
        with child_end:
            process.start()
        return process


def _serve(pipe: Connection, say: DoctorWording, scratch: Path, log: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and ends this process.
    # With TF32, the newest GPUs round float32 to 10 bits, which would hide small faults.
    os.environ["MLX_ENABLE_TF32"] = "0"
    with log.open("ab") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    ctx = CheckContext(say, scratch, pipe.send)
    while True:
        pipe.send(asyncio.run(run_check(pipe.recv(), ctx)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
