"""The library: every game, saved a step at a time."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, Self

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import PUBLIC, Event, Speech, Viewer, Whisper
from wolfdesk.game.notes import Note
from wolfdesk.game.requests import Answer
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.library import listing, rows
from wolfdesk.library.codec import MalformedError, dumps, loads, quoted, with_pictures
from wolfdesk.library.database import Database
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.listing import Facets, Query, Summary
from wolfdesk.library.marks import Mark, read_marks, write_marks
from wolfdesk.library.role_records import RoleRecord, role_records
from wolfdesk.library.rows import GameId
from wolfdesk.library.search import words_in
from wolfdesk.paths import home

__all__ = ["KEPT", "Facets", "GameId", "Library", "Query", "Summary"]

KEPT = timedelta(days=30)
"""The least time for which a deleted game can be restored."""
_BATCH_SIZE = 250
"""Games per transaction in a long task. Kept small, since a running game cannot save during one."""
_EVERY_GAME = Query()


class Library:
    """The saved games. Use an instance from one thread. Any threads or processes may share the file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home() / "library.sqlite3"
        self._database = Database(self.path)
        self._lengths: dict[GameId, int] = {}
        """How many events each game had when this library last read or wrote it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def create(self, record: View, parent: GameId | None = None) -> GameId:
        with self._transaction(write=True) as db:
            game = rows.insert(db, record, parent=parent)
        self._lengths[game] = len(record.events)
        return game

    def add(self, record: View) -> tuple[GameId, bool]:
        """Imports a record unless it is a duplicate. Returns the game, and True if it is new or restored."""
        with self._transaction(write=True) as db:
            alike = db.execute(
                "SELECT id FROM games WHERE fingerprint = ? ORDER BY deleted, id",
                (rows.fingerprint_of(record.events),),
            )
            for (game,) in alike.fetchall():
                # Skip a damaged game, so that its backup can be imported.
                with suppress(ValueError):
                    if _contains(rows.load(db, game), record):
                        return game, bool(_restore(db, [game]))
            return rows.insert(db, record, imported=True), True

    def load(self, game: GameId) -> View:
        with self._transaction() as db:
            try:
                record = rows.load(db, game)
            except ValueError as error:
                raise WolfdeskError("library.damaged_game", game=game, path=self.path) from error
        self._lengths[game] = len(record.events)
        return record

    def append(self, game: GameId, start: int, events: Sequence[Event], notes: Sequence[Note]) -> None:
        """Saves one step, which begins at event `start`, in one transaction.

        Its held answers are dropped, as is unsent text that it speaks. Raises if another process has moved
        the game on.
        """
        with self._transaction(write=True) as db:
            rows.expect(db, game, start)
            rows.extend(db, game, events, notes)
            db.execute("DELETE FROM held WHERE game = ?", (game,))
            for said in (event for event in events if isinstance(event, Speech | Whisper)):
                column = _unsent(isinstance(said, Whisper))
                if rows.column(db, game, column) == said.text:
                    db.execute(f"UPDATE games SET {column} = NULL WHERE id = ?", (game,))
            # If the game was deleted during play, renew the deletion time so that it is not erased yet.
            db.execute(
                "UPDATE games SET deleted = ? WHERE id = ? AND deleted IS NOT NULL", (rows.now(), game)
            )
        self._lengths[game] = start + len(events)

    def hold(self, game: GameId, seat: Seat, answer: Answer, notes: Sequence[Note]) -> None:
        """Saves an answer that cannot be shown until the others to the same ballot or night are in."""
        stored = dumps(rows.CODEC.write_answer(answer)), dumps([rows.CODEC.write(note) for note in notes])
        with self._transaction(write=True) as db:
            rows.expect(db, game, self._lengths.get(game))
            db.execute("INSERT OR REPLACE INTO held VALUES (?, ?, ?, ?)", (game, seat, *stored))

    def held(self, game: GameId) -> dict[Seat, tuple[Answer, tuple[Note, ...]]]:
        with self._transaction() as db:
            rows.expect(db, game, self._lengths.get(game))
            held = db.execute("SELECT seat, answer, notes FROM held WHERE game = ?", (game,))
            codec = rows.CODEC
            return {
                seat: (codec.answer(loads(answer)), tuple(codec.note(note, 0) for note in loads(notes)))
                for seat, answer, notes in held.fetchall()
            }

    def watched(self, game: GameId) -> Viewer:
        """The view in which the game was last watched. The public one if that is not known."""
        with self._transaction() as db:
            return rows.viewer_in(rows.column(db, game, "watched") or PUBLIC)

    def set_watched(self, game: GameId, viewer: Viewer) -> None:
        with self._transaction(write=True) as db:
            db.execute("UPDATE games SET watched = ? WHERE id = ?", (str(viewer), game))

    def unsent(self, game: GameId, whisper: bool = False) -> str:
        """The speech, or the whisper, that the person has begun to type."""
        with self._transaction() as db:
            return rows.column(db, game, _unsent(whisper)) or ""

    def set_unsent(self, game: GameId, text: str, whisper: bool = False) -> None:
        with self._transaction(write=True) as db:
            db.execute(f"UPDATE games SET {_unsent(whisper)} = ? WHERE id = ?", (text, game))

    def marks(self, game: GameId) -> dict[Seat, Mark]:
        """The user's marks on the game's faces. A branch starts with none."""
        with self._transaction() as db:
            return read_marks(rows.column(db, game, "marks"))

    def set_mark(self, game: GameId, seat: Seat, mark: Mark | None) -> None:
        with self._transaction(write=True) as db:
            marks = {**read_marks(rows.column(db, game, "marks")), seat: mark}
            stored = write_marks({each: kept for each, kept in marks.items() if kept})
            db.execute("UPDATE games SET marks = ? WHERE id = ?", (stored, game))

    def approved(self, game: GameId) -> set[str] | None:
        """The names that the user has approved. None for a game begun here, which needs no approval."""
        with self._transaction() as db:
            approved = rows.column(db, game, "approved")
            return None if approved is None else set(loads(approved))

    def approve(self, game: GameId, names: Iterable[str]) -> None:
        """Records that an imported game, and later branches of it, may use these models and folders."""
        with self._transaction(write=True) as db:
            if (approved := rows.column(db, game, "approved")) is not None:
                merged = dumps(sorted({*loads(approved), *names}))
                db.execute("UPDATE games SET approved = ? WHERE id = ?", (merged, game))

    def find(self, typed: str, *, deleted: bool = False) -> GameId:
        """The game with this number, or for `last` the newest. A deleted one is refused unless `deleted`."""
        word = fold(typed)
        with self._transaction() as db:
            if word == "last":
                (last,) = db.execute("SELECT max(id) FROM games WHERE deleted IS NULL").fetchone()
                if last is None:
                    raise WolfdeskError("library.no_games")
                return int(last)
            # Eighteen digits always fit SQLite's integers.
            if not (word.isdecimal() and len(word) <= 18):
                raise WolfdeskError("library.no_such_game", game=quoted(typed))
            rows.expect(db, int(word), None)
            (deleted_at,) = db.execute("SELECT deleted FROM games WHERE id = ?", (int(word),)).fetchone()
            if deleted_at and not deleted:
                raise WolfdeskError("library.deleted_game", game=word)
            return int(word)

    def games(self, query: Query = _EVERY_GAME) -> list[Summary]:
        """The summaries of the matching games, oldest first."""
        return self.summaries(self.matching(query)[::-1])

    def matching(self, query: Query = _EVERY_GAME) -> list[GameId]:
        """The matching games' numbers, newest first. Pass a page of them to `summaries`."""
        with self._transaction() as db:
            games = listing.filtered(db, query)
        if not words_in(query.text):
            return games
        found = []
        for batch in _batches(games):
            with self._transaction() as db:
                found += listing.with_words(db, batch, query.text)
        return found

    def summaries(self, games: Sequence[GameId]) -> list[Summary]:
        """The games' summaries, in the order given. Erased games are left out."""
        with self._transaction() as db:
            return listing.summaries(db, games)

    def role_records(self) -> tuple[RoleRecord, ...]:
        with self._transaction() as db:
            return role_records(db)

    def facets(self) -> Facets:
        with self._transaction() as db:
            return listing.facets(db)

    def delete(self, games: Sequence[GameId]) -> None:
        """Marks games as deleted, and erases those deleted over `KEPT` ago. A game in play goes on."""
        with self._transaction(write=True) as db:
            marks = [(rows.now(), game) for game in games]
            db.executemany("UPDATE games SET deleted = ? WHERE id = ?", marks)
            expiry = (datetime.now(UTC) - KEPT).isoformat()
            expired = db.execute("SELECT id FROM games WHERE deleted < ?", (expiry,)).fetchall()
        self.erase([game for (game,) in expired])

    def restore(self, games: Sequence[GameId]) -> None:
        with self._transaction(write=True) as db:
            _restore(db, games)

    def erase(self, games: Sequence[GameId]) -> None:
        """Erases games for good, with any picture that no other game has. Skips those not marked deleted."""
        for batch in _batches(games):
            with self._transaction(write=True) as db:
                db.executemany("DELETE FROM games WHERE id = ? AND deleted IS NOT NULL", zip(batch))
                db.execute("DELETE FROM pictures WHERE digest NOT IN (SELECT digest FROM faces)")

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        # In a write, any other ValueError is about the caller's values, not the file's.
        damage = MalformedError if write else ValueError
        try:
            with self._database.transaction(write=write) as db:
                yield db
        except damage as error:
            raise WolfdeskError("library.damaged", path=self.path) from error


