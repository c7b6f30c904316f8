"""One run in the terminal, from its downloads to its report."""

import asyncio
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wolfdesk.atomic_write import refuse_own_file
from wolfdesk.bench.kinds import KINDS, kind_of
from wolfdesk.bench.progress import OnProgress, RunProgress
from wolfdesk.cli.downloads import fetch
from wolfdesk.cli.options import Lang, option
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.language.phrases import phrases, system_language
from wolfdesk.library.safe_text import one_line

if TYPE_CHECKING:
    from wolfdesk.bench.report import Report
    from wolfdesk.bench.runs import Run
    from wolfdesk.bench.tournament.cluster import Address

Cluster = Annotated[
    str | None, option("Play the games on the workers of this Dask scheduler.", metavar="ADDRESS")
]
Outputs = Annotated[
    list[Path] | None,
    option(
        "Also write the report to a .html, .csv, .json or .txt file, or as an article to a .md file.",
        "--output",
        "-o",
        metavar="FILE",
    ),
]
_LOG_EVERY = 10.0
"""Seconds between lines of progress, where there is no terminal to redraw."""


class Format(StrEnum):
    TXT = "txt"
    JSON = "json"
    CSV = "csv"
    HTML = "html"
    ARTICLE = "article"


def say(key: str, **fields: object) -> str:
    """A line for the terminal, in the user's language."""
    return one_line(phrases(system_language(), "bench")["terminal"][key].format(**fields))


def cluster_at(typed: str | None, kind: str) -> "Address | None":
    """The address of `--cluster`, checked before a run is made."""
    if typed is None:
        return None
    from wolfdesk.bench.tournament.cluster import Address

    if kind not in KINDS or not KINDS[kind].plays_games:
        raise WolfdeskError("cluster.wrong_kind")
    address = Address.parse(typed)
    address.security()
    return address


def check_outputs(paths: Sequence[Path] | None) -> None:
    """Raises if a report cannot be written to one of the paths. Called before the run starts."""
    from wolfdesk.bench.report.formats import format_of

    for path in paths or ():
        format_of(path)
        refuse_own_file(path)
        if not path.absolute().parent.is_dir():
            raise WolfdeskError("bench.output_folder_missing", path=path)
        needed = (
            (path, path.resolve().parent) if path.is_file() else (path if path.exists() else path.parent,)
        )
        if path.is_dir() or not all(os.access(each, os.W_OK) for each in needed):
            raise WolfdeskError("bench.output_not_writable", path=path)


def carry_out(
    run: "Run", as_json: bool, outputs: Sequence[Path] | None, lang: Lang | None, cluster: "Address | None"
) -> None:
    """Finishes a run of any kind, and prints its report. Exits with status 1 if any game failed."""
    typer.echo(say("run", run=run.id, title=run.manifest.title), err=True)
    try:
        asyncio.run(_work(run, cluster))
    except WolfdeskError as error:
        raise WolfdeskError("bench.run_saved", error=error, run=run.id) from error
    except KeyboardInterrupt:
        typer.echo(f"\n{say('stopped', run=run.id)}", err=True)
        raise
    report = publish(run, Format.JSON if as_json else None, (run.report_file, *(outputs or ())), lang)
    if report.has_failures:
        key = "finished_with_failures" if run.status == "finished" else "failures"
        typer.echo(say(key, run=run.id, failed=report.data["failed"]), err=True)
        raise typer.Exit(1)


async def _work(run: "Run", cluster: "Address | None") -> None:
    from wolfdesk.inference.pool import ModelPool

    kind, executor = kind_of(run), None
    async with AsyncExitStack() as stack:
        pool = stack.enter_context(closing(ModelPool()))
        await fetch(pool, await kind.downloads(run, pool, cluster=cluster is not None))
        if cluster and run.status != "finished":
            from wolfdesk.bench.tournament.cluster import connected

            typer.echo(say("waiting", address=cluster), err=True)
            executor = await stack.enter_async_context(connected(cluster))
        with _shown_progress() as on_progress:
            await kind.resume(run, pool, on_progress, executor)


@contextmanager
def _shown_progress() -> Iterator[OnProgress]:
    """Shows progress as a bar on a terminal, and otherwise as a line now and then."""
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.BarColumn(), rich.TextColumn("{task.description}", markup=False))
    is_tty, last_logged_at = sys.stderr.isatty(), -_LOG_EVERY
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, disable=not is_tty) as bar:
        task = bar.add_task("", total=None)
        announced: Message | None = None

        def show(now: RunProgress) -> None:
            nonlocal last_logged_at, announced
            if now.notice and now.notice != announced:
                announced = now.notice
                bar.console.out(one_line(announced.worded(system_language())), highlight=False)
            bar.update(task, completed=now.done, total=now.total, description=_in_words(now))
            if not is_tty and time.monotonic() - last_logged_at >= _LOG_EVERY:
                last_logged_at = time.monotonic()
                typer.echo(_in_words(now), err=True)

        yield show


def _in_words(now: RunProgress) -> str:
    parts = (
        say("done" if now.total is None else "done_of", done=now.done, total=now.total),
        now.failed and say("failed", failed=now.failed),
        now.remaining is not None and say("left", time=timedelta(seconds=round(now.remaining))),
        one_line(now.doing),
    )
    return " · ".join(part for part in parts if isinstance(part, str) and part)


def publish(run: "Run", format_: Format | None, outputs: Sequence[Path], lang: Lang | None) -> "Report":
    """Saves a run's report to `outputs`, and prints it."""
    from rich.console import Console

    from wolfdesk.bench.report import render, save, terminal
    from wolfdesk.bench.report.formats import ARTICLE, format_of

    if format_ is Format.ARTICLE and ARTICLE not in map(format_of, outputs):
        raise WolfdeskError("review.article_needs_file")
    made = kind_of(run).report(run, lang.language if lang else system_language())
    # Save the files first, since a closed pipe, as with `head`, may stop the program.
    for path in outputs:
        (_save_article if format_of(path) == ARTICLE else save)(made, path)
    if format_ and format_ is not Format.ARTICLE:
        # Scripts need the folder's full path. Saved reports omit it, since they may be shared.
        paths = {"folder": str(made.playbooks)} if made.playbooks else {}
        sys.stdout.write(render(replace(made, data={**made.data, **paths}), format_))
    else:
        terminal.show(made, Console(width=None if sys.stdout.isatty() else terminal.WIDTH))
    sys.stdout.flush()
    for path in outputs:
        typer.echo(say("report", path=path), err=True)
    if made.playbooks:
        typer.echo(say("playbooks", path=made.playbooks), err=True)
    return made


def _save_article(report: "Report", path: Path) -> None:
    from wolfdesk.bench.report.article import article_of
    from wolfdesk.ui.bench.charts import picture_of
    from wolfdesk.ui.file_dialogs import png_of
    from wolfdesk.ui.offscreen import start_offscreen

    start_offscreen()
    article_of(report).save(path, lambda chart: png_of(picture_of(chart)))
