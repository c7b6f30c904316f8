"""The library's tables, as one migration for each version. A new file runs them all."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from wolfdesk.library.search import searchable

_FIRST_TABLES = (
    # `viewer` is whose view the record holds: "all", "public" or a seat. The later columns repeat the header
    # and events, for quick listing: `seats` is a count, `models` a JSON list of the players' models and bots,
    # `length` the number of events, `day` the latest day, and `fingerprint` is from `rows.fingerprint_of`.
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
    # `anchor` is the `number` of the event that the note is attached to.
    """CREATE TABLE notes (
        id INTEGER PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        anchor INTEGER NOT NULL,
        note TEXT NOT NULL
    )""",
    "CREATE INDEX notes_of_game ON notes (game)",
    # The answers so far to an unfinished ballot or night. They are deleted when its events are saved.
    """CREATE TABLE held (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        answer TEXT NOT NULL,
        notes TEXT NOT NULL,
        PRIMARY KEY (game, seat)
    )""",
)
_LINES = """lines (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    text TEXT NOT NULL,
    PRIMARY KEY (game, text)
) WITHOUT ROWID"""
"""Each speech, whisper and thought, normalised for searching. A game's rows are adjacent on disk."""
_PICTURE_TABLES = (
    "pictures (digest TEXT PRIMARY KEY, png BLOB NOT NULL)",
    """faces (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID""",
)
"""Each of the user's pictures once, and the seats that show it. In `games` they would slow every listing."""
_WAS_IMPORTED = "viewer != 'all'"
"""Version 1 did not record imports, so only a game with a partial view counts as one."""


def _version_1(db: sqlite3.Connection) -> None:
    for statement in _FIRST_TABLES:
        db.execute(statement)


def _version_2(db: sqlite3.Connection) -> None:
    # `parent` is the game that this one branched from. `deleted` is the time of deletion, or null.
    for column in ("imported INTEGER NOT NULL DEFAULT 0", "parent INTEGER", "deleted TEXT"):
        db.execute(f"ALTER TABLE games ADD COLUMN {column}")
    db.execute(f"UPDATE games SET imported = 1 WHERE {_WAS_IMPORTED}")
    db.execute(f"CREATE TABLE {_LINES}")
    db.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", _searchable_lines(db))


def _version_3(db: sqlite3.Connection) -> None:
    # `watched` is the view that the game was last watched in. `approved` is a JSON list of the models and
    # folders that the user allows an imported game to use, or null for a game begun here, which may use any.
    # `unsent` and `unsent_whisper` are what a person has begun to type by day and by night, or null.
    # `marks` is a JSON object of the user's marks on faces, by seat, or null.
    for column in ("watched TEXT", "approved TEXT", "unsent TEXT", "unsent_whisper TEXT", "marks TEXT"):
        db.execute(f"ALTER TABLE games ADD COLUMN {column}")
    db.execute(
        "WITH RECURSIVE outside (id) AS (SELECT id FROM games WHERE imported"
        " UNION SELECT games.id FROM games JOIN outside ON games.parent = outside.id)"
        " UPDATE games SET approved = '[]' WHERE id IN outside"
    )
    for table in _PICTURE_TABLES:
        db.execute(f"CREATE TABLE {table}")
    db.execute("CREATE INDEX faces_of_picture ON faces (digest)")


STEPS = (_version_1, _version_2, _version_3)


def emulate_latest(db: sqlite3.Connection, version: int) -> None:
    """Makes an older file read as the latest without writing to it: temporary tables shadow its own."""
    added = "NULL AS watched, NULL AS approved, NULL AS unsent, NULL AS unsent_whisper, NULL AS marks"
    if version == 1:
        added += f", {_WAS_IMPORTED} AS imported, NULL AS parent, NULL AS deleted"
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute("PRAGMA foreign_keys = OFF")
    with db:
        db.execute("BEGIN")
        db.execute(f"CREATE TEMP VIEW games AS SELECT *, {added} FROM main.games")
        for table in _PICTURE_TABLES:
            db.execute(f"CREATE TEMP TABLE {table}")
        if version == 1:
            db.execute(f"CREATE TEMP TABLE {_LINES}")
            db.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", _searchable_lines(db))


def _searchable_lines(db: sqlite3.Connection) -> Iterator[tuple[int, str]]:
    for column in ("event", "note"):
        rows = db.execute(
            f"SELECT game, CAST({column} AS BLOB) FROM {column}s"
            f" WHERE instr({column}, '\"text\"') AND game IN (SELECT id FROM games)"
        )
        for game, stored in rows:
            # Skip a damaged row, so that it does not block the upgrade.
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                item = json.loads(stored)
                if item["type"] in ("speech", "whisper", "thought"):
                    yield game, searchable(item["text"])
