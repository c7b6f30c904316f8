"""The user's wins and games in each role."""

import sqlite3
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from wolfdesk.game.board import fold
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.roles import Role
from wolfdesk.library import listing
from wolfdesk.library.codec import loads
from wolfdesk.library.rows import CODEC, GameId

_DECIDING = "'role_dealt', 'swapped', 'game_ended'"
"""The events that settle who won. Reading no others keeps a long record quick."""


@dataclass(frozen=True)
class RoleRecord:
    role: Role
    """The role as dealt."""
    won: int
    games: int


def role_records(db: sqlite3.Connection) -> tuple[RoleRecord, ...]:
    """From finished games played here from the deal. A branch is left out, since its roles were known."""
    games, wins = Counter[Role](), Counter[Role]()
    mine = listing.filtered(db, listing.Query(outcome="finished", mine=True))
    for summary in listing.summaries(db, mine):
        # A damaged game's error is shown when it is opened.
        with suppress(ValueError, KeyError):
            if summary.parent is None and (seat := _first_seat(db, summary.game)):
                stored = db.execute(
                    f"SELECT event FROM events WHERE game = ? AND json_valid(event)"
                    f" AND json_extract(event, '$.type') IN ({_DECIDING}) ORDER BY number",
                    (summary.game,),
                )
                board = fold(summary.seats, [CODEC.event(loads(event)) for (event,) in stored])
                wins[board.roles[seat]] += board.has_won(seat)
                games[board.roles[seat]] += 1
    return tuple(RoleRecord(role, wins[role], games[role]) for role in Role if games[role])


def _first_seat(db: sqlite3.Connection, game: GameId) -> int | None:
    stored = db.execute("SELECT note FROM notes WHERE game = ? AND anchor = 0", (game,))
    notes = [CODEC.note(loads(note), 0) for (note,) in stored]
    return next((note.seat for note in notes if isinstance(note, Seated) and note.holder == Person()), None)
