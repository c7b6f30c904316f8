"""A view of a game as JSON Lines, out and back in. `docs/formats.md` describes the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import MEGABYTE, fold, read_text
from wolfdesk.game.events import ALL, PUBLIC, Event, GameEnded, Viewer, sees
from wolfdesk.game.notes import Note, Seated
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header, View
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
    write_header,
)
from wolfdesk.library.plain import one_line
from wolfdesk.library.standing import final_cards, winners

FORMAT = "wolfdesk"
VERSION = 1
LARGEST_FILE = 50 * MEGABYTE
MOST_DAYS = 100
LONGEST_NAME = 100
LONGEST_MODEL_NAME = 1000
_LONGEST_MESSAGE = 600
_REPEATED = ("role", "card", "won", "model")


def write(view: View) -> str:
    codec = Codec(view.header.names)
    header = write_header(view.header)
    header["seats"] = [entry | _known(view, seat) for seat, entry in enumerate(header["seats"], 1)]
    lines = [{"format": FORMAT, "version": VERSION, "view": view.viewer, **header}]
    for index, event in enumerate(view.events):
        notes = [codec.write(note) for note in view.notes_on(index)]
        lines.append(codec.write(event) | ({"notes": notes} if notes else {}))
    return "".join(f"{dumps(line)}\n" for line in lines)


def read(path: Path) -> View:
    # Only a newline ends a line: `splitlines` would also cut a speech at U+2028.
    numbered = enumerate(read_text(path, LARGEST_FILE).split("\n"), 1)
    lines = [(number, text) for number, text in numbered if text.strip()]
    if not lines:
        raise WolfdeskError(f"{path} is empty. Export the game again with `--format jsonl`.")
    first, text = lines.pop(0)
    with _blaming(path, first):
        opening, seats = _opening(text)
        if not lines:
            raise MalformedError("no events follow the header.")

    codec = Codec(opening.header.names)
    events: list[Event] = []
    notes: list[Note] = []
    for anchor, (number, text) in enumerate(lines):
        with _blaming(path, number):
            data = as_object(loads(text))
            if "format" in data:
                raise MalformedError("a second game begins here, and a file holds only one.")
            notes += [codec.note(note, anchor) for note in as_list(data.pop("notes", []), "notes")]
            event = codec.event(data)
            _check_event(event, events[-1] if events else None, opening)
            events.append(event)

    view = replace(opening, events=tuple(events), notes=tuple(notes))
    visible = set(replace(view, viewer=ALL).seen_by(view.viewer).notes)
    for note in notes:
        with _blaming(path, lines[note.anchor][0]):
            _check_note(note, visible, view.viewer)
    with _blaming(path, first):
        _check_seats(seats, view)
    return view


@contextmanager
def _blaming(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except MalformedError as error:
        cause = one_line(str(error))
        cause = cause if len(cause) <= _LONGEST_MESSAGE else f"{cause[:_LONGEST_MESSAGE]}…"
        raise WolfdeskError(f"{path}, line {line}: {cause} Nothing was imported from this file.") from error


def _known(view: View, seat: Seat) -> Json:
    """What the header repeats from the events and notes, for readers that want no more than the cast."""
    holder, won = view.holders.get(seat), winners(view)
    facts = (
        view.board.roles.get(seat),
        final_cards(view).get(seat),
        None if won is None else seat in won,
        holder and holder.name,
    )
    return {key: fact for key, fact in zip(_REPEATED, facts, strict=True) if fact is not None}


def _opening(text: str) -> tuple[View, list[Json]]:
    """A view with no events yet, and the header's seats as written."""
    data = as_object(loads(text)) if text.lstrip().startswith("{") else {}
    if data.pop("format", None) != FORMAT:
        raise MalformedError("this is not the header that `wolfdesk export --format jsonl` writes.")
    version = data.pop("version", None)
    if version not in range(1, VERSION + 1):
        fix = "Update Wolfdesk." if isinstance(version, int) and version > VERSION else "Export it again."
        raise MalformedError(f"the version is {quoted(version)}, and this Wolfdesk reads {VERSION}. {fix}")
    viewer = data.pop("view", ALL)
    seats = [as_object(seat) for seat in as_list(data.pop("seats", None), "seats")]
    characters = [{key: seat[key] for key in seat if key not in _REPEATED} for seat in seats]
    header = read_header(data | {"seats": characters})
    _check_header(header)
    if viewer not in (ALL, PUBLIC) and not (type(viewer) is int and viewer in header.seats):
        raise MalformedError(f'the view is {quoted(viewer)}, which is not "all", "public" or a seat number.')
    if viewer != ALL and header.seed is not None:
        raise MalformedError(f"view {viewer} cannot see the seed.")
    return View(header, (), (), viewer), seats


def _check_header(header: Header) -> None:
    if len(header.seats) != header.village.size:
        raise MalformedError(f"there are {len(header.seats)} seats in a village of {header.village.size}.")
    taken = set()
    for name in header.names:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise MalformedError(f"the name {quoted(name)} must have 1 to {LONGEST_NAME} characters.")
        if fold(name) in taken:
            raise MalformedError(f"two players are called {quoted(name)}.")
        taken.add(fold(name))


def _check_event(event: Event, previous: Event | None, opening: View) -> None:
    if isinstance(previous, GameEnded):
        raise MalformedError("the game has already ended.")
    if not 0 <= event.day <= MOST_DAYS:
        raise MalformedError(f"the day is {quoted(event.day)}, and must be from 0 to {MOST_DAYS}.")
    if previous and event.day < previous.day:
        raise MalformedError(f"day {event.day} comes after day {previous.day}.")
    if not sees(opening.viewer, event.audience):
        raise MalformedError(f"view {opening.viewer} cannot see this {TYPE_NAMES[type(event)]} event.")
    for statement in getattr(event, "statements", ()):
        for seat in map(int, re.findall(r"Agent\[(\d+)\]", protocol.write(statement))):
            if seat not in opening.header.seats:
                raise MalformedError(f"statements: there is no seat {seat}.")


def _check_note(note: Note, visible: set[Note], viewer: Viewer) -> None:
    if note not in visible:
        raise MalformedError(f"view {viewer} cannot see this {TYPE_NAMES[type(note)]} note.")
    if isinstance(note, Seated) and len(note.holder.name) > LONGEST_MODEL_NAME:
        raise MalformedError(f"a model's name is longer than {LONGEST_MODEL_NAME} characters.")


def _check_seats(seats: list[Json], view: View) -> None:
    for seat, entry in enumerate(seats, 1):
        known = _known(view, seat)
        for key in _REPEATED:
            if entry.get(key) not in (None, known.get(key)):
                raise MalformedError(
                    f"{quoted(key)} of {quoted(entry['name'])} is {quoted(entry[key])} here, "
                    f"but {quoted(known[key]) if key in known else 'unknown'} in the lines below."
                )
