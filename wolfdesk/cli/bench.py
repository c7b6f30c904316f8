"""`wolfdesk bench`: tournaments, and what every kind of run shares. The benchmarks are imported late."""

import asyncio
import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wolfdesk.cli.cluster import Cluster, cluster_at, scheduler, work_on, worker
from wolfdesk.cli.play import Lang, _number, _option
from wolfdesk.cli.probes import probes
from wolfdesk.cli.speed import speed
from wolfdesk.cli.tune import tune
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import system_language
from wolfdesk.library.plain import one_line

if TYPE_CHECKING:
    from wolfdesk.bench.progress import OnProgress, Progress
    from wolfdesk.bench.runs import Run
    from wolfdesk.bench.tournament.cluster import Address

app = typer.Typer(help="Benchmark models.", no_args_is_help=True, rich_markup_mode=None)
_LOG_EVERY = 10.0
"""Seconds between lines of progress, where there is no terminal to redraw."""


class Format(StrEnum):
    TXT = "txt"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


RunId = Annotated[str, typer.Argument(help="An id from `wolfdesk bench runs`, or `last`.", metavar="RUN")]
AsJson = Annotated[bool, _option("Print JSON.", "--json")]
Outputs = Annotated[
    list[Path] | None,
    _option("Also write the report to a .html, .csv, .json or .txt file.", "--output", "-o", metavar="FILE"),
]
ReportLang = Annotated[Lang | None, _option("The report's language. The default is yours.")]


