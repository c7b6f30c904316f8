"""Events, notes and the header as JSON, for the library and for JSON Lines alike.

The names in the tables below, and the names of those classes' fields, are in users' files: never change
one. A new kind takes a line in its table. A new field needs a default, so that older data still opens.
A release that adds either raises `database.VERSION` and `jsonl.VERSION`, so older ones ask for an update.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError

from wolfdesk.errors import ForeignMessage, InvalidValueError, WolfdeskError
from wolfdesk.files import explain
from wolfdesk.game import events as ev
from wolfdesk.game import notes as nt
from wolfdesk.game.events import Event
from wolfdesk.game.holder import Bot, Holder, Model, Person
from wolfdesk.game.notes import Note
from wolfdesk.game.requests import Answer, Words
from wolfdesk.game.roles import Instead, Seat
from wolfdesk.game.statements import Statement
from wolfdesk.game.view import Header
from wolfdesk.language import protocol
from wolfdesk.library.safe_text import UNSHOWABLE
from wolfdesk.library.villages import village_keys

T = TypeVar("T")
Json: TypeAlias = dict[str, Any]

EVENTS: Mapping[str, type[Event]] = {
    "game_began": ev.GameBegan,
    "role_dealt": ev.RoleDealt,
    "pack_met": ev.PackMet,
    "pack_seen": ev.PackSeen,
    "allies_met": ev.AlliesMet,
    "phase_began": ev.PhaseBegan,
    "bid_made": ev.BidMade,
    "passed": ev.Passed,
    "speech": ev.Speech,
    "vote": ev.Vote,
    "tied": ev.Tied,
    "executed": ev.Executed,
    "nobody_executed": ev.NobodyExecuted,
    "role_revealed": ev.RoleRevealed,
    "medium_reading": ev.MediumReading,
    "divination": ev.Divination,
    "guarding": ev.Guarding,
    "whisper": ev.Whisper,
    "attack_vote": ev.AttackVote,
    "attack": ev.Attack,
    "victim_seen": ev.VictimSeen,
    "curing": ev.Curing,
    "poisoning": ev.Poisoning,
    "potion_kept": ev.PotionKept,
    "killed": ev.Killed,
    "nobody_died": ev.NobodyDied,
    "dropped_out": ev.DroppedOut,
    "centre_laid": ev.CentreLaid,
    "combination_announced": ev.CombinationAnnounced,
    "card_seen": ev.CardSeen,
    "centre_seen": ev.CentreSeen,
    "swapped": ev.Swapped,
    "card_kept": ev.CardKept,
    "peace_vote": ev.PeaceVote,
    "shot": ev.Shot,
    "took_aim": ev.TookAim,
    "held_fire": ev.HeldFire,
    "taken_along": ev.TakenAlong,
    "sheriff_vote": ev.SheriffVote,
    "sheriff_elected": ev.SheriffElected,
    "heir_named": ev.HeirNamed,
    "game_ended": ev.GameEnded,
}
NOTES: Mapping[str, type[Note]] = {
    "seated": nt.Seated,
    "sided": nt.Sided,
    "thought": nt.Thought,
    "reads": nt.Reads,
    "checked": nt.Checked,
    "draft": nt.Draft,
    "mended": nt.Mended,
    "folded": nt.Folded,
    "unapplied": nt.Unapplied,
    "cost": nt.Cost,
    "suspicion": nt.Suspicion,
    "prompted": nt.Prompted,
    "numbered": nt.Numbered,
    "unnamed": nt.Unnamed,
    "logged": nt.Logged,
}
HOLDERS: Mapping[str, type[Holder]] = {"bot": Bot, "model": Model, "person": Person}
_ANSWERS: Mapping[str, type[Words]] = {"words": Words}
TYPE_NAMES: Mapping[type, str] = {
    kind: name for table in (EVENTS, NOTES, HOLDERS, _ANSWERS) for name, kind in table.items()
}
SEAT_FIELDS = frozenset({"seat", "seats", "speaker", "voter", "target", "pack", "hunter", "executed"})
"""The fields of events and notes that hold seats. They are listed by name, since `Seat` is just `int`."""


class MalformedError(InvalidValueError):
    """Invalid data in a file, a packet or the library. The caller adds where it came from."""


class Codec:
    """Converts events and notes. Seat N is written as `labels[N - 1]`: a name in a file, else a number."""

    def __init__(self, labels: Sequence[str] | Sequence[Seat]) -> None:
        self._labels = labels
        self._seats = {label: seat for seat, label in enumerate(labels, 1)}
        if len(self._seats) < len(labels):
            raise WolfdeskError("library.same_names")

    def write(self, item: Event | Note | Words) -> Json:
        """The item as JSON. A note's anchor is omitted, since the caller records which event it is on."""
        data = _tagged(item)
        data.pop("anchor", None)
        if isinstance(item, nt.Sided) and item.holder is None:
            del data["holder"]
        for key in data:
            value = getattr(item, key, None)
            if key in SEAT_FIELDS:
                data[key] = self._label(value)
            elif key == "statements":
                data[key] = [protocol.write(statement) for statement in value or ()]
            elif key == "holder":
                data[key] = _tagged(value)
        return data

    def write_answer(self, answer: Answer) -> object:
        """An answer as JSON. Only for the library: a seat's name could be mistaken for an `Instead`."""
        return self.write(answer) if isinstance(answer, Words) else answer

    def event(self, data: object) -> Event:
        return self._read(EVENTS, data)

    def note(self, data: object, anchor: int) -> Note:
        return self._read(NOTES, as_object(data) | {"anchor": anchor})

    def answer(self, data: object) -> Answer:
        if isinstance(data, dict):
            return self._read(_ANSWERS, data)
        return checked(Instead, data) if isinstance(data, str) else self._seat(data)

    def _read(self, kinds: Mapping[str, type[T]], data: object) -> T:
        kind, values = _untagged(kinds, data)
        for key, value in values.items():
            if key in SEAT_FIELDS and value is not None:
                values[key] = list(map(self._seat, value)) if isinstance(value, list) else self._seat(value)
            elif key == "statements":
                values[key] = [_statement(text) for text in as_list(value, key)]
            elif key == "holder":
                values[key] = checked(*_untagged(HOLDERS, value))
        return checked(kind, values)

    def _label(self, seats: Any) -> object:
        if isinstance(seats, tuple):
            return [self._label(seat) for seat in seats]
        return None if seats is None else self._labels[seats - 1]

    def _seat(self, label: object) -> Seat:
        if not isinstance(label, str | int) or label not in self._seats:
            raise MalformedError("library.no_such_player", name=quoted(label))
        return self._seats[label]


