"""Who speaks next on an open floor.

The order follows from what was said and from the seed, never from a role. It costs no model call.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from wolfdesk.game import statements as st
from wolfdesk.game.requests import Words
from wolfdesk.game.roles import Action, Role, Seat, Species

_LONGEST_EXCHANGE = 3
"""After this many replies in a row, the rest of the table comes first."""
_RETORTS = 2
"""How often in a day a seat may answer an accusation out of turn. A werewolf result always allows it."""


class Floor:
    """One day's talk. A seat waits for another turn until it passes or says `Over`."""

    def __init__(self, order: Sequence[Seat], budget: int) -> None:
        self.turns: Counter[Seat] = Counter()
        """How often each seat has spoken or passed."""
        self.speeches_left = budget
        self._order = tuple(order)
        self._waiting = list(order)
        self._questioned: list[Seat] = []
        self._accused: list[Seat] = []
        self._speakers: list[Seat] = []
        self._replies = 0
        self._retorts: Counter[Seat] = Counter()
        self._skipped: set[Seat] = set()
        self._heard: set[object] = set()
        self._done: set[Seat] | None = None
        """Once the vote has been called for, the seats that have had their last turn."""

    def next_speaker(self) -> Seat | None:
        """None when the talk is over. A spent budget still allows an answer, and each seat's first turn."""
        queue = self._accused + self._waiting if self.speeches_left > 0 else self.unheard
        return next(iter(self._questioned + queue), None)

    @property
    def unheard(self) -> list[Seat]:
        return [seat for seat in self._order if not self.turns[seat]]

    def hear(self, seat: Seat, words: Words, interjected: bool) -> None:
        answering = seat in self._questioned and not interjected
        replying = answering or (seat in self._accused and not interjected)
        self.turns[seat] += 1
        for queue in (self._questioned, self._accused, self._waiting):
            queue[:] = [other for other in queue if other != seat]
        if self._done is not None:
            self._done.add(seat)
        if not words.text:
            if st.Control.SKIP in words.statements and self._waiting and seat not in self._skipped:
                self._skipped.add(seat)
                self._wait(seat)
            return
        self._skipped.clear()
        self._replies = self._replies + 1 if replying else 0
        said = [part for statement in words.statements for part in _parts(statement)]
        if self.speeches_left > 0:
            self._question(seat, said, at_once=not answering or self._replies < _LONGEST_EXCHANGE)
        self._stir(seat, said)
        self.speeches_left -= 1
        if st.VoteNow() in said:
            self._done = self._done or set()
        elif not self._is_ready(said):
            # Somebody else is offered the floor first, so that no line goes unanswered.
            if not self.next_speaker():
                self._wait(*[other for other in (*self._order, *self._speakers) if other != seat][-1:])
            self._wait(seat)
        self._speakers.append(seat)

    def _question(self, speaker: Seat, said: Sequence[st.Statement], at_once: bool) -> None:
        asked = (each.target for each in said if isinstance(each, st.Ask | st.Inquire))
        seats = [seat for seat in dict.fromkeys(asked) if isinstance(seat, int) and seat != speaker]
        if at_once:
            self._questioned = [s for s in dict.fromkeys(seats + self._questioned) if s in self._order]
        else:
            self._wait(*seats)

    def _stir(self, speaker: Seat, said: Sequence[st.Statement]) -> None:
        """Gives another turn to whoever is newly accused, and to everyone after a new claim or plan."""
        for each in said:
            accused, by_result = _accused_by(each), isinstance(each, st.Divined | st.Saw | st.Stole)
            if accused in self._order and accused != speaker and self._is_new(speaker, accused, by_result):
                has_room = self._retorts[accused] < _RETORTS and self._replies < _LONGEST_EXCHANGE
                if (by_result or has_room) and self._done is None:
                    self._retorts[accused] += 1
                    self._accused.append(accused)
                self._wait(accused)
            if _concerns_all(each, speaker) and (isinstance(each, st.Inquire) or self._is_new(speaker, each)):
                self._wait(*(seat for seat in self._order if seat != speaker))

    def _is_ready(self, said: Sequence[st.Statement]) -> bool:
        return st.Control.OVER in said

    def _is_new(self, *key: object) -> bool:
        new = key not in self._heard
        self._heard.add(key)
        return new

    def _wait(self, *seats: Seat) -> None:
        barred = (*self._waiting, *(self._done or ()))
        self._waiting += [seat for seat in seats if seat in self._order and seat not in barred]


class PackFloor(Floor):
    """One night's whispers, which go on while the werewolves name different victims."""

    def __init__(self, order: Sequence[Seat], budget: int) -> None:
        super().__init__(order, budget)
        self._victims: dict[Seat, st.Agent] = {}

    def _stir(self, speaker: Seat, said: Sequence[st.Statement]) -> None:
        if victim := victim_named(said):
            self._victims[speaker] = victim
            unsaid = None if self._is_new(victim) else victim
            self._wait(*(seat for seat in self._order if self._victims.get(seat, unsaid) != victim))

    def _is_ready(self, said: Sequence[st.Statement]) -> bool:
        asks = any(isinstance(each, st.Inquire) for each in said)
        return super()._is_ready(said) or bool(victim_named(said) and not asks)


def victim_named(said: Sequence[st.Statement]) -> Seat | None:
    """The last player whom these statements propose to attack."""
    wishes = (each.content if isinstance(each, st.Ask) else each for each in reversed(said))
    targets = (each.target for each in wishes if isinstance(each, st.Will) and each.action is Action.ATTACK)
    return next((target for target in targets if isinstance(target, int)), None)


def _parts(statement: st.Statement) -> Iterator[st.Statement]:
    match statement:
        case st.Joined(st.Connective.AND, parts):
            yield from (each for part in parts for each in _parts(part))
        case st.Because(reason, conclusion):
            yield from (*_parts(reason), *_parts(conclusion))
        case _:
            yield statement


def _accused_by(said: st.Statement) -> Seat | None:
    match said.content if isinstance(said, st.Ask) else said:
        case (
            st.Estimate(int(seat), Role.WEREWOLF)
            | st.Will(Action.VOTE, int(seat))
            | st.Roller(int(seat))
            | st.Divined(int(seat), Species.WEREWOLF)
            | st.Saw(int(seat), Role.WEREWOLF)
            | st.Stole(int(seat))
        ):
            return seat
        case st.Not(st.Estimate(int(seat), role)) if role is not Role.WEREWOLF:
            return seat
    return None


def _concerns_all(said: st.Statement, speaker: Seat) -> bool:
    match said:
        case st.ComingOut(target, role):
            return target == speaker and role is not Role.VILLAGER
        case st.Ask(target) | st.Inquire(target):
            return target == st.ANY
    return isinstance(said, st.Retract | st.Divined | st.Identified | st.Saw | st.SawInCentre | st.Stole)
