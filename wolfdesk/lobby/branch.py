"""Branches: new games that share another game's past, with other players in any of its seats."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game import events as ev
from wolfdesk.game.answers import answered_by
from wolfdesk.game.events import ALL, PUBLIC, Event, Viewer, sees
from wolfdesk.game.holder import Assist, Bot, Holder, Person
from wolfdesk.game.notes import Seated, Sided
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import DivergenceError, Machine
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import GameId
from wolfdesk.lobby.setup import BOTS, Occupant, Team

_VOTE = ev.Vote | ev.PeaceVote | ev.SheriffVote


@dataclass(frozen=True)
class Branch:
    origin: GameId | View
    """A game in the library, or the whole record of one that is not."""
    at: int | None = None
    """Where to branch, as a count of the full record's events. None is the end. `past` adjusts it."""
    seats: Mapping[Seat, str] = field(default_factory=dict)
    """A model, a bot or `human` for each seat that changes hands."""
    assist: Assist | None = None
    """The assist level of the models that join. None leaves it to the catalogue."""


def forks(record: View) -> list[int]:
    """The event counts at which a game can branch: before each speech, ballot, night and round of bids.

    There is no fork between two secret answers, since a change of holder must be anchored to a public event.
    """
    events, lengths = record.events, []
    open_ = True
    for index, event in enumerate(events):
        if open_ and answered_by(event) and not isinstance(events[index - 1], _VOTE):
            lengths.append(index)
        open_ = event.audience == PUBLIC or (open_ and not answered_by(event))
    return [*lengths, len(events)] if open_ and not record.board.winner else lengths


def place_in(record: View, viewer: Viewer, at: int) -> int:
    """Converts an index into the viewer's events to an index into the full record's events."""
    seen = [index for index, event in enumerate(record.events) if sees(viewer, event.audience)]
    return seen[at] if at < len(seen) else len(record.events)


def past(record: View, at: int | None) -> View:
    """The record cut at the last fork at or before the first answer from event `at` onwards."""
    if person := record.confined_to:
        raise WolfdeskError("lobby.branch_of_game_in_play", name=one_line(record.header.name(person)))
    if record.viewer != ALL or record.header.seed is None:
        raise WolfdeskError("lobby.branch_without_seed")
    lengths = forks(record)
    answers = (index for index, event in enumerate(record.events) if answered_by(event))
    at = next((index for index in answers if at is not None and index >= at), len(record.events))
    length = max((each for each in lengths if each <= at), default=0)
    then = record if length == len(record.events) else record.after(length)
    try:
        Machine.replay(record.header.village, record.header.seed, then.events)
    except DivergenceError as error:
        raise WolfdeskError("lobby.branch_cannot_replay", error=error) from error
    return then


def plan_branch(record: View, branch: Branch, catalogue: Catalogue) -> tuple[View, dict[Seat, Occupant]]:
    """The shared past, and the seats' new occupants. Validates the branch without loading any model."""
    then, seats = past(record, branch.at), record.header.seats
    joining: dict[Seat, Occupant] = {}
    for seat, name in branch.seats.items():
        if seat not in seats:
            raise WolfdeskError("lobby.branch_no_such_seat", seat=seat, seats=len(seats))
        word = fold(name)
        joining[seat] = (
            Person() if word == Person().name else Bot(word) if word in BOTS else Team(catalogue.find(name))
        )
    mine = [seat for seat, joiner in joining.items() if joiner == Person()]
    if len(mine) > 1:
        raise WolfdeskError("lobby.branch_two_people")
    if mine and not then.board.may_still_act(mine[0]):
        name = one_line(record.header.name(mine[0]))
        raise WolfdeskError("lobby.branch_seat_dead", name=name)
    if mine and then.person:
        joining.setdefault(then.person, Bot("logic"))
    joining = {seat: joiner for seat, joiner in joining.items() if joiner != then.holders.get(seat)}
    night = _first_night(then)
    if any(answered_by(event) in _swapped_with_a_person(then, joining) for event in night):
        then = past(record, forks(then)[-2])
    return then, joining


def reseated(then: View, holders: Mapping[Seat, Holder]) -> View:
    """The record with `Seated` notes for the new holders, who give every answer after their note's anchor."""
    public = [index for index, event in enumerate(then.events) if event.audience == PUBLIC]
    early = _swapped_with_a_person(then, holders) if _first_night(then) else set()
    anchors = {seat: public[-2 if seat in early else -1] for seat in holders}
    if not any(map(answered_by, then.events)):
        anchors = dict.fromkeys(holders, 0)
    kept = [
        replace(note, holder=None) if isinstance(note, Sided) and note.seat in holders else note
        for note in then.notes
        if not (isinstance(note, Seated) and note.seat in anchors and note.anchor >= anchors[note.seat])
    ]
    seated = [Seated(seat, holder, anchor=anchors[seat]) for seat, holder in holders.items()]
    return replace(then, notes=tuple(sorted([*kept, *seated], key=lambda note: note.anchor)))


def _first_night(then: View) -> tuple[Event, ...]:
    """The first night's events if the record ends at the start of day 1's talk. Otherwise empty.

    That last event, and any note on it, is hidden from a person until they have played up to it. So a person
    joins or leaves at the start of the night, and the night is replayed if their seat acted in it.
    """
    if then.short_of_first_dawn() is then:
        return ()
    nightfall = max(index for index, event in enumerate(then.events[:-1]) if event.audience == PUBLIC)
    return then.events[nightfall:]


def _swapped_with_a_person(then: View, joining: Mapping[Seat, object]) -> set[Seat]:
    return {seat for seat, joiner in joining.items() if Person() in (joiner, then.holders.get(seat))}
