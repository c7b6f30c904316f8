"""The marks that a user puts on faces. They are kept beside a game, and are no part of its record."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.game.roles import Seat
from wolfdesk.library.codec import dumps, loads


class Mark(StrEnum):
    TRUSTED = "trusted"
    UNSURE = "unsure"
    SUSPECT = "suspect"


Marks: TypeAlias = Mapping[Seat, Mark]


def write_marks(marks: Marks) -> str:
    return dumps({str(seat): mark.value for seat, mark in sorted(marks.items())})


def read_marks(stored: str | None) -> dict[Seat, Mark]:
    """Damaged marks read as none, so that they never keep a game from opening."""
    try:
        return {int(seat): Mark(mark) for seat, mark in loads(stored or "{}").items()}
    except (ValueError, TypeError, AttributeError):
        return {}
