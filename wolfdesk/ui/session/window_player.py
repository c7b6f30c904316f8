"""The person's player. It runs on the game thread, sends each request to the window, and waits."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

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
    unsent: str = field(default="", compare=False)
    """The text that the person had typed for this turn when they left it."""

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


@dataclass(frozen=True)
class Hinted:
    lines: tuple[str, ...]


class WindowPlayer:
    def __init__(self, ask: Callable[[TurnRequest], None]) -> None:
        self._ask = ask
        self.hand_raised = False
        self._open: dict[Request, asyncio.Future[TypedSpeech | Target]] = {}

    async def bid(self, view: View, request: Bid) -> int:
        """Bids the maximum if the person's hand is raised, and otherwise 0. It never waits for input."""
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
        # Parse the text again, since the claims on screen can be a keystroke behind.
        kept = (claim for claim in asked.person.reading(answer.text) if claim not in answer.struck)
        return asked.person.speech(answer.text, tuple(dict.fromkeys((*kept, *answer.added))))

    def answer(self, request: Request, answer: TypedSpeech | Target) -> None:
        """Completes a request. An answer that comes after a stop is lost, and asked for again on resume."""
        if (waiting := self._open.pop(request, None)) and not waiting.done():
            waiting.set_result(answer)

    def leave(self) -> None:
        self._open.clear()
