"""`wolfdesk import`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from wolfdesk.cli.wording import say, tell
from wolfdesk.language.phrases import system_language
from wolfdesk.library.importing import AlreadyThere, Imported, ImportFailed, Outcome, import_paths
from wolfdesk.library.safe_text import one_line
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
    """Add exported games and AIWolf contest logs to the library. Exits with status 2 if a file fails."""
    counts = Counter[type[Outcome]]()
    with Library() as library:
        try:
            for step in import_paths(library, files):
                counts[type(step.outcome)] += 1
                _show_progress("")
                _report(step.outcome)
                _show_progress(say("import.progress", done=step.done, total=step.total))
        finally:
            _show_progress("")
    if counts.total() > len(files):
        tell(
            "import.total", imported=counts[Imported], known=counts[AlreadyThere], failed=counts[ImportFailed]
        )
    if counts[ImportFailed]:
        raise typer.Exit(2)


def _report(outcome: Outcome) -> None:
    if isinstance(outcome, ImportFailed):
        typer.echo(outcome.reason.worded(system_language()), err=True)
    else:
        what = "import.imported" if isinstance(outcome, Imported) else "import.known"
        # As bytes, so that the result is UTF-8 whatever the locale.
        typer.echo(say(what, path=one_line(str(outcome.path)), game=outcome.game).encode())


def _show_progress(text: str) -> None:
    """Replaces the terminal's last line with `text`."""
    if sys.stderr.isatty():
        typer.echo(f"\r\x1b[K{text}", err=True, nl=False)
