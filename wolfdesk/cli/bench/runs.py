"""The commands for a run of any kind: `resume`, `repeat`, `report`, `rescore`, `runs` and `keep`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from wolfdesk.cli.bench.run_benchmark import (
    Cluster,
    Format,
    Outputs,
    carry_out,
    check_outputs,
    cluster_at,
    publish,
    say,
)
from wolfdesk.cli.options import AsJson, Lang, option
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.language.phrases import system_language
from wolfdesk.library.safe_text import one_line

if TYPE_CHECKING:
    from wolfdesk.bench.runs import Run

RunId = Annotated[
    str, typer.Argument(help="An id from `wolfdesk bench runs`, or `last` for the newest.", metavar="RUN")
]
ReportLang = Annotated[Lang | None, option("The report's language. The default is yours.")]


def resume(
    run: RunId,
    cluster: Cluster = None,
    lang: ReportLang = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Continue an unfinished run, and retry its failed games."""
    check_outputs(output)
    opened = _open(run)
    carry_out(opened, as_json, output, lang, cluster_at(cluster, opened.kind))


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


def report(
    run: RunId,
    format: Annotated[Format | None, option("Print this format. txt has every table.")] = None,
    lang: ReportLang = None,
    output: Outputs = None,
    as_json: AsJson = False,
) -> None:
    """Show a run's results so far."""
    check_outputs(output)
    if as_json and format not in (None, Format.JSON):
        raise WolfdeskError("bench.two_formats", format=format)
    publish(_open(run), Format.JSON if as_json else format, output or (), lang)


def rescore(run: RunId, lang: ReportLang = None, output: Outputs = None, as_json: AsJson = False) -> None:
    """Score a tournament again from its saved games, as a new run. No model is loaded."""
    from wolfdesk.bench.tournament.rescoring import rescored

    check_outputs(output)
    if (old := _open(run)).kind != "tournament":
        raise WolfdeskError("bench.rescore_kind", run=old.id)
    new = rescored(old)
    typer.echo(say("run", run=new.id, title=new.manifest.title), err=True)
    publish(new, Format.JSON if as_json else None, (new.report_file, *(output or ())), lang)


def runs(as_json: AsJson = False) -> None:
    """List the runs."""
    from rich.cells import set_cell_size

    from wolfdesk.bench.runs import Run, all_runs

    found = all_runs()
    if as_json:
        keys = ("kind", "title", "created")
        rows = [
            {"run": run.id, "status": run.status, "folder": str(run.folder)}
            | (
                run.manifest.model_dump(mode="json", include={*keys})
                if isinstance(run, Run)
                else dict.fromkeys(keys) | {"problem": str(run.problem)}
            )
            for run in found
        ]
        print(json.dumps(rows, ensure_ascii=False))
    elif not found:
        typer.echo(say("no_runs"), err=True)
    for run in () if as_json else found:
        if isinstance(run, Run):
            begun = run.manifest.created.astimezone()
            about, title = f"{begun:%Y-%m-%d %H:%M}  {run.kind}", run.manifest.title
        else:
            about, title = "", worded(run.problem, system_language())
        print(f"{run.id:4}  {one_line(about):28}  {set_cell_size(say(run.status), 10)}  {one_line(title)}")


def keep(
    run: RunId, game: Annotated[str, typer.Argument(help="A game's number in the run's HTML report.")]
) -> None:
    """Copy one of a run's games to your library, to replay or export it."""
    from wolfdesk.library.store import Library

    opened = _open(run)
    with Library(opened.library) as theirs, Library() as own:
        try:
            found = theirs.find(game)
        except WolfdeskError as error:
            raise WolfdeskError("bench.no_such_game", run=opened.id, game=game[:40]) from error
        print(say("kept", game=own.add(theirs.load(found))[0]))


def _open(typed: str) -> "Run":
    from wolfdesk.bench.runs import Run

    return Run.open(typed)
