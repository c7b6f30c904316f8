"""One game as rows of the library's tables, inside the caller's transaction."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC, Event, GameEnded, Speech, Viewer, Vote
from wolfdesk.game.notes import Note, Seated
from wolfdesk.game.view import View
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.library.codec import (
    Codec,
    MalformedError,
    dumps,
    loads,
    read_header,
    with_pictures,
    write_header,
)
from wolfdesk.library.search import lines_in
from wolfdesk.pictures import digest

GameId: TypeAlias = int
"""A game's number in its own library, which never uses a number twice."""

CODEC = Codec(range(1, MOST_SEATS + 1))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def insert(
    db: sqlite3.Connection, record: View, *, imported: bool = False, parent: GameId | None = None
) -> GameId:
    """Adds a game. A branch inherits its parent's watched view and approvals."""
    header = record.header
    inherited = db.execute("SELECT watched, approved FROM games WHERE id = ?", (parent,)).fetchone()
    watched, approved = inherited or (None, "[]" if imported else None)
    summary = (header.village.name, header.language, len(header.seats), imported, parent, watched, approved)
    game = db.execute(
        "INSERT INTO games"
        " (created, header, viewer, village, language, seats, imported, parent, watched, approved)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (now(), dumps(write_header(header)), str(record.viewer), *summary),
    ).lastrowid
    assert game is not None
    for seat, character in enumerate(header.characters, 1):
        if picture := character.picture:
            db.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?)", (digest(picture), picture))
            db.execute("INSERT INTO faces VALUES (?, ?, ?)", (game, seat, digest(picture)))
    extend(db, game, record.events, record.notes)
    return game


def extend(db: sqlite3.Connection, game: GameId, events: Sequence[Event], notes: Sequence[Note]) -> None:
    start, day, winner, models, fingerprint = db.execute(
        "SELECT length, day, winner, models, fingerprint FROM games WHERE id = ?", (game,)
    ).fetchone()
    db.executemany(
        "INSERT INTO events VALUES (?, ?, ?)",
        [(game, number, dumps(CODEC.write(event))) for number, event in enumerate(events, start)],
    )
    db.executemany(
        "INSERT INTO notes (game, anchor, note) VALUES (?, ?, ?)",
        [(game, note.anchor, dumps(CODEC.write(note))) for note in notes],
    )
    db.executemany(
        "INSERT OR IGNORE INTO lines VALUES (?, ?)", [(game, line) for line in lines_in((*events, *notes))]
    )
    db.execute(
        "UPDATE games SET length = ?, day = ?, winner = ?, models = ?, fingerprint = ? WHERE id = ?",
        (
            start + len(events),
            events[-1].day if events else day,
            next((event.winner.value for event in events if isinstance(event, GameEnded)), winner),
            dumps(sorted(holder_names(notes).union(loads(models)))),
            fingerprint_of(events, fingerprint),
            game,
        ),
    )


def load(db: sqlite3.Connection, game: GameId) -> View:
    expect(db, game, None)
    row = db.execute("SELECT header, viewer, length FROM games WHERE id = ?", (game,)).fetchone()
    events = db.execute("SELECT event FROM events WHERE game = ? ORDER BY number", (game,)).fetchall()
    notes = db.execute("SELECT note, anchor FROM notes WHERE game = ? ORDER BY id", (game,)).fetchall()
    if len(events) != row[2]:
        raise MalformedError("library.events_missing")
    pictures = db.execute("SELECT seat, png FROM faces JOIN pictures USING (digest) WHERE game = ?", (game,))
    header = with_pictures(read_header(loads(row[0])), dict(pictures.fetchall()))
    codec = Codec(header.seats)
    return View(
        header,
        tuple(codec.event(loads(event)) for (event,) in events),
        tuple(codec.note(loads(note), anchor) for note, anchor in notes),
        viewer_in(row[1]),
    )


def column(
    db: sqlite3.Connection,
    game: GameId,
    name: Literal["watched", "approved", "unsent", "unsent_whisper", "marks"],
) -> str | None:
    expect(db, game, None)
    value: str | None = db.execute(f"SELECT {name} FROM games WHERE id = ?", (game,)).fetchone()[0]
    return value


def holder_names(notes: Iterable[Note]) -> set[str]:
    return {note.holder.name for note in notes if isinstance(note, Seated)}


def expect(db: sqlite3.Connection, game: GameId, length: int | None) -> None:
    """Raises unless the game exists and, if `length` is given, still has that many events."""
    row = db.execute("SELECT length FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise WolfdeskError("library.no_such_game", game=game)
    if length not in (None, row[0]):
        raise WolfdeskError("library.played_elsewhere", game=game)


def viewer_in(stored: str) -> Viewer:
    return ALL if stored == ALL else PUBLIC if stored == PUBLIC else int(stored)


def fingerprint_of(events: Iterable[Event], so_far: int = 0) -> int:
    """A checksum of the speeches and votes, to find duplicates. It is the same in every view and release."""
    for event in events:
        if isinstance(event, Speech):
            so_far = zlib.crc32(event.text.encode(errors="replace"), so_far)
        elif isinstance(event, Vote):
            so_far = zlib.crc32(bytes([event.voter, event.target]), so_far)
    return so_far
