"""Writing and reading a view of a game as JSON Lines. `docs/reference/formats.md` has the format."""

import base64
from dataclasses import replace
from pathlib import Path

from wolfdesk.errors import InvalidValueError, Message, WolfdeskError
from wolfdesk.files import read_text
from wolfdesk.game.events import ALL, MOST_URGE, PUBLIC, BidMade, Event, GameEnded, sees
from wolfdesk.game.notes import Cost, Logged, Note, Numbered, Prompted, Reads, Seated, Sided, Suspicion
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.language import protocol
from wolfdesk.library.codec import (
    TYPE_NAMES,
    Codec,
    Json,
    MalformedError,
    as_list,
    as_object,
    dumps,
    loads,
    quoted,
    read_header,
    with_pictures,
    write_header,
)
from wolfdesk.library.disclosure import view_name
from wolfdesk.library.limits import LARGEST_FILE, at_line, check_day, check_header, check_holder
from wolfdesk.library.outcome import final_cards, winners
from wolfdesk.pictures import EMBEDDED, decode, portrait_of

FORMAT = "wolfdesk"
VERSION = 3
_DERIVED_SEAT_KEYS = ("role", "card", "won", "model")


def write(view: View) -> str:
    codec = Codec(view.header.names)
    header = write_header(view.header)
    header["seats"] = [entry | _seat_facts(view, seat) for seat, entry in enumerate(header["seats"], 1)]
    for entry, character in zip(header["seats"], view.header.characters, strict=True):
        if character.picture:
            entry["picture"] = base64.b64encode(character.picture).decode()
    lines = [{"format": FORMAT, "version": VERSION, "view": view.viewer, **header}]
    for index, event in enumerate(view.events):
        notes = [codec.write(note) for note in view.notes_on(index)]
        lines.append(codec.write(event) | ({"notes": notes} if notes else {}))
    return "".join(f"{dumps(line)}\n" for line in lines)


def read(path: Path) -> View:
    return parse(read_text(path, LARGEST_FILE), path)


def parse(whole: str, path: Path) -> View:
    # Only a newline ends a line: `splitlines` would also cut a speech at U+2028.
    numbered = enumerate(whole.split("\n"), 1)
    lines = [(number, text) for number, text in numbered if text.strip()]
    if not lines:
        raise WolfdeskError("library.empty_export", path=path)
    first, text = lines.pop(0)
    with at_line(path, first):
        empty, seats = _read_first_line(text)
        if not lines:
            raise MalformedError("library.no_events")

    codec = Codec(empty.header.names)
    events: list[Event] = []
    notes: list[Note] = []
    for anchor, (number, text) in enumerate(lines):
        with at_line(path, number):
            data = as_object(loads(text))
            if "format" in data:
                raise MalformedError("library.second_game")
            notes += [codec.note(note, anchor) for note in as_list(data.pop("notes", []), "notes")]
            event = codec.event(data)
            _check_event(event, events[-1] if events else None, empty)
            events.append(event)

    view = replace(empty, events=tuple(events), notes=tuple(notes))
    visible = set(replace(view, viewer=ALL).seen_by(view.viewer).notes)
    prompts: dict[Seat, int] = {}
    for note in notes:
        with at_line(path, lines[note.anchor][0]):
            if note not in visible:
                raise MalformedError(
                    "library.unseen_note", view=view_name(view.viewer), kind=TYPE_NAMES[type(note)]
                )
            _check_note(note, view, prompts)
    with at_line(path, first):
        _check_seats(seats, view)
    return view


def _seat_facts(view: View, seat: Seat) -> Json:
    """A seat's role, card, win and model, which the header repeats for readers that skip the events."""
    holder, won = view.holders.get(seat), winners(view)
    facts = (
        view.board.roles.get(seat),
        final_cards(view).get(seat),
        None if won is None else seat in won,
        holder and holder.name,
    )
    return {key: fact for key, fact in zip(_DERIVED_SEAT_KEYS, facts, strict=True) if fact is not None}


