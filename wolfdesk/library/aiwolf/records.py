"""One type for each kind of line in a contest's `.log`, read and written. Packets become these too."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from wolfdesk.errors import Message
from wolfdesk.files import fold
from wolfdesk.game.roles import Role, Seat, Species, Winner
from wolfdesk.library.aiwolf.vocabulary import LIVING, ROLES, SIDES, SPECIES, meaning, word
from wolfdesk.library.codec import MalformedError, quoted


@dataclass(frozen=True)
class StatusLine:
    day: int
    seat: Seat
    role: Role
    alive: bool | None
    """None where the server leaves it blank, for a player whose connection it has lost."""
    connection: str
    """The team's name, usually with a number after it."""
    name: str | None
    """None before 2025, when everybody went by `Agent[NN]`."""


@dataclass(frozen=True)
class TalkLine:
    day: int
    whisper: bool
    number: int
    turn: int
    seat: Seat
    text: str
    time: int | None = None


@dataclass(frozen=True)
class VoteLine:
    day: int
    seat: Seat
    target: Seat
    attack: bool = False


@dataclass(frozen=True)
class ExecuteLine:
    day: int
    target: Seat


@dataclass(frozen=True)
class DivineLine:
    day: int
    seat: Seat
    target: Seat
    species: Species


@dataclass(frozen=True)
class GuardLine:
    day: int
    seat: Seat
    target: Seat


@dataclass(frozen=True)
class AttackLine:
    day: int
    target: Seat | None
    """None for no attack or, where only one seat's packets are known, for a night on which nobody died."""
    killed: bool
    """Meaningless without a target, where the Go server writes true and the Java one false."""


@dataclass(frozen=True)
class ResultLine:
    day: int
    """The day after the last that was played."""
    humans: int
    werewolves: int
    winner: Winner | None


@dataclass(frozen=True)
class MediumRecord:
    """A medium's result. Packets include it, but logs do not."""

    day: int
    seat: Seat
    target: Seat
    species: Species


@dataclass(frozen=True)
class DropRecord:
    """A lost connection. A log shows it only as a blank in the player's next status line."""

    day: int
    seat: Seat


Line: TypeAlias = (
    StatusLine | TalkLine | VoteLine | ExecuteLine | DivineLine | GuardLine | AttackLine | ResultLine
)
Record: TypeAlias = Line | MediumRecord | DropRecord

_COLUMNS = {
    "status": Message("library.status_columns"),
    "talk": Message("library.talk_columns"),
    "whisper": Message("library.talk_columns"),
    "vote": Message("library.vote_columns"),
    "execute": Message("library.execute_columns"),
    "divine": Message("library.divine_columns"),
    "guard": Message("library.guard_columns"),
    "attackVote": Message("library.attack_vote_columns"),
    "attack": Message("library.attack_columns"),
    "result": Message("library.result_columns"),
}
_KINDS = {kind: kind for kind in _COLUMNS}
_TRUTH = {"true": True, "false": False}
_NUMBER = re.compile(r"[0-9]{1,9}")


def read(line: str, roles: Mapping[Seat, Role]) -> Line:
    """Parses a line. The format has no quoting, so a speech is all that follows the fifth comma."""
    first, *rest = line.split(",", 5)
    if not rest:
        hint = Message("library.wide_commas") if "，" in line else ""
        raise MalformedError("library.not_log_line", line=quoted(line), hint=hint)
    day, kind = _number(first), meaning(_KINDS, rest[0])
    match kind, rest[1:] if kind in ("talk", "whisper") else line.split(",", 8)[2:]:
        case "status", [seat, role, alive, connection, *name] if len(name) < 2:
            state = (meaning(ROLES, role), meaning(LIVING, alive) if alive.strip() else None)
            return StatusLine(
                day, _number(seat), *state, connection.strip(), name[0].strip() if name else None
            )
        case "talk" | "whisper", [number, turn, seat, text]:
            return TalkLine(day, kind == "whisper", _number(number), _number(turn), _seat(seat, roles), text)
        case "vote" | "attackVote", [seat, target]:
            return VoteLine(day, _seat(seat, roles), _seat(target, roles), attack=kind == "attackVote")
        case "execute", [target, role]:
            return ExecuteLine(day, _seat_with_role(target, role, roles))
        case "divine", [seat, target, species]:
            return DivineLine(day, _seat(seat, roles), _seat(target, roles), meaning(SPECIES, species))
        case "guard", [seat, target, role]:
            return GuardLine(day, _seat(seat, roles), _seat_with_role(target, role, roles))
        case "attack", [target, killed]:
            victim = None if fold(target) == "-1" else _seat(target, roles)
            return AttackLine(day, victim, meaning(_TRUTH, killed))
        case "result", [humans, werewolves, side]:
            return ResultLine(day, _number(humans), _number(werewolves), meaning(SIDES, side))
    raise MalformedError("library.wrong_columns", kind=kind, columns=_COLUMNS[kind], line=quoted(line))


def write(line: Line, roles: Mapping[Seat, Role]) -> str:
    return ",".join(str(field) for field in (line.day, *_fields(line, roles)) if field is not None)


def _fields(line: Line, roles: Mapping[Seat, Role]) -> tuple[object, ...]:
    match line:
        case StatusLine(_, seat, role, alive, connection, name):
            state = "" if alive is None else word(LIVING, alive)
            return "status", seat, word(ROLES, role), state, connection, name
        case TalkLine(_, whisper, number, turn, seat, text, time):
            return "whisper" if whisper else "talk", number, turn, seat, text, time
        case VoteLine(_, seat, target, attack):
            return "attackVote" if attack else "vote", seat, target
        case ExecuteLine(_, target):
            return "execute", target, word(ROLES, roles[target])
        case DivineLine(_, seat, target, species):
            return "divine", seat, target, word(SPECIES, species)
        case GuardLine(_, seat, target):
            return "guard", seat, target, word(ROLES, roles[target])
        case AttackLine(_, victim, killed):
            return "attack", victim or -1, word(_TRUTH, killed)
        case ResultLine(_, humans, werewolves, winner):
            return "result", humans, werewolves, word(SIDES, winner)
        case _:
            assert_never(line)


def _number(typed: str) -> int:
    if not _NUMBER.fullmatch(digits := fold(typed)):
        raise MalformedError("library.not_number", typed=quoted(typed))
    return int(digits)


def _seat(typed: str, roles: Mapping[Seat, Role]) -> Seat:
    if (seat := _number(typed)) not in roles:
        raise MalformedError("library.no_status_for_player", seat=seat)
    return seat


def _seat_with_role(typed: str, role: str, roles: Mapping[Seat, Role]) -> Seat:
    seat = _seat(typed, roles)
    if meaning(ROLES, role) is not roles[seat]:
        above = word(ROLES, roles[seat])
        raise MalformedError("library.role_differs", seat=seat, here=quoted(role), above=above)
    return seat
