"""The person's player. It runs on the game thread, sends each request to the window, and waits."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from wolfdesk.game.events import MOST_URGE, Phase
from wolfdesk.game.requests import Bid, Request, Speak
from wolfdesk.game.roles import Target
from wolfdesk.game.statements import Sentence
from wolfdesk.game.view import View
from wolfdesk.players.person import PersonInterface
from wolfdesk.players.plan import is_on_open_floor
from wolfdesk.players.player import Reply


@dataclass(frozen=True)
class TurnRequest:
    view: View
    request: Request

    @property
    def person(self) -> PersonInterface:
        return PersonInterface(self.view, self.request.seat)


@dataclass(frozen=True)
class TypedSpeech:
    """A typed speech, with the parsed claims that the person removed (`struck`) and those they added."""

    text: str
    struck: tuple[Sentence, ...] = ()
    added: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Read:
    """The claims parsed from text that is still being typed."""

    text: str
    claims: tuple[Sentence, ...]
    guessed: tuple[Sentence, ...] = ()
    """What a model made of text in which the rules found nothing."""


@dataclass(frozen=True)
class Unsent:
    """The text that the person had typed when they left the game."""

    text: str
    is_secret: bool


@dataclass(frozen=True)
class Withdrawn:
    """The person's queued words were taken back before the table heard them."""


@dataclass(frozen=True)
class Hinted:
    lines: tuple[str, ...]


class WindowPlayer:
    def __init__(self, ask: Callable[[TurnRequest], None]) -> None:
        self._ask = ask
        self.hand_raised = False
        self._open: dict[Request, asyncio.Future[Reply]] = {}
        self._queued: tuple[Request, Reply] | None = None

    async def bid(self, view: View, request: Bid) -> int:
        """Bids the maximum if the person's hand is raised, and otherwise 0. It never waits for input."""
        return MOST_URGE if self.hand_raised else 0

    def wants_floor(self, request: Request) -> bool:
        return self._queued is not None and _same_floor(self._queued[0], request)

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        self.hand_raised &= request.phase is not Phase.TALK
        if self._queued and self.wants_floor(request):
            reply, self._queued = self._queued[1], None
            return reply
        self._open[request] = asyncio.get_running_loop().create_future()
        self._ask(TurnRequest(view, request))
        return await self._open[request]

    def answer(self, asked: TurnRequest, answer: TypedSpeech | Target) -> None:
        """Completes a request or, on an open floor, queues words until the table can hear them.

        An answer that comes after a stop is lost, and asked for again on resume.
        """
        reply = _spoken(asked, answer) if isinstance(answer, TypedSpeech) else Reply(answer)
        is_open = is_on_open_floor(asked.view, asked.request) and isinstance(answer, TypedSpeech)
        due = (each for each in self._open if is_open and _same_floor(each, asked.request))
        if (waiting := self._open.pop(next(due, asked.request), None)) and not waiting.done():
            waiting.set_result(reply)
        elif is_open and isinstance(answer, TypedSpeech) and answer.text:
            self._queued = asked.request, reply

    def withdraw(self) -> bool:
        """Drops any queued words. Returns False if it is too late."""
        queued, self._queued = self._queued, None
        return queued is not None

    def leave(self) -> None:
        self._open.clear()
        self.withdraw()


def _same_floor(one: Request, other: Request) -> bool:
    speeches = isinstance(one, Speak) and isinstance(other, Speak)
    return speeches and (one.day, one.phase) == (other.day, other.phase)


def _spoken(asked: TurnRequest, typed: TypedSpeech) -> Reply:
    """The speech with its statements. The text is parsed again, as the preview can be a key behind."""
    kept = (claim for claim in asked.person.reading(typed.text) if claim not in typed.struck)
    return asked.person.speech(typed.text, tuple(dict.fromkeys((*kept, *typed.added))))
