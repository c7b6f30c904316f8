"""A game as one viewer knows it. The whole record of a game is its all-seeing view.

Every event and note has an audience, which `events.sees` tests. `View.seen_by` filters a whole game by it.
Players, front ends and exporters get only views. `tests/test_secrecy.py` checks that secrets do not leak.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Literal, TypeAlias

from wolfdesk.game.board import Board, fold
from wolfdesk.game.events import ALL, PUBLIC, Event, NightAction, Phase, PhaseBegan, Speech, Viewer, sees
from wolfdesk.game.holder import Holder, Model, Person
from wolfdesk.game.notes import Checked, Draft, Note, Prompted, Reads, Seated, Sided, Thought, Unapplied
from wolfdesk.game.roles import Power, Seat
from wolfdesk.game.village import Village

Language: TypeAlias = Literal["ja", "en"]


@dataclass(frozen=True)
class Character:
    name: str
    portrait: str
    """The stem of a file among the shipped portraits."""
    persona: str = ""
    """What a model reads about its character."""
    style: str = ""
    """Whose voice a bot speaks in. If it is empty, `voices.voice_of` decides."""
    picture: bytes = field(default=b"", repr=False)
    """The user's picture as a small square PNG, which is shown in place of `portrait`."""


@dataclass(frozen=True)
class Header:
    """The facts of a game that are fixed before its first event."""

    village: Village
    language: Language
    characters: tuple[Character, ...]
    seed: int | None
    """The seed fixes the deal, so only the all-seeing view has it."""
    setting: str = ""
    """Where the story takes place."""

    @property
    def seats(self) -> range:
        return range(1, len(self.characters) + 1)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(character.name for character in self.characters)

    @cached_property
    def unseeded(self) -> "Header":
        return replace(self, seed=None)

    def name(self, seat: Seat) -> str:
        return self.names[seat - 1]


class UnseenError(ValueError):
    """The requested view cannot be derived from this one, which holds less information."""


class ConfinedError(UnseenError):
    """The requested view would reveal secrets to a person who is still playing."""


