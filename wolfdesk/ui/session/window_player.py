"""The person's player. It runs on the game thread, sends each request to the window, and waits."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from wolfdesk.game.events import MOST_URGE, Phase
from wolfdesk.game.requests import Bid, Request
from wolfdesk.game.roles import Target
from wolfdesk.game.statements import Sentence
from wolfdesk.game.view import View
from wolfdesk.players.person import PersonInterface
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
    """A speech, and the person's corrections to what is read from it."""

    text: str
    struck: tuple[Sentence, ...] = ()
    added: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Read:
    """The claims that were read from text that is being typed."""

    text: str
    claims: tuple[Sentence, ...]


@dataclass(frozen=True)
class Hinted:
    lines: tuple[str, ...]


class WindowPlayer:
    def __init__(self, ask: Callable[[TurnRequest], None]) -> None:
        self._ask = ask
        self.hand_raised = False
        self._open: dict[Request, asyncio.Future[TypedSpeech | Target]] = {}

    async def bid(self, view: View, request: Bid) -> int:
        """Bids by the raised hand, without waiting for the person."""
        return MOST_URGE if self.hand_raised else 0

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        self.hand_raised &= request.phase is not Phase.TALK
        asked = TurnRequest(view, request)
        self._open[request] = waiting = asyncio.get_running_loop().create_future()
        self._ask(asked)
        answer = await waiting
        if not isinstance(answer, TypedSpeech):
            return Reply(answer)
        if not (answer.struck or answer.added):
            return asked.person.speech(answer.text)
        # Read afresh: the window's reading can be a keystroke behind.
        kept = (claim for claim in asked.person.reading(answer.text) if claim not in answer.struck)
        return asked.person.speech(answer.text, tuple(dict.fromkeys((*kept, *answer.added))))

    def answer(self, request: Request, answer: TypedSpeech | Target) -> None:
        """Completes a request. An answer that comes after a stop is lost, and asked for again on resume."""
        if (waiting := self._open.pop(request, None)) and not waiting.done():
            waiting.set_result(answer)

    def leave(self) -> None:
        self._open.clear()
