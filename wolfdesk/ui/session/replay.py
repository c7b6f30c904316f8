"""A record that is being replayed, and how far the replay has got."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.view import View
from wolfdesk.library.disclosure import disclosed
from wolfdesk.table import Shown, Signal
from wolfdesk.ui.session.playback import indices_seen_by


@dataclass(frozen=True)
class ReplayPosition:
    """How far a replay has got. A beat is any event in the view on screen except a bid."""

    beat: int
    beats: int
    dawns: tuple[tuple[int, int], ...]
    """A (day, beat) pair for the start of each day's discussion."""
    at: int
    """The position as a number of events in the full record, including any that the view hides."""


class Replay:
    """A record as a `PlaybackSource`. Its position is kept when the view changes."""

    def __init__(self, record: View, at: int | None) -> None:
        self.record = record = disclosed(record)
        self.at = min(max(1, at or 1), len(record.events))
        secret = self.at and record.events[self.at - 1].audience != PUBLIC
        spoils = record.viewer == ALL and not record.board.winner and not secret
        self.viewer: Viewer = PUBLIC if spoils else record.viewer
        """An unfinished game opens in the public view to avoid spoilers, unless `at` is a secret event."""

    @property
    def viewers(self) -> tuple[Viewer, ...]:
        if self.record.viewer == ALL:
            return (PUBLIC, ALL, *self.record.header.seats)
        return tuple(dict.fromkeys((PUBLIC, self.record.viewer)))

    def watch(self, viewer: Viewer, listener: Callable[[Signal], None]) -> Callable[[], None]:
        listener(Shown(self.record.seen_by(viewer)))
        return lambda: None

    @property
    def shown(self) -> int:
        """How many of the events before the current position the viewer can see."""
        return bisect_left(indices_seen_by(self.record, self.viewer), self.at)

    def follow(self, view: View) -> None:
        """Moves the position to the end of the view on screen."""
        beats = [
            index
            for index in indices_seen_by(self.record, self.viewer)[: len(view.events)]
            if self._is_beat(index)
        ]
        self.at = beats[-1] + 1 if beats else 0

    def move_to(self, beat: int) -> None:
        if beats := self._beats:
            self.at = beats[min(max(1, beat), len(beats)) - 1] + 1

    @property
    def position(self) -> ReplayPosition:
        beats, dawns = self._beats, {}
        for beat, index in reversed(list(enumerate(beats, 1))):
            if isinstance(event := self.record.events[index], ev.PhaseBegan) and event.phase is ev.Phase.TALK:
                dawns[event.day] = beat
        return ReplayPosition(bisect_left(beats, self.at), len(beats), tuple(sorted(dawns.items())), self.at)

    @property
    def _beats(self) -> list[int]:
        return list(filter(self._is_beat, indices_seen_by(self.record, self.viewer)))

    def _is_beat(self, index: int) -> bool:
        return not isinstance(self.record.events[index], ev.TurnTaking)