def _batches(games: Sequence[GameId]) -> Iterator[Sequence[GameId]]:
    return (games[start : start + _BATCH_SIZE] for start in range(0, len(games), _BATCH_SIZE))


def _restore(db: sqlite3.Connection, games: Sequence[GameId]) -> int:
    return db.executemany(
        "UPDATE games SET deleted = NULL WHERE id = ? AND deleted IS NOT NULL", zip(games)
    ).rowcount


def _contains(whole: View, part: View) -> bool:
    """Whether `part` is the same record as `whole`, or one view of it."""

    def as_recorded(view: View) -> View:
        # Ignore statements parsed from a contest's speech, since the parser changes between releases.
        reread = (Speech, Whisper) if whole.header.seed is None else ()
        events = (replace(e, statements=()) if isinstance(e, reread) else e for e in view.events)
        notes = sorted(view.without_paths().notes, key=lambda note: note.anchor)
        # Ignore pictures too, since an import encodes them again, and the encoder changes.
        return replace(view, header=with_pictures(view.header, {}), events=tuple(events), notes=tuple(notes))

    if as_recorded(whole) == as_recorded(part):
        return True
    try:
        return as_recorded(disclosed(whole, part.viewer)) == as_recorded(part)
    except WolfdeskError:
        return False


def _unsent(whisper: bool) -> Literal["unsent", "unsent_whisper"]:
    return "unsent_whisper" if whisper else "unsent"
