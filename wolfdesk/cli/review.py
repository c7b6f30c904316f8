"""`wolfdesk review`."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from wolfdesk.cli.downloads import fetch_if_missing
from wolfdesk.cli.options import AsJson, Game, option
from wolfdesk.library.codec import dumps
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library

if TYPE_CHECKING:
    from wolfdesk.review.influence import Influence
    from wolfdesk.review.review import Review

_BAR = 30  # The width of a full bar of the curve, in characters.
_SIGNS = {"good": "+", "bad": "!", "quote": ">"}


def review(
    game: Game,
    listener: Annotated[
        str | None, option("Have this model find the speeches that moved their listeners most.", metavar="M")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Review a game: its turning points, its lies, and each vote against what the voter could know."""
    from wolfdesk.review.review import as_json as data_of
    from wolfdesk.review.review import review_of

    with Library() as library:
        found = review_of(record := library.load(library.find(game)))
        found = replace(found, role_records=library.role_records() if record.person else ())
    if listener is not None:
        found = replace(found, influence=asyncio.run(_measured(found, listener)))
    typer.echo(dumps(data_of(found)) if as_json else "\n".join(_lines(found)))


async def _measured(found: "Review", model: str) -> "Influence":
    from wolfdesk.inference.models.catalogue import Catalogue
    from wolfdesk.inference.pool import ModelPool
    from wolfdesk.review.influence import influence

    entry, console = Catalogue.load().find(model), Console(stderr=True)
    with closing(ModelPool()) as pool:
        await fetch_if_missing(pool, entry)
        (loaded,) = await pool.load([entry], 1)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("")
            return await influence(
                found.game,
                entry.name,
                loaded.backend,
                lambda done, of: bar.update(task, completed=done, total=of),
            )


def _lines(found: "Review") -> Iterator[str]:
    from wolfdesk.review.sections import sections
    from wolfdesk.review.wording import ReviewWording, percent

    say = ReviewWording(found.game)
    yield f"== {say('curve.title')} =="
    yield say.curve_note
    for day, point in {point.day: point for point in found.curve}.items():
        filled = round(_BAR * point.nearness)
        yield f"  {'█' * filled}{'░' * (_BAR - filled)} {percent(point.nearness):>4}  {say.day(day)}".rstrip()
    for section in sections(found):
        yield f"\n== {section.title} =="
        yield from filter(None, [one_line(section.note)])
        for entry in section.entries:
            can_branch = entry.fork is not None and found.game.record.header.seed is not None
            yield one_line(entry.title) + (f"  (--at {(entry.fork or 0) + 1})" if can_branch else "")
            yield from (f"  {_SIGNS.get(line.tone, ' ')} {one_line(line.text)}" for line in entry.lines)
