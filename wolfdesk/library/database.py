"""The library's SQLite file: its versions, its transactions, and a message for each way it can fail."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.library import schema

VERSION = len(schema.STEPS)
APPLICATION_ID = int.from_bytes(b"WOLF")
PATIENCE = 5.0
"""Seconds to wait for another process to finish writing."""

_ERROR_KEYS = {
    sqlite3.SQLITE_FULL: "library.disk_full",
    sqlite3.SQLITE_BUSY: "library.locked",
    sqlite3.SQLITE_READONLY: "library.read_only",
    sqlite3.SQLITE_CANTOPEN: "library.cannot_open",
    sqlite3.SQLITE_IOERR: "library.io_error",
    sqlite3.SQLITE_NOTADB: "library.not_a_library",
}
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)


class Database:
    """The SQLite connection. It opens on first use, and belongs to the thread that opened it.

    An older file is upgraded in one transaction or, if it cannot be written, read as it is. A damaged,
    foreign or newer file is reported and left untouched. `tests/library/golden/` has one of each version.

    It keeps SQLite's rollback journal. With a write-ahead log, games could not even be read from a full
    or read-only disk, and a copy of the one file could miss the latest of them.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._outdated = False
        """True if the file is of an older version, and could not be upgraded."""

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction, committed when the block ends. SQLite's errors are raised as `WolfdeskError`."""
        if write and self._outdated:
            self.close()
        try:
            connection = self._connection = self._connection or self._open(write)
            with connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise WolfdeskError(_ERROR_KEYS.get(_code(error), "library.damaged"), path=self.path) from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._outdated = None, False

    def _open(self, write: bool) -> sqlite3.Connection:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WolfdeskError("library.cannot_create", path=self.path, error=error) from error
        connection = sqlite3.connect(self.path, timeout=PATIENCE, isolation_level=None)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            # Otherwise the text of a replaced row could stay in the file after its game is erased.
            connection.execute("PRAGMA secure_delete = ON")
            # Bad bytes then raise a ValueError, like any other damage to a single game.
            connection.text_factory = bytes.decode
            if (version := self._version(connection)) < VERSION:
                try:
                    self._upgrade(connection)
                except sqlite3.OperationalError as error:
                    if write or not version or _code(error) not in _UNWRITABLE:
                        raise
                    schema.emulate_latest(connection, version)
                    self._outdated = True
        except BaseException:
            connection.close()
            raise
        return connection

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Read the version again: another process may have upgraded the file in the meantime.
            for step in schema.STEPS[self._version(connection) :]:
                step(connection)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {VERSION}")

    def _version(self, connection: sqlite3.Connection) -> int:
        """The file's schema version, 0 if it is blank. Raises if this release cannot read it."""
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (owner or version or tables):
            return 0
        if owner != APPLICATION_ID or version < 1:
            raise WolfdeskError("library.not_a_library", path=self.path)
        if version > VERSION:
            raise WolfdeskError("library.newer_library", path=self.path, version=version)
        return int(version)


def _code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