def _read_first_line(text: str) -> tuple[View, list[Json]]:
    """A view with no events yet, and the header's seats as written."""
    data = as_object(loads(text)) if text.lstrip().startswith("{") else {}
    if data.pop("format", None) != FORMAT:
        raise MalformedError("library.bad_header")
    version = data.pop("version", None)
    if version not in range(1, VERSION + 1):
        newer = isinstance(version, int) and version > VERSION
        key = "library.newer_version" if newer else "library.bad_version"
        raise MalformedError(key, version=quoted(version), latest=VERSION)
    viewer = data.pop("view", ALL)
    seats = [as_object(seat) for seat in as_list(data.pop("seats", None), "seats")]
    characters = [
        {key: seat[key] for key in seat if key not in (*_DERIVED_SEAT_KEYS, "picture")} for seat in seats
    ]
    header = read_header(data | {"seats": characters})
    check_header(header)
    if viewer not in (ALL, PUBLIC) and not (type(viewer) is int and viewer in header.seats):
        raise MalformedError("library.bad_view", view=quoted(viewer))
    if viewer != ALL and header.seed is not None:
        raise MalformedError("library.unseen_seed", view=view_name(viewer))
    pictures = {seat: _picture(entry) for seat, entry in enumerate(seats, 1) if entry.get("picture")}
    return View(with_pictures(header, pictures), (), (), viewer), seats


def _picture(seat: Json) -> bytes:
    """A seat's picture, made again from its pixels, since the file may have come from anyone."""
    try:
        return portrait_of(decode(base64.b64decode(seat["picture"], validate=True), EMBEDDED))
    except InvalidValueError as error:
        raise MalformedError("library.bad_picture", name=quoted(seat["name"]), cause=error) from error
    except (TypeError, ValueError) as error:
        raise MalformedError("library.picture_not_base64", name=quoted(seat["name"])) from error


def _check_event(event: Event, previous: Event | None, empty: View) -> None:
    if isinstance(previous, GameEnded):
        raise MalformedError("library.already_ended")
    check_day(event.day, previous.day if previous else 0)
    if not sees(empty.viewer, event.audience):
        raise MalformedError(
            "library.unseen_event", view=view_name(empty.viewer), kind=TYPE_NAMES[type(event)]
        )
    for statement in getattr(event, "statements", ()):
        if strangers := protocol.seats_named(statement).difference(empty.header.seats):
            raise MalformedError("library.no_such_seat", seat=min(strangers))
    if isinstance(event, BidMade) and not 0 <= event.urge <= MOST_URGE:
        raise MalformedError("library.bad_urge", urge=quoted(event.urge), most=MOST_URGE)


def _check_note(note: Note, view: View, prompts: dict[Seat, int]) -> None:
    """Validates a note. `prompts` holds the length of each seat's last prompt, and is updated."""
    match note:
        case Seated() | Sided() if note.holder:
            check_holder(note.holder)
        case Suspicion():
            if len(note.chances) not in (0, size := len(view.header.seats)):
                raise MalformedError("library.chances_count", count=len(note.chances), seats=size)
            if not all(chance is None or 0 <= chance <= 1 for chance in note.chances):
                raise MalformedError("library.bad_chance")
        case Reads() if len(note.texts) != len(view.header.seats):
            raise MalformedError("library.texts_count", count=len(note.texts), seats=len(view.header.seats))
        case Prompted():
            last = prompts.get(note.seat, 0)
            if not 0 <= note.kept <= last:
                raise MalformedError("library.bad_kept", kept=quoted(note.kept), last=last)
            prompts[note.seat] = note.kept + len(note.text)
        case Cost() if note.writing < 0:
            raise MalformedError("library.negative_seconds")
        case Numbered() if min(note.number, note.turn, note.time or 0) < 0:
            raise MalformedError("library.negative_numbering")
        case Logged() if "\n" in note.text or "\r" in note.text:
            raise MalformedError("library.logged_line_break")


def _check_seats(seats: list[Json], view: View) -> None:
    """Checks that the facts which the header repeats agree with the events and notes."""
    for seat, entry in enumerate(seats, 1):
        known = _seat_facts(view, seat)
        for key in _DERIVED_SEAT_KEYS:
            if entry.get(key) not in (None, known.get(key)):
                name, here = quoted(entry["name"]), quoted(entry[key])
                below = quoted(known[key]) if key in known else Message("library.unknown_value")
                raise MalformedError("library.header_differs", key=key, name=name, here=here, below=below)
