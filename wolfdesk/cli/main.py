"""The `wolfdesk` command."""

import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from wolfdesk.cli import aiwolf, bench, branch, doctor, importing, library, models, play, review, translate
from wolfdesk.errors import Message, WolfdeskError, worded
from wolfdesk.language.phrases import system_language
from wolfdesk.library.safe_text import plain
from wolfdesk.ui.display import has_display

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(play.play)
app.command()(play.resume)
app.command()(branch.branch)
app.command()(library.games)
app.command()(review.review)
app.command()(library.export)
app.command("import")(importing.import_)
app.command()(library.delete)
app.add_typer(models.app, name="models")
app.add_typer(bench.app, name="bench")
app.command()(translate.translate)
app.command()(aiwolf.aiwolf)
app.command()(doctor.doctor)


@app.callback(invoke_without_command=True)
def wolfdesk(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Local language models play Werewolf.

    With no command, opens the window or, with no display, plays a game in the terminal.
    """
    if show_version:
        print(version("wolfdesk"))
        raise typer.Exit
    if context.invoked_subcommand:
        return
    if not has_display():
        play.play()
        return
    from wolfdesk.ui.app import run

    raise typer.Exit(run())


def _print_error(message: object) -> None:
    print(plain(worded(message, system_language())), file=sys.stderr)


def main() -> None:
    sys.stdin = sys.stdin or io.StringIO()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(prog_name="wolfdesk")
        finally:
            sys.stdout.flush()
    except WolfdeskError as error:
        _print_error(error)
        sys.exit(2)
    except OSError as error:
        # File errors are raised as `WolfdeskError`, so this is from standard input or output.
        _print_error(Message("cli.stopped", error=error))
        os._exit(2)  # An ordinary exit would try to flush the output again.
