"""`wolfdesk games`, `export` and `delete`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.cells import cell_len

from wolfdesk.cli.options import AsJson, Game, number, option
from wolfdesk.cli.wording import say, tell
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.roles import Winner
from wolfdesk.game.view import Header, View
from wolfdesk.language.characters import spellings
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library.codec import dumps
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.listing import Status
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.search import Hit, hits, words_in
from wolfdesk.library.store import KEPT, GameId, Library, Query, Summary

T = TypeVar("T")
_WIDEST_CELL = 60
_OUTCOMES: dict[str, Status | Winner] = {"finished": "finished", "unfinished": "unfinished"}
_OUTCOMES |= {winner.value: winner for winner in Winner}
_FORMAT_HELP = (
    "md, html, jsonl, csv, zenn (folded Markdown), article or aiwolf. Default: the file's extension, or md."
)
_VIEW_HELP = "Whose view: all, public, or a seat's number or name. Default: all, or yours while you play."


def games(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words that must all be in one speech, whisper or thought.")
    ] = None,
    village: Annotated[str | None, option("Only games of this village.", metavar="NAME")] = None,
    model: Annotated[str | None, option("Only games with this model or bot.", metavar="M")] = None,
    lang: Annotated[str | None, option("Only games in this language.", metavar="ja|en")] = None,
    status: Annotated[
        str | None,
        option(f"Only these: {', '.join(_OUTCOMES)}.", "--status", "--winner", metavar="OUTCOME"),
    ] = None,
    mine: Annotated[bool | None, option("Only games you sat in, or the rest.", "--mine/--not-mine")] = None,
    imported: Annotated[bool | None, option("Only imports, or the rest.", "--imported/--local")] = None,
    deleted: Annotated[bool, option("List the deleted games instead.", "--deleted")] = False,
    limit: Annotated[int | None, number("Only the newest N games.")] = None,
    as_json: AsJson = False,
) -> None:
    """List or search the games in the library, oldest first."""
    if limit is not None and limit < 1:
        raise WolfdeskError("cli.bad_limit")
    language = _one_of("--lang", lang, {each: each for each in LANGUAGES})
    outcome = _one_of("--status", status, _OUTCOMES)
    query = Query(" ".join(words or ()), village, model, language, outcome, mine, imported, deleted)
    with Library() as library:
        summaries = library.summaries(library.matching(query)[:limit][::-1])
        found = {each.game: _hits(library, each, query.text) for each in summaries if words_in(query.text)}
    if as_json:
        _print(dumps([_as_json(summary, found.get(summary.game)) for summary in summaries]))
    elif summaries:
        _print(_listing(summaries, found))
    else:
        tell("games.empty" if query == Query() else "games.no_match")


def delete(
    games: Annotated[list[str], typer.Argument(help="Games' numbers, or `last` for the newest.")],
    undo: Annotated[bool, option("Restore deleted games.", "--undo")] = False,
    forever: Annotated[bool, option("Erase the games now. This cannot be undone.", "--forever")] = False,
) -> None:
    """Delete games. They can be restored for 30 days."""
    if undo and forever:
        raise WolfdeskError("cli.undo_and_forever")
    if undo and "last" in map(fold, games):
        raise WolfdeskError("cli.undo_last")
    with Library() as library:
        found = list(dict.fromkeys(library.find(game, deleted=undo or forever) for game in games))
        (library.restore if undo else library.delete)(found)
        if forever:
            library.erase(found)
    numbers = " ".join(map(str, found))
    named = say("delete.one" if len(found) == 1 else "delete.many", numbers=numbers)
    done = "restored" if undo else "erased" if forever else "deleted"
    tell(f"delete.{done}", games=named, numbers=numbers, days=KEPT.days)


def export(
    game: Game,
    format: Annotated[str | None, option(_FORMAT_HELP, metavar="FORMAT")] = None,
    view: Annotated[str | None, option(_VIEW_HELP, metavar="VIEW")] = None,
    days: Annotated[str | None, option("Only these days, as in 2, 1-3 or 2-.", metavar="DAYS")] = None,
    output: Annotated[
        Path | None, option("Write this file instead of standard output.", "--output", "-o", metavar="FILE")
    ] = None,
    thoughts: Annotated[bool, option("Include the players' thoughts.", "--thoughts/--no-thoughts")] = True,
    transcript: Annotated[bool, option("End an article with the whole game.", "--transcript")] = False,
) -> None:
    """Write a game, finished or not, as an article, Markdown, HTML, JSON Lines, CSV or an AIWolf log."""
    # Imported here, so that the other commands do not wait for jinja2.
    from wolfdesk.library import exports
    from wolfdesk.library.exports.days import Days

    with Library() as library:
        found = library.find(game)
        record = library.load(found)
    part = Days() if days is None else Days.parse(days)
    viewer = None if view is None else _viewer(record.header, view, found)
    if format is None:
        format = (output.suffix[1:] if output else "") or "md"
    if output == Path("-"):
        output = None
    if fold(format) == exports.ARTICLE:
        if viewer not in (None, record.viewer) or days is not None:
            raise WolfdeskError("review.article_is_whole")
        _save_article(record, output, thoughts=thoughts, transcript=transcript)
    elif transcript:
        raise WolfdeskError("review.transcript_needs_article")
    elif output:
        exports.save(record, format, output, viewer, part, thoughts=thoughts)
    else:
        _write(exports.export(record, format, viewer, part, thoughts=thoughts))
    if output:
        tell("export.saved", game=found, path=output)


def _save_article(record: View, path: Path | None, *, thoughts: bool, transcript: bool) -> None:
    from wolfdesk.review.article import article_of
    from wolfdesk.review.review import review_of
    from wolfdesk.ui.file_dialogs import png_of
    from wolfdesk.ui.offscreen import start_offscreen
    from wolfdesk.ui.table.article_pictures import draw

    if path is None:
        raise WolfdeskError("review.article_needs_file")
    article = article_of(review_of(record), thoughts=thoughts, transcript=transcript)
    start_offscreen()
    article.save(path, lambda scene: png_of(draw(scene)))


def _one_of(flag: str, typed: str | None, choices: Mapping[str, T]) -> T | None:
    if typed is not None and fold(typed) not in choices:
        raise WolfdeskError("cli.bad_choice", flag=flag, choices=", ".join(choices))
    return None if typed is None else choices[fold(typed)]


def _hits(library: Library, summary: Summary, text: str) -> list[Hit]:
    # A damaged game is still listed. Its error is shown when it is opened.
    with suppress(WolfdeskError):
        return list(hits(disclosed(library.load(summary.game)), text, summary.searched_as))
    return []


def _viewer(header: Header, typed: str, game: GameId) -> Viewer:
    seats = header.seats
    viewers: dict[str, Viewer] = {name: seat for seat in seats for name in spellings(header.name(seat))}
    viewers |= {fold(header.name(seat)): seat for seat in seats}
    viewers |= {digits: seat for seat in seats for digits in (str(seat), f"{seat:02}")}
    viewers |= {ALL: ALL, PUBLIC: PUBLIC}
    if fold(typed) not in viewers:
        names = one_line(", ".join(header.names))
        raise WolfdeskError("cli.no_such_view", game=game, typed=typed, seats=len(seats), names=names)
    return viewers[fold(typed)]


def _as_json(summary: Summary, found: list[Hit] | None) -> dict[str, object]:
    lines = [
        {"at": hit.at, "day": hit.day, "speaker": hit.speaker, "type": hit.kind, "text": hit.snippet}
        for hit in found or ()
    ]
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
        "imported": summary.imported,
        "parent": summary.parent and str(summary.parent),
    } | ({} if found is None else {"hits": lines})


def _listing(summaries: list[Summary], found: Mapping[GameId, list[Hit]]) -> str:
    """The games as a table. It is padded by hand, since rich takes many seconds over ten thousand rows."""
    rows = [say("games.columns").split(",")]
    for summary in summaries:
        added = f"{summary.created.astimezone():%Y-%m-%d %H:%M}"
        view = summary.confined_to or summary.viewer
        cells = (summary.game, added, summary.village, summary.language, view, summary.days)
        rest = (summary.winner or summary.status, ", ".join(summary.models))
        rows.append([_clipped(one_line(str(cell))) for cell in cells + rest])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    for place, summary in enumerate(summaries, 1):
        for hit in found.get(summary.game, ()):
            line = say(f"games.{hit.kind}", day=hit.day, at=hit.at, speaker=hit.speaker, text=hit.snippet)
            lines[place] += f"\n    {line}"
    return "\n".join(lines)


def _clipped(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else f"{cell[: _WIDEST_CELL - 1]}…"


def _print(text: str) -> None:
    _write(f"{text}\n".encode())


def _write(data: bytes) -> None:
    """Writes to standard output. It takes bytes, so that the result is UTF-8 whatever the locale."""
    try:
        typer.echo(data, nl=False)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WolfdeskError("cli.cannot_write_result", error=error) from error
