"""`wolfdesk games`, `export` and `import`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.cells import cell_len

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.view import Header
from wolfdesk.language.cast import spellings
from wolfdesk.library import jsonl
from wolfdesk.library.codec import dumps
from wolfdesk.library.plain import one_line
from wolfdesk.library.store import GameId, Library, Summary

_WIDEST_CELL = 60


def games(
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list, for programs.")] = False,
) -> None:
    """List the games in the library, oldest first."""
    with Library() as library:
        summaries = library.games()
    if as_json:
        _print(dumps([_as_json(summary) for summary in summaries]))
    elif summaries:
        _print(_listing(summaries))
    else:
        typer.echo("The library has no games yet. Start one with `wolfdesk play`.", err=True)


def export(
    game: Annotated[str, typer.Argument(help="A game's number, or `last`.")],
    format: Annotated[
        str | None,
        typer.Option(help="md, html, jsonl or csv.", show_default="the output file's extension, or md"),
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(
            help="all, public, or a seat's number or name.", show_default="all, or yours while you play"
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file instead of standard output.")
    ] = None,
) -> None:
    """Write a game as Markdown, an HTML page, JSON Lines or CSV."""
    # Late, so that the other commands do not wait for jinja2.
    from wolfdesk.library import exports

    with Library() as library:
        found = library.find(game)
        record = library.load(found)
    viewer = None if view is None else _viewer(record.header, view, found)
    if format is None:
        format = (output.suffix[1:] if output else "") or "md"
    if output is None or output == Path("-"):
        _write(exports.export(record, format, viewer))
    elif os.path.exists(output) and output.samefile(library.path):  # noqa: PTH110 (never raises)
        raise WolfdeskError(f"{output} is the library itself. Choose another file.")
    else:
        exports.save(record, format, output, viewer)
        typer.echo(f"Saved game {found} as {one_line(str(output))}.", err=True)


def import_(
    files: Annotated[list[Path], typer.Argument(help="Files from `export --format jsonl`.", readable=False)],
) -> None:
    """Add exported games to the library."""
    failed = False
    with Library() as library:
        for path in files:
            try:
                record = jsonl.read(path)
            except WolfdeskError as error:
                typer.echo(one_line(str(error)), err=True)
                failed = True
                continue
            game, new = library.add(record)
            _print(f"{one_line(str(path))}: {'imported' if new else 'already in the library'} as game {game}")
    if failed:
        raise typer.Exit(2)


def _viewer(header: Header, typed: str, game: GameId) -> Viewer:
    seats = header.seats
    viewers: dict[str, Viewer] = {
        name: seat for seat, character in enumerate(header.characters, 1) for name in spellings(character)
    }
    viewers |= {fold(header.name(seat)): seat for seat in seats}
    viewers |= {number: seat for seat in seats for number in (str(seat), f"{seat:02}")}
    viewers |= {ALL: ALL, PUBLIC: PUBLIC}
    if fold(typed) not in viewers:
        raise WolfdeskError(
            f"Game {game} has no view called {typed!r}. Use all, public, a seat from 1 to {len(seats)}, "
            f"or one of {one_line(', '.join(header.names))}."
        )
    return viewers[fold(typed)]


def _as_json(summary: Summary) -> dict[str, object]:
    return {
        "game": str(summary.game),
        "status": summary.status,
        "winner": summary.winner,
        "days": summary.days,
        "village": summary.village,
        "seats": summary.seats,
        "language": summary.language,
        "models": summary.models,
        "view": summary.confined_to or summary.viewer,
        "created": summary.created.isoformat(),
    }


def _listing(summaries: list[Summary]) -> str:
    """Padded here, since a rich table takes many seconds over ten thousand rows."""
    rows = [["Game", "Added", "Village", "Lang", "View", "Days", "Winner", "Models"]]
    for summary in summaries:
        added = f"{summary.created.astimezone():%Y-%m-%d %H:%M}"
        view = summary.confined_to or summary.viewer
        cells = (summary.game, added, summary.village, summary.language, view, summary.days)
        rest = (summary.winner or summary.status, ", ".join(summary.models))
        rows.append([_clipped(one_line(str(cell))) for cell in cells + rest])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def _clipped(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else f"{cell[: _WIDEST_CELL - 1]}…"


def _print(text: str) -> None:
    _write(f"{text}\n".encode())


def _write(data: bytes) -> None:
    """As bytes, so that the result is UTF-8 whatever the locale."""
    try:
        typer.echo(data, nl=False)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WolfdeskError(f"Cannot write the result: {error.strerror}. Send it somewhere else.") from error
