"""The library: every game, saved a step at a time."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self, TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC, Event, GameEnded, Speech, Viewer, Vote
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Note, Seated
from wolfdesk.game.requests import Answer
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import Language, View
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.library.codec import Codec, MalformedError, dumps, loads, quoted, read_header, write_header
from wolfdesk.library.database import DAMAGED, Database
from wolfdesk.library.disclosure import disclosed
from wolfdesk.paths import home

GameId: TypeAlias = int
"""It means something only in its own library, where it is never used twice."""

_CODEC = Codec(range(1, MOST_SEATS + 1))


@dataclass(frozen=True)
class Summary:
    game: GameId
    created: datetime
    """When it entered this library."""
    village: str
    language: Language
    seats: int
    models: tuple[str, ...]
    """Each model or bot that has held a seat, in alphabetical order, which tells nothing of the seats."""
    viewer: Viewer
    days: int
    winner: Winner | None
    confined_to: Seat | None = None
    """A person who is still playing. `models` and `days` are then as that seat knows them."""

    @property
    def status(self) -> Literal["finished", "unfinished"]:
        return "finished" if self.winner else "unfinished"


class Library:
    """Use it from one thread. Several libraries, in any threads or processes, may share a file."""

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

    def create(self, record: View) -> GameId:
        with self._transaction(write=True) as db:
            game = _insert(db, record)
        self._lengths[game] = len(record.events)
        return game

    def add(self, record: View) -> tuple[GameId, bool]:
        """Like `create`, unless a game here already holds this record. Says whether it was new."""
        with self._transaction(write=True) as db:
            alike = db.execute("SELECT id FROM games WHERE fingerprint = ?", (_fingerprint(record.events),))
            for (game,) in alike.fetchall():
                # A damaged game must not keep its own backup out.
                with suppress(ValueError):
                    if _contains(_load(db, game), record):
                        return game, False
            return _insert(db, record), True

    def load(self, game: GameId) -> View:
        with self._transaction() as db:
            try:
                record = _load(db, game)
            except ValueError as error:
                raise WolfdeskError(
                    f"Game {game} in {self.path} is damaged, or was saved by a newer Wolfdesk. "
                    "Update Wolfdesk, or import the game again from an export."
                ) from error
        self._lengths[game] = len(record.events)
        return record

    def append(self, game: GameId, start: int, events: Sequence[Event], notes: Sequence[Note]) -> None:
        """Saves one step, which begins at event `start`, and lets go of the answers held for it."""
        with self._transaction(write=True) as db:
            _expect(db, game, start)
            _extend(db, game, events, notes)
            db.execute("DELETE FROM held WHERE game = ?", (game,))
        self._lengths[game] = start + len(events)

    def hold(self, game: GameId, seat: Seat, answer: Answer, notes: Sequence[Note]) -> None:
        """Saves an answer that cannot be shown until the others to the same ballot or night are in."""
        row = (game, seat, dumps(_CODEC.write_answer(answer)), dumps([_CODEC.write(note) for note in notes]))
        with self._transaction(write=True) as db:
            _expect(db, game, self._lengths.get(game))
            db.execute("INSERT OR REPLACE INTO held VALUES (?, ?, ?, ?)", row)

    def held(self, game: GameId) -> dict[Seat, tuple[Answer, tuple[Note, ...]]]:
        with self._transaction() as db:
            _expect(db, game, self._lengths.get(game))
            rows = db.execute("SELECT seat, answer, notes FROM held WHERE game = ?", (game,))
            return {
                seat: (_CODEC.answer(loads(answer)), tuple(_CODEC.note(note, 0) for note in loads(notes)))
                for seat, answer, notes in rows.fetchall()
            }

    def find(self, typed: str) -> GameId:
        """Takes an id, or `last` for the game that entered the library most recently."""
        word = fold(typed)
        with self._transaction() as db:
            if word == "last":
                last: GameId | None = db.execute("SELECT max(id) FROM games").fetchone()[0]
                if last is None:
                    raise WolfdeskError("The library has no games yet. Start one with `wolfdesk play`.")
                return last
            # Eighteen digits always fit SQLite's integers.
            if not (word.isdecimal() and len(word) <= 18):
                raise _missing(quoted(typed))
            _expect(db, int(word), None)
            return int(word)

    def games(self) -> list[Summary]:
        """Oldest first."""
        with self._transaction() as db:
            rows = db.execute(
                "SELECT id, created, village, language, seats, models, viewer, day, winner"
                " FROM games ORDER BY id"
            )
            summaries = [
                Summary(
                    game,
                    datetime.fromisoformat(created),
                    village,
                    language,
                    seats,
                    tuple(loads(models)),
                    _viewer(viewer),
                    day,
                    winner and Winner(winner),
                )
                for game, created, village, language, seats, models, viewer, day, winner in rows.fetchall()
            ]
            return [_discreet(db, summary) for summary in summaries]

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        # In a write, any other ValueError is about the caller's values, not the file's.
        damage = MalformedError if write else ValueError
        try:
            with self._database.transaction(write=write) as db:
                yield db
        except damage as error:
            raise self._database.trouble(DAMAGED) from error


def _insert(db: sqlite3.Connection, record: View) -> GameId:
    header = record.header
    created = datetime.now(UTC).isoformat(timespec="seconds")
    summary = (header.village.name, header.language, len(header.seats))
    game = db.execute(
        "INSERT INTO games (created, header, viewer, village, language, seats) VALUES (?, ?, ?, ?, ?, ?)",
        (created, dumps(write_header(header)), str(record.viewer), *summary),
    ).lastrowid
    assert game is not None
    _extend(db, game, record.events, record.notes)
    return game


def _extend(db: sqlite3.Connection, game: GameId, events: Sequence[Event], notes: Sequence[Note]) -> None:
    start, day, winner, models, fingerprint = db.execute(
        "SELECT length, day, winner, models, fingerprint FROM games WHERE id = ?", (game,)
    ).fetchone()
    db.executemany(
        "INSERT INTO events VALUES (?, ?, ?)",
        [(game, number, dumps(_CODEC.write(event))) for number, event in enumerate(events, start)],
    )
    db.executemany(
        "INSERT INTO notes (game, anchor, note) VALUES (?, ?, ?)",
        [(game, note.anchor, dumps(_CODEC.write(note))) for note in notes],
    )
    db.execute(
        "UPDATE games SET length = ?, day = ?, winner = ?, models = ?, fingerprint = ? WHERE id = ?",
        (
            start + len(events),
            events[-1].day if events else day,
            next((event.winner.value for event in events if isinstance(event, GameEnded)), winner),
            dumps(sorted(_holder_names(notes).union(loads(models)))),
            _fingerprint(events, fingerprint),
            game,
        ),
    )


def _load(db: sqlite3.Connection, game: GameId) -> View:
    _expect(db, game, None)
    row = db.execute("SELECT header, viewer, length FROM games WHERE id = ?", (game,)).fetchone()
    events = db.execute("SELECT event FROM events WHERE game = ? ORDER BY number", (game,)).fetchall()
    notes = db.execute("SELECT note, anchor FROM notes WHERE game = ? ORDER BY id", (game,)).fetchall()
    if len(events) != row[2]:
        raise MalformedError("events are missing.")
    header = read_header(loads(row[0]))
    codec = Codec(header.seats)
    return View(
        header,
        tuple(codec.event(loads(event)) for (event,) in events),
        tuple(codec.note(loads(note), anchor) for note, anchor in notes),
        _viewer(row[1]),
    )


def _discreet(db: sqlite3.Connection, summary: Summary) -> Summary:
    """Only a game that a person may still be playing is read."""
    if summary.winner or Person().name not in summary.models:
        return summary
    try:
        record = _load(db, summary.game)
        view = disclosed(record)
    except (ValueError, WolfdeskError):
        return summary
    models = tuple(sorted(_holder_names(view.notes)))
    return replace(summary, models=models, days=view.board.day, confined_to=record.confined_to)


def _holder_names(notes: Iterable[Note]) -> set[str]:
    return {note.holder.name for note in notes if isinstance(note, Seated)}


def _expect(db: sqlite3.Connection, game: GameId, length: int | None) -> None:
    """The game must be there and, if a length is given, must not have moved on from it."""
    row = db.execute("SELECT length FROM games WHERE id = ?", (game,)).fetchone()
    if row is None:
        raise _missing(game)
    if length not in (None, row[0]):
        raise WolfdeskError(
            f"Game {game} is being played in another window or terminal, so it stops here. "
            "Go on with it there, or resume it once that one has stopped."
        )


def _missing(game: object) -> WolfdeskError:
    return WolfdeskError(f"There is no game {game}. Give a number from `wolfdesk games`, or `last`.")


def _viewer(stored: str) -> Viewer:
    return ALL if stored == ALL else PUBLIC if stored == PUBLIC else int(stored)


def _fingerprint(events: Iterable[Event], so_far: int = 0) -> int:
    """Narrows the search for a game. It is the same in every view, and whatever fields events gain."""
    for event in events:
        if isinstance(event, Speech):
            so_far = zlib.crc32(event.text.encode(errors="replace"), so_far)
        elif isinstance(event, Vote):
            so_far = zlib.crc32(bytes([event.voter, event.target]), so_far)
    return so_far


def _contains(whole: View, part: View) -> bool:
    def in_file_order(view: View) -> View:
        return replace(view, notes=tuple(sorted(view.notes, key=lambda note: note.anchor)))

    if in_file_order(whole) == in_file_order(part):
        return True
    try:
        return in_file_order(disclosed(whole, part.viewer)) == in_file_order(part)
    except WolfdeskError:
        return False
