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

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.machine import GIGABYTE, amount

if TYPE_CHECKING:
    from wolfdesk.inference.pool import Download, ModelPool


async def fetch(pool: "ModelPool", downloads: Sequence["Download"]) -> None:
    downloads = list({(each.entry.model, each.entry.revision): each for each in downloads}.values())
    for download in downloads:
        line = f"{download.entry.name} is a download of {amount(download.size)} ({download.entry.model})."
        if done := download.done():
            line += f" {amount(done)} is here already."
        if download.size > machine.memory():
            line += (
                f" It is larger than this machine's memory, {amount(machine.memory())}, so it will not load."
            )
        typer.echo(line, err=True)
    left = sum(download.size - download.done() for download in downloads)
    if not agreed_to(left, f"Download {amount(left)}?"):
        raise WolfdeskError("Nothing was downloaded. `wolfdesk models` lists smaller models.")
    for download in downloads:
        with progress_bar(download.entry.name, download.size, download.done()) as progress:
            await pool.download(download, progress)


def agreed_to(size: int, question: str) -> bool:
    """Asked only at a terminal, and of more than a gigabyte."""
    try:
        return size <= GIGABYTE or not sys.stdin.isatty() or typer.confirm(question, err=True)
    except typer.Abort:
        return False


@contextmanager
def progress_bar(name: str, size: int, done: int = 0) -> Iterator[Callable[[int, int], None]]:
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(name, total=size, completed=done)
        yield lambda done, total: bar.update(task, completed=done, total=total)
