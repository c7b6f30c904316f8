"""`wolfdesk import`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from wolfdesk.language.errors import translated
from wolfdesk.language.phrases import system_language
from wolfdesk.library.importing import AlreadyThere, Failed, Imported, Outcome, import_paths
from wolfdesk.library.plain import one_line
from wolfdesk.library.store import Library


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Files from `export --format jsonl`, AIWolf .log and .json files, or folders of them.",
            readable=False,
        ),
    ],
) -> None:
    """Add exported games and AIWolf contest logs to the library."""
    counts = Counter[type[Outcome]]()
    with Library() as library:
        try:
            for step in import_paths(library, files):
                counts[type(step.outcome)] += 1
                _count("")
                _report(step.outcome)
                _count(f"{step.done} of {step.total} files")
        finally:
            _count("")
    if counts.total() > len(files):
        typer.echo(
            f"{counts[Imported]} imported, {counts[AlreadyThere]} already in the library, "
            f"{counts[Failed]} failed.",
            err=True,
        )
    if counts[Failed]:
        raise typer.Exit(2)


def _report(outcome: Outcome) -> None:
    if isinstance(outcome, Failed):
        typer.echo(translated(outcome.reason, system_language()), err=True)
    else:
        what = "imported" if isinstance(outcome, Imported) else "already in the library"
        # As bytes, so that the result is UTF-8 whatever the locale.
        typer.echo(f"{one_line(str(outcome.path))}: {what} as game {outcome.game}".encode())


def _count(text: str) -> None:
    """Replaces the terminal's last line."""
    if sys.stderr.isatty():
        typer.echo(f"\r\x1b[K{text}", err=True, nl=False)
