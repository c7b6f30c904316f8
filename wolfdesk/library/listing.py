"""Listing, filtering and searching the library's games.

The tables hold every secret, so a game that a person may still be playing is listed, filtered and searched
only through `disclosed`. Any other unfinished game is searched in the view in which it was last watched.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, Viewer
from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import Language
from wolfdesk.library import rows
from wolfdesk.library.codec import dumps, loads
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.rows import GameId
from wolfdesk.library.search import hits, searchable, words_in

Status: TypeAlias = Literal["finished", "unfinished"]

_WITH_A_PERSON = f"instr(models, '{dumps(Person().name)}') > 0"
_PLAYING = f"(winner IS NULL AND {_WITH_A_PERSON})"
"""SQL: a person may still be playing the game."""
_SEARCHED_AS = f"CASE WHEN winner IS NULL AND NOT {_WITH_A_PERSON} THEN watched END"


@dataclass(frozen=True)
class Summary:
    game: GameId
    created: datetime
    """When the game entered this library."""
    village: str
    language: Language
    seats: int
    models: tuple[str, ...]
    """Every model or bot that has held a seat, in alphabetical order so as not to tell which seat."""
    viewer: Viewer
    days: int
    winner: Winner | None
    confined_to: Seat | None = None
    """The seat of a person who is still playing. `models` and `days` are then as that seat knows them."""
    imported: bool = False
    parent: GameId | None = None
    """The game that this one branched from, which may since have been deleted."""
    deleted: datetime | None = None
    searched_as: Viewer = ALL
    """The view that an unfinished game was watched in. Searching a wider one would spoil the game."""

    @property
    def status(self) -> Status:
        return "finished" if self.winner else "unfinished"


@dataclass(frozen=True)
class Query:
    """Filters, all of which a game must pass. None means no filter."""

    text: str = ""
    """Words that must all appear in a single speech, whisper or thought."""
    village: str | None = None
    """Like `model`, it must match the whole name, ignoring case and character width."""
    model: str | None = None
    language: Language | None = None
    outcome: Status | Winner | None = None
    mine: bool | None = None
    """Whether a person had a seat in the game, and it was not imported."""
    imported: bool | None = None
    deleted: bool = False


@dataclass(frozen=True)
class Facets:
    """The villages and models that the library's games can be filtered by."""

    villages: tuple[str, ...]
    models: tuple[str, ...]


def summaries(db: sqlite3.Connection, games: Sequence[GameId]) -> list[Summary]:
    """The games' summaries, in the order given. Erased games are left out."""
    found = db.execute(
        "SELECT games.id, created, village, language, seats, models, viewer, day, winner, imported,"
        f" games.parent, deleted, {_SEARCHED_AS} FROM json_each(?) AS wanted"
        " CROSS JOIN games ON games.id = wanted.value ORDER BY wanted.key",
        (dumps(list(games)),),
    )
    return [_without_secrets(db, _summary(row)) for row in found.fetchall()]


def filtered(db: sqlite3.Connection, query: Query) -> list[GameId]:
    """The games that pass every filter of the query but its text, newest first."""
    ended = query.outcome in ("finished", "unfinished")
    tests = {
        "(deleted IS NOT NULL) = ?": query.deleted,
        "language = ?": query.language,
        "(winner IS NOT NULL) = ?": query.outcome == "finished" if ended else None,
        "winner = ?": None if ended else query.outcome,
        f"({_WITH_A_PERSON} AND NOT imported) = ?": query.mine,
        "imported = ?": query.imported,
    }
    asked = {test: value for test, value in tests.items() if value is not None}
    found = db.execute(
        f"SELECT id, village, models, {_PLAYING} FROM games WHERE {' AND '.join(asked)} ORDER BY id DESC",
        list(asked.values()),
    ).fetchall()
    if query.village is not None:
        villages = {name for name in {row[1] for row in found} if _among(query.village, [name])}
        found = [row for row in found if row[1] in villages]
    if (model := query.model) is not None:
        casts = {cast for cast in {row[2] for row in found} if _among(model, loads(cast))}
        found = [row for row in found if row[2] in casts]
        found = [row for row in found if not row[3] or _among(model, summaries(db, row[:1])[0].models)]
    return [row[0] for row in found]


def with_words(db: sqlite3.Connection, games: Sequence[GameId], text: str) -> list[GameId]:
    """The given games that have a line with every word of `text`, newest first."""
    words = words_in(text)
    found = db.execute(
        f"SELECT id, {_PLAYING}, ifnull({_SEARCHED_AS}, '{ALL}') FROM games"
        " WHERE id IN (SELECT value FROM json_each(?)) AND EXISTS"
        f" (SELECT 1 FROM lines WHERE game = games.id{' AND instr(text, ?)' * len(words)}) ORDER BY id DESC",
        (dumps(list(games)), *words),
    )
    return [
        game
        for game, playing, viewer in found.fetchall()
        if (not playing and viewer == ALL) or _has_visible_hit(db, game, text, rows.viewer_in(viewer))
    ]


def facets(db: sqlite3.Connection) -> Facets:
    found = db.execute(
        f"SELECT DISTINCT village, models, CASE WHEN {_PLAYING} THEN id END FROM games WHERE deleted IS NULL"
    ).fetchall()
    casts = [loads(models) for _, models, playing in found if not playing]
    casts += [summary.models for summary in summaries(db, [row[2] for row in found if row[2]])]
    models = {name for cast in casts for name in cast} - {Person().name}
    return Facets(tuple(sorted({row[0] for row in found})), tuple(sorted(models)))


def _summary(row: sqlite3.Row) -> Summary:
    game, created, village, language, seats, models, viewer, day, winner, *more = row
    imported, parent, deleted, searched_as = more
    return Summary(
        game,
        datetime.fromisoformat(created),
        village,
        language,
        seats,
        tuple(loads(models)),
        rows.viewer_in(viewer),
        day,
        winner and Winner(winner),
        imported=bool(imported),
        parent=parent,
        deleted=deleted and datetime.fromisoformat(deleted),
        searched_as=rows.viewer_in(searched_as or ALL),
    )


def _without_secrets(db: sqlite3.Connection, summary: Summary) -> Summary:
    """The summary as a person who is still playing the game may see it."""
    if summary.winner or Person().name not in summary.models:
        return summary
    try:
        record = rows.load(db, summary.game)
        view = disclosed(record)
    except (ValueError, WolfdeskError):
        return replace(summary, models=(Person().name,))
    models = tuple(sorted(rows.holder_names(view.notes)))
    return replace(summary, models=models, days=view.board.day, confined_to=record.confined_to)


def _has_visible_hit(db: sqlite3.Connection, game: GameId, text: str, viewer: Viewer) -> bool:
    with suppress(ValueError, WolfdeskError):
        return any(hits(disclosed(rows.load(db, game)), text, viewer))
    return False


def _among(typed: str, names: Sequence[str]) -> bool:
    return searchable(typed) in map(searchable, names)
