"""Downloading models in the terminal: the size first, then a progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer
from rich import progress as bars
from rich.console import Console

from wolfdesk.cli.wording import is_yes, say
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.library.safe_text import one_line

if TYPE_CHECKING:
    from wolfdesk.inference.models.catalogue import Entry
    from wolfdesk.inference.pool import Download, ModelPool


async def fetch(pool: "ModelPool", downloads: Sequence["Download"]) -> None:
    """Downloads models, after showing their sizes and asking about a large total."""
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


async def fetch_if_missing(pool: "ModelPool", entry: "Entry") -> None:
    if downloads := await pool.downloads_for([entry]):
        await fetch(pool, downloads)


def agreed_to(size: int, question: str) -> bool:
    """Whether to go ahead. The user is asked only at a terminal, and only above a gigabyte."""
    return size <= GIGABYTE or not sys.stdin.isatty() or confirmed(question)


def confirmed(question: str) -> bool:
    """Whether the user answers yes. False without a terminal."""
    if not sys.stdin.isatty():
        return False
    try:
        return is_yes(typer.prompt(f"{one_line(question)} [y/N]", default="", show_default=False, err=True))
    except typer.Abort:
        return False


@contextmanager
def progress_bar(name: str, size: int, done: int = 0) -> Iterator[Callable[[int, int], None]]:
    label = bars.TextColumn("{task.description}", markup=False)
    figures = (bars.DownloadColumn(), bars.TransferSpeedColumn(), bars.TimeRemainingColumn())
    with bars.Progress(label, bars.BarColumn(), *figures, console=Console(stderr=True)) as bar:
        task = bar.add_task(name, total=size, completed=done)
        yield lambda done, total: bar.update(task, completed=done, total=total)