@app.command()
def tournament(
    model: Annotated[
        list[str] | None,
        _option(
            "A contestant: a model, `logic`, `random`, or `logic:30` for 30% random moves. A model may go on "
            "with ,assist=LEVEL ,memory=KIND ,playbooks=FOLDER ,prompts=FOLDER or ,name=NAME.",
            metavar="M",
        ),
    ] = None,
    file: Annotated[Path | None, _option("Settings in TOML, which flags override.", metavar="TOML")] = None,
    schedule: Annotated[
        list[str] | None,
        _option(
            "round-robin (the default for several contestants), anchors (against logic and random: the "
            "default for one) or self-play. Give it again to combine them.",
            metavar="NAME",
        ),
    ] = None,
    deals: Annotated[int | None, _number("Every pair plays each deal twice. The default is 50.")] = None,
    hours: Annotated[float | None, _number("As many deals as fit in this time.", float)] = None,
    village: Annotated[str | None, _option("The default is aiwolf5.", metavar="NAME|FILE")] = None,
    rounds: Annotated[int | None, _number("Rounds of talk a day.")] = None,
    lang: Annotated[Lang | None, _option("The default is yours, if the models speak it.")] = None,
    assist: Annotated[
        Assist | None, _option("For models with none of their own. The default is memo.")
    ] = None,
    memory: Annotated[Memory | None, _option("Likewise. The default is full.")] = None,
    context: Annotated[
        int | None, _number("Tokens for every model. The default is the most that all hold.")
    ] = None,
    draws: Annotated[str | None, _option("Who wins a draw.", metavar="half|werewolves")] = None,
    seed: Annotated[int | None, _number("Fixes every deal and draw.")] = None,
    parallel: Annotated[int | None, _number("Games to play at once.")] = None,
    cluster: Cluster = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Rate contestants on duplicate deals."""
    from wolfdesk.bench.tournament import Settings, begin

    size = {"schedule": schedule, "deals": deals, "hours": hours, "parallel": parallel}
    table = {"village": village, "rounds": rounds, "lang": lang, "draws": draws, "seed": seed}
    players = {"contestants": model, "assist": assist, "memory": memory, "context": context}
    check_outputs(output)
    address = cluster_at(cluster)
    carry_out(begin(Settings.gather(file, size | table | players)), as_json, output, lang, address)


app.command()(probes)
app.command()(speed)
app.command()(tune)


@app.command()
def resume(
    run: RunId,
    cluster: Cluster = None,
    lang: ReportLang = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Go on with an unfinished run, and try its failed games again."""
    check_outputs(output)
    opened = _open(run)
    carry_out(opened, as_json, output, lang, cluster_at(cluster, opened.kind))


@app.command()
def repeat(
    run: RunId,
    cluster: Cluster = None,
    lang: ReportLang = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Start a new run with an earlier one's settings and seed."""
    check_outputs(output)
    old = _open(run)
    address = cluster_at(cluster, old.kind)
    carry_out(old.create(old.kind, old.manifest.title, old.settings), as_json, output, lang, address)


@app.command()
def report(
    run: RunId,
    format: Annotated[Format | None, _option("Print this format. txt has every table.")] = None,
    lang: ReportLang = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Show a run's results so far."""
    check_outputs(output)
    if as_json and format not in (None, Format.JSON):
        raise WolfdeskError(f"--json and --format {format} ask for two formats. Keep one.")
    _publish(_open(run), Format.JSON if as_json else format, output or (), lang)


@app.command()
def runs(as_json: AsJson = False) -> None:
    """List the runs."""
    from wolfdesk.bench.runs import all_runs

    found = all_runs()
    if as_json:
        rows = [
            {"run": run.id, "status": run.status, "folder": str(run.folder)}
            | run.manifest.model_dump(mode="json", include={"kind", "title", "created"})
            for run in found
        ]
        print(json.dumps(rows, ensure_ascii=False))
    elif not found:
        typer.echo("There are no runs yet. Start one with `wolfdesk bench tournament`.", err=True)
    for run in () if as_json else found:
        begun = f"{run.manifest.created.astimezone():%Y-%m-%d %H:%M}"
        print(f"{run.id:4}  {begun}  {run.kind:10}  {run.status:10}  {one_line(run.manifest.title)}")


@app.command()
def keep(
    run: RunId, game: Annotated[str, typer.Argument(help="A game's number in the run's report.")]
) -> None:
    """Copy one of a run's games to your library, to replay or export it."""
    from wolfdesk.library.store import Library

    opened = _open(run)
    with Library(opened.folder / "library.sqlite3") as theirs, Library() as own:
        try:
            number = theirs.find(game)
        except WolfdeskError as error:
            raise WolfdeskError(
                f"Run {opened.id} has no game {game[:40]!r}. Its report has the numbers."
            ) from error
        print(f"It is game {own.add(theirs.load(number))[0]} in your library.")


app.command()(scheduler)
app.command()(worker)


def check_outputs(paths: Sequence[Path] | None) -> None:
    """Before a run begins, not after its night's work."""
    from wolfdesk.bench.report.formats import format_of

    for path in paths or ():
        format_of(path)
        if not path.absolute().parent.is_dir():
            raise WolfdeskError(f"Cannot write {path}: its folder does not exist. Choose another place.")


def carry_out(
    run: "Run",
    as_json: bool,
    outputs: Sequence[Path] | None,
    lang: Lang | None,
    cluster: "Address | None" = None,
) -> None:
    """Does what is left of a run of any kind, and prints its report."""
    saved = f"Run {run.id} is saved. Go on with `wolfdesk bench resume {run.id}`."
    typer.echo(one_line(f"Run {run.id}: {run.manifest.title}"), err=True)
    try:
        asyncio.run(_work(run, cluster))
    except WolfdeskError as error:
        raise WolfdeskError(f"{error} {saved}") from error
    except KeyboardInterrupt:
        typer.echo(f"\n{saved}", err=True)
        raise
    _publish(run, Format.JSON if as_json else None, (run.folder / "report.html", *(outputs or ())), lang)
    if run.status != "finished":
        typer.echo(f"Some of it failed, as the report says. {saved}", err=True)


async def _work(run: "Run", cluster: "Address | None") -> None:
    from wolfdesk.bench.kinds import kind_of
    from wolfdesk.cli.downloads import fetch
    from wolfdesk.inference.pool import ModelPool

    kind = kind_of(run)
    with closing(ModelPool()) as pool:
        if cluster and run.status != "finished":
            await work_on(cluster, run, pool, shown_progress)
            return
        await fetch(pool, await kind.downloads(run, pool))
        with shown_progress() as on_progress:
            await kind.resume(run, pool, on_progress)


@contextmanager
def shown_progress() -> Iterator["OnProgress"]:
    """A bar on a terminal, and otherwise a line now and then."""
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.BarColumn(), rich.TextColumn("{task.description}", markup=False))
    drawn, logged = sys.stderr.isatty(), -_LOG_EVERY
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, disable=not drawn) as bar:
        task = bar.add_task("", total=None)

        def show(now: "Progress") -> None:
            nonlocal logged
            bar.update(task, completed=now.done, total=now.total, description=_in_words(now))
            if not drawn and time.monotonic() - logged >= _LOG_EVERY:
                logged = time.monotonic()
                typer.echo(_in_words(now), err=True)

        yield show


def _in_words(now: "Progress") -> str:
    parts = (
        f"{now.done:,} done" if now.total is None else f"{now.done:,} of {now.total:,}",
        now.failed and f"{now.failed:,} failed",
        now.remaining is not None and f"about {timedelta(seconds=round(now.remaining))} left",
        one_line(now.doing),
    )
    return " · ".join(part for part in parts if isinstance(part, str) and part)


def _open(typed: str) -> "Run":
    from wolfdesk.bench.runs import Run

    return Run.open(typed)


def _publish(run: "Run", format_: Format | None, outputs: Sequence[Path], lang: Lang | None) -> None:
    from rich.console import Console

    from wolfdesk.bench.kinds import kind_of
    from wolfdesk.bench.report import render, save, terminal

    language: Language = system_language() if lang is None else "ja" if lang is Lang.JA else "en"
    made = kind_of(run).report(run, language)
    # Files first, since a reader of the output, such as `head`, may stop the program.
    for path in outputs:
        save(made, path)
    if format_:
        sys.stdout.write(render(made, format_))
    else:
        terminal.show(made, Console(width=None if sys.stdout.isatty() else terminal.WIDTH))
    sys.stdout.flush()
    for path in outputs:
        typer.echo(f"The report is in {one_line(str(path))}", err=True)
