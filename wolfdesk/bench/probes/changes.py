"""One changed fact: a name in a result or a death, replaced with another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View

_RESULT = st.Divined | st.Identified


@dataclass(frozen=True)
class Change:
    old: Seat
    new: Seat
    events: tuple[int, ...]
    """The indices in the seat's view of the events that tell the fact. Its own result may be told twice."""

    def applied(self, view: View) -> View:
        events = (self._changed(view, e) if n in self.events else e for n, e in enumerate(view.events))
        return replace(view, events=tuple(events))

    def _changed(self, view: View, event: ev.Event) -> ev.Event:
        if isinstance(event, ev.Killed):
            return replace(event, seat=self.new)
        if isinstance(event, ev.Divination):
            return replace(event, target=self.new)
        assert isinstance(event, ev.Speech)
        statements = (
            replace(said, target=self.new) if isinstance(said, _RESULT) and said.target == self.old else said
            for said in event.statements
        )
        old, new = view.header.name(self.old), view.header.name(self.new)
        text = re.sub(rf"(?<![A-Za-z]){re.escape(old)}(?![a-z])", lambda _: new, event.text)
        return replace(event, text=text, statements=tuple(statements))


def changes(view: View, me: Seat) -> Iterator[Change]:
    """The changes that leave the rest of the view as it could have happened. The solver checks the roles."""
    told: dict[Seat, dict[Seat, list[int]]] = {}
    for index, event in enumerate(view.events):
        if isinstance(event, ev.Divination):
            told.setdefault(me, {}).setdefault(event.target, []).append(index)
        for said in event.statements if isinstance(event, ev.Speech) else ():
            if isinstance(event, ev.Speech) and isinstance(said, _RESULT) and isinstance(said.target, int):
                told.setdefault(event.speaker, {}).setdefault(said.target, []).append(index)
    for teller, results in told.items():
        for old, indices in results.items():
            first = view.events[indices[0]]
            # A seat's own result is changed only if it is a real divination, and then only to a living seat.
            if teller != me or isinstance(first, ev.Divination):
                seats = view.after(indices[0]).board.alive if teller == me else view.header.seats
                fresh = (seat for seat in seats if seat != teller and seat not in results)
                yield from (Change(old, new, tuple(indices)) for new in fresh)
    yield from _other_victims(view, me)


def _other_victims(view: View, me: Seat) -> Iterator[Change]:
    """Last night's victim, exchanged with a living seat that has not spoken since, and was not guarded."""
    village = view.header.village
    sets_off = village.sheriff or village.count_where(lambda role: role.definition.revenge)
    if (
        village.reveal_on_death
        or sets_off
        or not village.has_plain_nights
        or view.board.roles[me].is_werewolf
    ):
        return
    day = view.board.day - 1
    busy = {e.speaker for e in view.events if isinstance(e, ev.Speech) and e.day > day}
    busy |= {e.target for e in view.events if isinstance(e, ev.Guarding) and e.day == day}
    for index, event in enumerate(view.events):
        if isinstance(event, ev.Killed) and event.day == day:
            yield from (
                Change(event.seat, new, (index,)) for new in view.board.alive if new not in (me, *busy)
            )
