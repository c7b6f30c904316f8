"""The `wolfdesk doctor` command."""

import asyncio
import json
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.text import Text

from wolfdesk.cli.options import AsJson
from wolfdesk.errors import WolfdeskError
from wolfdesk.language.phrases import system_language

if TYPE_CHECKING:
    from wolfdesk.doctor.findings import DoctorReport


def doctor(
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            help="Test this model instead, with a short game in each of its languages.",
            metavar="M",
        ),
    ] = None,
    time_wired: Annotated[
        bool,
        typer.Option(
            "--time-wired",
            help="With --model, also time it with wired memory. Save your work: wiring has restarted Macs.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Test this computer and this copy of Wolfdesk. Exits 1 if a check fails.

    The report holds no key, user name or home path, so it can be pasted into a bug report.
    """
    if time_wired and model is None:
        raise WolfdeskError("doctor.wired_needs_model")
    report = asyncio.run(_run_checks(model, time_wired))
    print(json.dumps(report.as_json(), ensure_ascii=False) if as_json else report.text())
    raise typer.Exit(0 if report.passed else 1)


async def _run_checks(model: str | None, time_wired: bool) -> "DoctorReport":
    from wolfdesk.doctor import runner
    from wolfdesk.ui.doctor.checks import checks_for

    checks = checks_for(model, time_wired)
    if model is not None:
        await _download(model)
    console = Console(stderr=True)
    with console.status("") as status:

        def show(progress: runner.CheckProgress) -> None:
            line = Text(f"{len(progress.report.results) + 1}/{len(checks)} {progress.doing}")
            if console.is_terminal:
                status.update(line)
            else:
                console.print(line)

        return await runner.run(checks, system_language(), show)


async def _download(model: str) -> None:
    from wolfdesk.cli.downloads import fetch_if_missing
    from wolfdesk.inference.models.catalogue import Catalogue
    from wolfdesk.inference.pool import ModelPool

    with closing(ModelPool()) as pool:
        await fetch_if_missing(pool, Catalogue.load().find(model))
