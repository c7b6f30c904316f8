"""The library's SQLite file: its tables, its transactions, and a message for each way it can fail."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wolfdesk.errors import WolfdeskError

VERSION = 1
APPLICATION_ID = int.from_bytes(b"WOLF")
PATIENCE = 5.0
"""Seconds to wait for another process to finish writing."""

_SCHEMA = (
    # The columns from `village` on repeat what the header and events say, so that a listing reads neither.
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        created TEXT NOT NULL,
        header TEXT NOT NULL,
        viewer TEXT NOT NULL,
        village TEXT NOT NULL,
        language TEXT NOT NULL,
        seats INTEGER NOT NULL,
        models TEXT NOT NULL DEFAULT '[]',
        length INTEGER NOT NULL DEFAULT 0,
        day INTEGER NOT NULL DEFAULT 0,
        winner TEXT,
        fingerprint INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE events (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        event TEXT NOT NULL,
        PRIMARY KEY (game, number)
    )""",
    """CREATE TABLE notes (
        id INTEGER PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        anchor INTEGER NOT NULL,
        note TEXT NOT NULL
    )""",
    "CREATE INDEX notes_of_game ON notes (game)",
    """CREATE TABLE held (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        answer TEXT NOT NULL,
        notes TEXT NOT NULL,
        PRIMARY KEY (game, seat)
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)

_ELSEWHERE = "set WOLFDESK_HOME to another folder"
_FOREIGN = f"is not a Wolfdesk library, and was left as it is. Move it away, or {_ELSEWHERE}."
DAMAGED = "is damaged, and was left as it is. Restore it from a backup, or move it away to start a new one."
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What is saved is safe. Free some space and retry.",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and retry.",
    sqlite3.SQLITE_READONLY: f"is read-only. Make it and its folder writable, or {_ELSEWHERE}.",
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened. Check its permissions and its folder's, or {_ELSEWHERE}.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its disk is connected and has free space.",
    sqlite3.SQLITE_NOTADB: _FOREIGN,
}


class Database:
    """Opens on first use, and belongs to the thread that opened it.

    It keeps SQLite's rollback journal. With a write-ahead log, games could not even be read from a full
    or read-only disk, and a copy of the one file could miss the latest of them.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All of it happens, and is on the disk when it ends, or none of it does."""
        try:
            connection = self._connection = self._connection or self._open()
            with connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            # The low byte of an extended code is the primary one.
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self.trouble(_TROUBLES.get(code, DAMAGED)) from error

    def trouble(self, what: str) -> WolfdeskError:
        return WolfdeskError(f"The library {self.path} {what}")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self.trouble(f"cannot be made: {error.strerror}. Mend that, or {_ELSEWHERE}.") from error
        connection = sqlite3.connect(self.path, timeout=PATIENCE, isolation_level=None)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            # Bad bytes then raise a ValueError, like any other damage to a single game.
            connection.text_factory = bytes.decode
            if self._is_blank(connection):
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    # Another process may have got there while this one waited for the lock.
                    for statement in _SCHEMA if self._is_blank(connection) else ():
                        connection.execute(statement)
        except BaseException:
            connection.close()
            raise
        return connection

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        """Refuses a file that is neither blank nor a library that this release can read."""
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (owner or version or tables):
            return True
        if owner != APPLICATION_ID:
            raise self.trouble(_FOREIGN)
        if version > VERSION:
            raise self.trouble(f"is from a newer Wolfdesk (version {version}). Update Wolfdesk to open it.")
        return False
