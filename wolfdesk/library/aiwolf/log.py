"""Reading the contest's `.log`, in every version from the Java server's to that of speak-anytime games.

Only a log that contradicts itself is refused. Lines that become no event are kept as `Logged` notes, so that
an export has the same records in the same order.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wolfdesk.game.holder import Bot
from wolfdesk.game.notes import Unnamed
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language import protocol
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.to_events import EventBuilder
from wolfdesk.library.aiwolf.vocabulary import header_of, language_spoken, village_of
from wolfdesk.library.aiwolf.writer import result
from wolfdesk.library.codec import MalformedError
from wolfdesk.library.limits import at_line, check_day

_TIME = re.compile(r",([1-9][0-9]{9})\s*\Z")
_LOST_CONNECTION = "Lost Connection"
"""The Java server's only line that is not a record."""

_Lines = list[tuple[int, rec.Line | str]]


def parse(text: str, path: Path) -> View:
    lines, cast = _read(text, path)
    lines = _with_times(_with_times(lines, whisper=False), whisper=True)
    roles = {seat: status.role for seat, status in cast.items()}
    with at_line(path, lines[0][0] if lines else 1):
        builder = _builder_for(cast, [line for _, line in lines if not isinstance(line, str)])
    last_action = max(
        (n for n, line in lines if not isinstance(line, rec.StatusLine | rec.ResultLine | str)), default=0
    )
    closing: list[rec.Line | str] = []
    for number, line in lines:
        with at_line(path, number):
            if isinstance(line, rec.StatusLine):
                _check_status(line, cast, builder)
            if not isinstance(line, str):
                builder.take(line)
        is_final_status = isinstance(line, rec.StatusLine) and line.day > builder.day and number > last_action
        if closing or is_final_status or isinstance(line, rec.ResultLine):
            closing.append(line)
        elif isinstance(line, str):
            builder.keep(line)
    if closing != list(_usual_closing(builder, cast, roles)):
        for line in closing:
            builder.keep(line if isinstance(line, str) else rec.write(line, roles))
    return builder.view


def _read(text: str, path: Path) -> tuple[_Lines, dict[Seat, rec.StatusLine]]:
    """Every line with its number, and the opening statuses."""
    lines: _Lines = []
    cast: dict[Seat, rec.StatusLine] = {}
    roles: dict[Seat, Role] = {}
    day, opening, ended = 0, True, False
    # Only a newline ends a line: `splitlines` would also cut a speech at U+2028.
    for number, written in enumerate(text.split("\n"), 1):
        if written.startswith(_LOST_CONNECTION):
            lines.append((number, written))
        elif written.strip():
            with at_line(path, number):
                if ended:
                    raise MalformedError("library.after_result")
                line = rec.read(written, roles)
                check_day(line.day, day)
            day, ended = line.day, isinstance(line, rec.ResultLine)
            lines.append((number, line))
            if opening and isinstance(line, rec.StatusLine) and line.seat not in cast:
                cast[line.seat], roles[line.seat] = line, line.role
            else:
                opening = False
    return lines, dict(sorted(cast.items()))


def _with_times(lines: _Lines, whisper: bool) -> _Lines:
    """Moves a trailing timestamp into `time`, if nearly all talk (or whisper) lines end in one."""
    spoken = [line for _, line in lines if isinstance(line, rec.TalkLine) and line.whisper == whisper]
    timed = {
        line: replace(line, text=line.text[: time.start()], time=int(time[1]))
        for line in spoken
        if (time := _TIME.search(line.text))
    }
    if sum(line in timed for line in spoken) < max(len(spoken) - 1, len(spoken) // 2 + 1):
        return lines
    return [
        (number, timed.get(line, line) if isinstance(line, rec.TalkLine) else line) for number, line in lines
    ]


def _builder_for(cast: dict[Seat, rec.StatusLine], lines: list[rec.Line]) -> EventBuilder:
    if not cast or list(cast) != list(range(1, len(cast) + 1)):
        raise MalformedError("library.no_statuses")
    talk = [line for line in lines if isinstance(line, rec.TalkLine) and not line.whisper]
    votes = [(line.day, line.seat) for line in lines if isinstance(line, rec.VoteLine) and not line.attack]
    roles = {seat: status.role for seat, status in cast.items()}
    village = village_of(
        roles.values(),
        rounds=max((line.turn for line in talk), default=0) + 1,
        revote=len(set(votes)) < len(votes),
        day_zero_talk=any(line.day == 0 for line in talk),
    )
    names = [protocol.agent(seat) if status.name is None else status.name for seat, status in cast.items()]
    header = header_of(village, language_spoken(line.text for line in talk), names)
    holders = {seat: Bot(status.connection) for seat, status in cast.items()}
    builder = EventBuilder(header, roles, holders, in_turns=all(line.time is None for line in talk))
    for seat, status in cast.items():
        if status.name is None:
            builder.note(Unnamed(seat))
    return builder


def _check_status(status: rec.StatusLine, cast: dict[Seat, rec.StatusLine], builder: EventBuilder) -> None:
    seat = status.seat
    if seat not in cast:
        raise MalformedError("library.status_of_stranger", seat=seat)
    if replace(cast[seat], day=status.day, alive=status.alive) != status:
        raise MalformedError("library.status_changed", seat=seat)
    if status.alive and seat not in builder.alive:
        raise MalformedError("library.alive_after_death", seat=seat)
    if status.alive is False and seat in builder.alive:
        raise MalformedError("library.dead_without_cause", seat=seat)


def _usual_closing(
    builder: EventBuilder, cast: dict[Seat, rec.StatusLine], roles: dict[Seat, Role]
) -> Iterator[rec.Line]:
    """The closing lines that an export would generate. A log's own are kept only if they differ."""
    if winner := builder.view.board.winner:
        day = builder.day + 1
        yield from (replace(status, day=day, alive=builder.state(seat)) for seat, status in cast.items())
        yield result(day, [roles[seat] for seat in builder.alive], winner)
