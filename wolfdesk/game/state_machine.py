"""Steps the rules: says which requests are open, and turns their answers into events.

A game resumes by replaying its events, so a rule change that alters a replay breaks resuming saved games.
`tests/game/test_unfinished.py` guards against that.
"""

from collections.abc import Sequence
from typing import Self

from wolfdesk.errors import InvalidValueError
from wolfdesk.game import events as ev
from wolfdesk.game.answers import answer_in
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import Event
from wolfdesk.game.multi_day import MultiDay
from wolfdesk.game.one_night import OneNight
from wolfdesk.game.requests import Answer, Bid, Choose, Interjection, Request, Speak, Words
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village


class IllegalAnswerError(ValueError):
    """An answer that its request does not allow."""


class DivergenceError(InvalidValueError):
    """Recorded events that these rules and this seed do not produce."""


class Machine:
    def __init__(self, village: Village, seed: int, deal: Sequence[Role] | None = None) -> None:
        if deal is None:
            deal = deal_cards(village, seed)
        elif sorted(deal) != sorted(village.cards):
            raise DivergenceError("game.wrong_cards")
        self.events: list[Event] = []
        self.requests: tuple[Request | Bid, ...] = ()
        """The open requests, which are answered together. Empty once the game is over."""
        self._rules = (OneNight if village.one_night else MultiDay)(village, seed, deal).play()
        self._run(None)

    @classmethod
    def replay(cls, village: Village, seed: int, events: Sequence[Event]) -> Self:
        """The machine as it stood after these events."""
        deal = [event.role for event in events if isinstance(event, ev.RoleDealt)]
        deal += [card for event in events if isinstance(event, ev.CentreLaid) for card in event.cards]
        machine = cls(village, seed, deal)
        while machine.requests and len(machine.events) < len(events):
            start = len(machine.events)
            try:
                recorded = zip(machine.requests, events[start:], strict=False)
                machine.answer([_answer_to(request, event) for request, event in recorded])
            except IllegalAnswerError as error:
                raise DivergenceError("game.illegal_event", number=start + 1) from error
        if machine.events != list(events):
            raise DivergenceError("game.events_diverge")
        return machine

    def answer(self, answers: Sequence[Answer | Interjection]) -> tuple[Event, ...]:
        """Takes one answer for each open request, in order, and returns what then happened."""
        if not self.requests or len(answers) != len(self.requests):
            raise IllegalAnswerError(f"{len(answers)} answers to {len(self.requests)} requests")
        for request, answer in zip(self.requests, answers, strict=True):
            check(request, answer)
        start = len(self.events)
        self._run(answers)
        return tuple(self.events[start:])

    def _run(self, answers: Sequence[Answer | Interjection] | None) -> None:
        try:
            step = self._rules.send(answers)
            while not isinstance(step, tuple):
                self.events.append(step)
                step = next(self._rules)
            self.requests = step
        except StopIteration:
            self.requests = ()


def check(request: Request | Bid, answer: Answer | Interjection) -> None:
    """Raises `IllegalAnswerError` unless the request allows the answer."""
    match request:
        case Choose():
            legal = answer in request.targets
        case Bid():
            legal = answer in range(ev.MOST_URGE + 1)
        case Speak() if isinstance(answer, Interjection):
            legal = answer.seat in request.open_to and bool(answer.words.text)
        case _:
            legal = isinstance(answer, Words)
    if not legal:
        raise IllegalAnswerError(f"{answer!r} does not answer {request}")


def _answer_to(request: Request | Bid, event: Event) -> Answer | Interjection:
    if not (found := answer_in(event)):
        raise IllegalAnswerError(f"{event} is not an answer")
    seat, answer = found
    return Interjection(seat, answer) if isinstance(answer, Words) and seat != request.seat else answer