@dataclass(frozen=True)
class View:
    header: Header
    events: tuple[Event, ...]
    notes: tuple[Note, ...] = ()
    viewer: Viewer = ALL

    @cached_property
    def board(self) -> Board:
        return fold(len(self.header.characters), self.events)

    @cached_property
    def holders(self) -> dict[Seat, Holder]:
        """Each seat's current holder, for the seats whose holders this view shows."""
        return {note.seat: note.holder for note in self.notes if isinstance(note, Seated)}

    @property
    def person(self) -> Seat | None:
        return next((seat for seat, holder in self.holders.items() if isinstance(holder, Person)), None)

    @property
    def confined_to(self) -> Seat | None:
        """The seat of a person who is still playing. No front end may then show more than that seat knows."""
        return self.person if self.board.may_still_act(self.person) else None

    @property
    def speeches_left(self) -> int:
        """What remains of today's budget, while the talk is on an open floor."""
        spent = sum(isinstance(event, Speech) and event.day == self.board.day for event in self.events)
        return max(0, self.header.village.most_speeches(len(self.board.alive)) - spent)

    def shown_to(self, viewer: Viewer) -> "View":
        """`seen_by`, for anything shown or exported. Refuses a view that would spoil a person's game."""
        if self.viewer == ALL and self.confined_to and viewer not in (self.confined_to, PUBLIC):
            raise ConfinedError(self.confined_to)
        return self._short_of_potions(viewer).seen_by(viewer)

    def _short_of_potions(self, viewer: Viewer) -> "View":
        """This view without the night's actions, if a witch has yet to choose and the viewer is not one.

        A night with no witch to ask ends at once, so showing the actions early would reveal that one lives.
        """
        if not isinstance(viewer, int) or not self.header.village.with_power(Power.POTIONS):
            return self
        actions = sum(1 for _ in takewhile(lambda e: isinstance(e, NightAction), reversed(self.events)))
        role = self.board.roles.get(viewer)
        is_witch = role and role.power is Power.POTIONS
        return self.after(len(self.events) - actions) if actions and not is_witch else self

    def short_of_first_dawn(self) -> "View":
        """This view without its last event if that event starts day 1's talk. Otherwise this same view.

        If nobody acts at night, that event is saved at once, so showing it would reveal what was dealt.
        """
        if self.events[-1:] != (PhaseBegan(1, Phase.TALK),):
            return self
        return self.after(len(self.events) - 1)

    def after(self, count: int) -> "View":
        """The view as it stood when `count` events had happened."""
        notes = tuple(note for note in self.notes if note.anchor < count)
        return replace(self, events=self.events[:count], notes=notes)

    def without_paths(self) -> "View":
        """A copy with each folder's path cut to its name, for anything that may leave this machine."""
        return replace(self, notes=tuple(map(_without_paths, self.notes)))

    def without_thoughts(self) -> "View":
        """A copy without the players' thoughts and reads, or the drafts and prompts that may repeat them."""
        private = Thought | Reads | Draft | Checked | Prompted
        return replace(self, notes=tuple(note for note in self.notes if not isinstance(note, private)))

    def notes_on(self, index: int) -> tuple[Note, ...]:
        return tuple(self._notes_by_anchor.get(index, ()))

    @cached_property
    def _notes_by_anchor(self) -> dict[int, list[Note]]:
        by_anchor: dict[int, list[Note]] = {}
        for note in self.notes:
            by_anchor.setdefault(note.anchor, []).append(note)
        return by_anchor

    def seen_by(self, viewer: Viewer) -> "View":
        """The events and notes that a viewer may know, with no seed.

        Events are renumbered, since a gap in the numbers would show that something happened in secret.
        """
        if viewer == self.viewer:
            return self
        if self.viewer != ALL and viewer != PUBLIC:
            raise UnseenError(f"view {self.viewer} does not contain view {viewer}")
        kept = [index for index, event in enumerate(self.events) if sees(viewer, event.audience)]
        renumbered = {old: new for new, old in enumerate(kept)}
        notes = (
            _anchored(_without_paths(note), renumbered[note.anchor])
            for note in self.notes
            if note.anchor in renumbered and (sees(viewer, note.audience) or self._may_name(note, viewer))
        )
        events = tuple(self.events[index] for index in kept)
        return View(self.header.unseeded, events, tuple(notes), viewer)

    def _may_name(self, note: Note, viewer: Viewer) -> bool:
        """Whether a note that names a seat's holder may be shown.

        Models can be assigned by side, so other seats' holders are shown only if all are the same.
        A holder that replaced a person is also shown, or the person would seem to be still in the seat.
        """
        if not isinstance(note, Seated | Unapplied):
            return False
        since_a_person = note.anchor >= self._person_seated_at.get(note.seat, len(self.events))
        return note.seat == viewer or since_a_person or self._all_alike

    @cached_property
    def _person_seated_at(self) -> dict[Seat, int]:
        seatings = (note for note in reversed(self.notes) if isinstance(note, Seated))
        return {note.seat: note.anchor for note in seatings if note.holder == Person()}

    @cached_property
    def _all_alike(self) -> bool:
        if any(isinstance(note, Sided) for note in self.notes):
            return False
        kinds = {note.holder for note in self.notes if isinstance(note, Seated)} - {Person()}
        return len(self.holders) == len(self.header.characters) and len(kinds) == 1


def _anchored(note: Note, anchor: int) -> Note:
    return note if note.anchor == anchor else replace(note, anchor=anchor)


def _without_paths(note: Note) -> Note:
    if isinstance(note, Seated | Sided) and isinstance(note.holder, Model):
        return replace(note, holder=note.holder.without_paths())
    return note