def write_header(header: Header) -> Json:
    """The header without its pictures, which the library and JSON Lines each hold in their own way."""
    data = _fields(header)
    for character in data["characters"]:
        del character["picture"]
        if not character["style"]:
            del character["style"]
    data["village"] = {key: data["village"][key] for key in village_keys(header.village)}
    return {"seats": data.pop("characters"), **data}


def read_header(data: object) -> Header:
    return with_pictures(checked(Header, {"seed": None} | as_object(data)), {})


def with_pictures(header: Header, pictures: Mapping[Seat, bytes]) -> Header:
    """The header with these pictures and no others."""
    seats = enumerate(header.characters, 1)
    characters = tuple(replace(each, picture=pictures.get(seat, b"")) for seat, each in seats)
    return replace(header, characters=characters)


def dumps(data: object) -> str:
    """JSON on one line. Anything that could end a line, or is not valid UTF-8, is escaped."""
    return UNSHOWABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(data, ensure_ascii=False))


def loads(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = ForeignMessage(error.msg, text=error.msg)
        raise MalformedError("library.not_json", column=error.colno, cause=cause) from error
    except RecursionError as error:
        raise MalformedError("library.json_too_deep") from error
    except MalformedError:
        raise
    except ValueError as error:
        raise MalformedError("library.number_too_long") from error


def as_object(data: object) -> Json:
    """A copy of `data`, which must be a JSON object."""
    if not isinstance(data, dict):
        raise MalformedError("library.not_object")
    return dict(data)


def as_list(data: object, key: str) -> list[Any]:
    if not isinstance(data, list):
        raise MalformedError("library.not_list", key=key)
    return data


def quoted(value: object) -> str:
    """A value from a file, short enough for a message."""
    if isinstance(value, dict | list):
        return "{…}" if isinstance(value, dict) else "[…]"
    text = dumps(value)
    return text if len(text) <= 40 else f"{text[:39]}…"


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    data: Json = {}
    for key, value in pairs:
        if key in data:
            raise MalformedError("library.key_twice", key=quoted(key))
        data[key] = value
    return data


def _statement(text: object) -> Statement:
    if not isinstance(text, str):
        raise MalformedError("library.statement_not_text")
    try:
        return protocol.parse(text)
    except WolfdeskError as error:
        raise MalformedError("files.at", place="statements", problem=error.message) from error


def _tagged(item: Any) -> Json:
    return {"type": TYPE_NAMES[type(item)], **_fields(item)}


def _untagged(kinds: Mapping[str, type[T]], data: object) -> tuple[type[T], Json]:
    values = as_object(data)
    name = values.pop("type", None)
    if not isinstance(name, str) or name not in kinds:
        raise MalformedError("library.unknown_type", name=quoted(name), kinds=", ".join(kinds))
    return kinds[name], values


def _fields(item: Any) -> Json:
    """The item's fields, validated so that they can be read back and no float is written as an int."""
    kind: type = type(item)
    adapter = _adapter(kind)
    data: Json = adapter.dump_python(adapter.validate_python(item))
    return data


def checked(kind: type[T], values: object) -> T:
    """`values` validated as a `kind`, or a `MalformedError`."""
    try:
        value: T = _adapter(cast(type, kind)).validate_python(values)
    except ValidationError as error:
        raise MalformedError("library.invalid", problem=explain(error)) from error
    return value


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    """A validator for `kind | None`. Pydantic accepts a config for a dataclass only inside another type."""
    config = ConfigDict(extra="forbid", allow_inf_nan=False, revalidate_instances="always")
    if kind is Header:
        # A file calls the characters `seats`, and so must an error about them.
        config["alias_generator"] = lambda name: "seats" if name == "characters" else name
        config["populate_by_name"] = True
    return TypeAdapter(kind | None, config=config)
