"""Downloading models in the terminal: the size first, then a progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
    TransferSpeedColumn,
)

from wolfdesk.cli.wording import say
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.library.safe_text import one_line

if TYPE_CHECKING:
    from wolfdesk.inference.pool import Download, ModelPool


async def fetch(pool: "ModelPool", downloads: Sequence["Download"]) -> None:
    downloads = list({(each.entry.model, each.entry.revision): each for each in downloads}.values())
    for download in downloads:
        entry = download.entry
        parts = [say("models.download", name=entry.name, size=amount(download.size), model=entry.model)]
        if done := download.done():
            parts.append(say("models.here_already", size=amount(done)))
        if download.size > machine.room():
            parts.append(say("models.too_large", **machine.memory_figures()))
        typer.echo(one_line(" ".join(parts)), err=True)
    left = sum(download.size - download.done() for download in downloads)
    if not agreed_to(left, say("models.download_question", size=amount(left))):
        raise WolfdeskError("cli.nothing_downloaded")
    for download in downloads:
        with progress_bar(download.entry.name, download.size, download.done()) as progress:
            await pool.download(download, progress)


def agreed_to(size: int, question: str) -> bool:
    """Asked only at a terminal, and of more than a gigabyte."""
    return size <= GIGABYTE or not sys.stdin.isatty() or confirmed(question)


def confirmed(question: str) -> bool:
    """Whether the user, at a terminal, answers yes. A Japanese input method types it at full width."""
    try:
        return sys.stdin.isatty() and fold(
            typer.prompt(f"{one_line(question)} [y/N]", default="", show_default=False, err=True)
        ) in ("y", "yes", "はい")
    except typer.Abort:
        return False


@contextmanager
def progress_bar(name: str, size: int, done: int = 0) -> Iterator[Callable[[int, int], None]]:
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(name, total=size, completed=done)
        yield lambda done, total: bar.update(task, completed=done, total=total)
