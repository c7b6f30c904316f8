"""The rules that multi-day and one-night games share.

Each rule is a generator. It yields an event to make it happen, or a tuple of requests to get their answers.
The events that record those answers always come next, one per answer and in order. Resuming relies on this.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Event, Phase
from wolfdesk.game.floor import Floor
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Bid, Choose, Interjection, Request, Speak
from wolfdesk.game.roles import Action, Instead, Role, Seat
from wolfdesk.game.statements import Ask, Control, Divined, Identified, Inquire
from wolfdesk.game.village import SpeakingOrder, Village

T = TypeVar("T")
Rule: TypeAlias = Generator[Event | tuple[Request | Bid, ...], Any, T]


class Rulebook(ABC):
    def __init__(self, village: Village, seed: int, deal: Sequence[Role]) -> None:
        """`deal` is a card for each seat in order, followed by the centre cards."""
        self.village = village
        self.seed = seed
        self.roles = dict(enumerate(deal[: village.size], 1))
        self.centre = tuple(deal[village.size :])
        self.alive = list(self.roles)
        self.day = 0
        self.sheriff: Seat | None = None
        self.last_speech: ev.Speech | None = None
        self.reporters: set[Seat] = set()
        """The seats that have given a result on an open floor. They speak first on later days."""

    @abstractmethod
    def play(self) -> Rule[None]: ...

    def begin(self) -> Rule[None]:
        yield ev.GameBegan(0)
        for seat, role in self.roles.items():
            yield ev.RoleDealt(0, seat, role)

    def talk(self) -> Rule[None]:
        if self.village.has_open_floor:
            yield from self.open_talk()
            return
        for round_ in range(1, self.village.rounds + 1):
            yield from self.speeches(Phase.TALK, self.alive, round_)
            if round_ == 1:
                yield from self.election()

    def open_talk(self) -> Rule[None]:
        order = self.shuffled(self.alive, Phase.TALK, 1)
        order.sort(key=lambda seat: (seat == self.sheriff, seat not in self.reporters))
        floor = Floor(order, self.village.most_speeches(len(order)))
        yield ev.PhaseBegan(self.day, Phase.TALK)
        while floor.unheard:
            yield from self.turn(floor)
        if (yield from self.election()) and floor.next_speaker():
            yield ev.PhaseBegan(self.day, Phase.TALK, 2)
        while floor.next_speaker():
            yield from self.turn(floor)

    def turn(self, floor: Floor, pack: tuple[Seat, ...] = ()) -> Rule[None]:
        """One turn on an open floor: a speech, a whisper to the `pack`, or a pass."""
        asked = floor.next_speaker()
        assert asked
        others = tuple(seat for seat in pack or self.alive if seat != asked and floor.speeches_left > 0)
        phase = Phase.NIGHT if pack else Phase.TALK
        (answer,) = yield (Speak(asked, self.day, phase, floor.turns[asked] + 1, pack or PUBLIC, others),)
        seat, words = (answer.seat, answer.words) if isinstance(answer, Interjection) else (asked, answer)
        floor.hear(seat, words, interjected=seat != asked)
        if not words.text:
            yield ev.Passed(self.day, seat, ready=Control.SKIP not in words.statements)
        elif pack:
            yield ev.Whisper(self.day, pack, seat, words.text, words.statements)
        else:
            if any(isinstance(said, Divined | Identified) for said in words.statements):
                self.reporters.add(seat)
            yield ev.Speech(self.day, seat, words.text, words.statements)

    def election(self) -> Rule[bool]:
        """Holds any election that is due once everyone has spoken. Returns whether there was one."""
        yield from ()
        return False

    def speeches(self, phase: Phase, speakers: Sequence[Seat], round_: int = 1) -> Rule[None]:
        yield ev.PhaseBegan(self.day, phase, round_)
        waiting = self.shuffled(speakers, phase, round_)
        by_bid = phase is Phase.TALK and self.village.order is SpeakingOrder.BID
        while waiting:
            first = [seat for seat in waiting if phase is not Phase.TALK or seat != self.sheriff] or waiting
            seat = (yield from self.next_speaker(first, round_)) if by_bid else first[0]
            waiting.remove(seat)
            (words,) = yield (Speak(seat, self.day, phase, round_, PUBLIC),)
            self.last_speech = ev.Speech(self.day, seat, words.text, words.statements)
            yield self.last_speech

    def next_speaker(self, waiting: Sequence[Seat], round_: int) -> Rule[Seat]:
        """The seat that was just asked something, or else the highest bidder.

        Only seats that have not spoken in this round can be picked. Ties go by the shuffled order.
        """
        if (last := self.last_speech) and last.day == self.day:
            waiting = [seat for seat in waiting if seat != last.speaker] or waiting
            asked = {said.target for said in last.statements if isinstance(said, Ask | Inquire)}
            waiting = [seat for seat in waiting if seat in asked] or waiting
        if len(waiting) == 1:
            return waiting[0]
        urges = yield tuple(Bid(seat, self.day, Phase.TALK, round_, (seat,)) for seat in waiting)
        for seat, urge in zip(waiting, urges, strict=True):
            yield ev.BidMade(self.day, seat, urge)
        return waiting[list(urges).index(max(urges))]

    def living(self, role: Role) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.alive if self.roles[seat] is role)

    def others(self, seat: Seat) -> list[Seat]:
        return [other for other in self.alive if other != seat]

    def shuffled(self, seats: Sequence[Seat], phase: Phase, round_: int) -> list[Seat]:
        return draw(self.seed, "order", self.day, phase, round_).sample(seats, len(seats))

    def in_secret(
        self, seat: Seat, action: Action, options: Sequence[Seat], instead: Instead | None = None
    ) -> Choose:
        return Choose(seat, self.day, Phase.NIGHT, 1, (seat,), action, tuple(options), instead)


def most_named(targets: Iterable[Seat]) -> list[Seat]:
    counts = Counter(targets)
    most = max(counts.values(), default=0)
    return sorted(seat for seat, count in counts.items() if count == most)
