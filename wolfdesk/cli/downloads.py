"""Downloading models in the terminal: the size first, then a progress bar."""

import sys
from collections.abc import Sequence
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
    if left > GIGABYTE and sys.stdin.isatty() and not _agreed(f"Download {amount(left)}?"):
        raise WolfdeskError("Nothing was downloaded. `wolfdesk models` lists smaller models.")
    for download in downloads:
        await _draw(pool, download)


def _agreed(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        return False


async def _draw(pool: "ModelPool", download: "Download") -> None:
    name = TextColumn("{task.description}", markup=False)
    columns = (name, BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(download.entry.name, total=download.size, completed=download.done())
        await pool.download(download, lambda done, total: bar.update(task, completed=done, total=total))
