"""A player in a contest seat. Each request gets a legal reply in time, whatever the player does.

One late reply aborts a game of 5 or 9 for everybody. So the logic bot's answer is prepared first, and is sent
if the model fails or reaches the cutoff.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from wolfdesk.aiwolf.game_state import ContestState
from wolfdesk.aiwolf.live_packets import LiveInfo
from wolfdesk.aiwolf.outcome import ReplySource, ReplyTiming
from wolfdesk.aiwolf.speech_limits import LengthLimit, SpeechFitter
from wolfdesk.aiwolf.when_to_pass import adds_nothing, has_last_word
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.notes import Cost
from wolfdesk.game.requests import Request, Words
from wolfdesk.game.roles import Action
from wolfdesk.game.state_machine import check
from wolfdesk.game.statements import Control
from wolfdesk.game.view import View
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.player import Player, Reply
from wolfdesk.players.random_bot import RandomBot

OVER, SKIP = Control.OVER.value, Control.SKIP.value
MARGIN_SECONDS = 10.0
"""Time reserved for the network and a busy machine. At most a quarter of the limit is reserved."""


@dataclass(frozen=True)
class ReplyDeadline:
    """The period, in `time.monotonic` seconds, in which the server accepts a reply."""

    opened: float
    limit: float
    closed: asyncio.Event
    """Set when the server has moved on, and would take a reply as the answer to another request."""

    @property
    def cutoff(self) -> float:
        return self.opened + self.limit - min(MARGIN_SECONDS, self.limit / 4)

    @property
    def is_open(self) -> bool:
        return not self.closed.is_set() and time.monotonic() < self.opened + self.limit


class Agent:
    def __init__(
        self,
        state: ContestState,
        player: Player,
        seed: int,
        send: Callable[[str], Awaitable[None]],
        warn: Callable[[Message], None],
    ) -> None:
        self.state = state
        self.timings: list[ReplyTiming] = []
        self.costs: list[Cost] = []
        self._player, self._send, self._warn = player, send, warn
        self._logic, self._random = LogicBot(seed), RandomBot(seed)

    async def speak(
        self, whisper: bool, round_: int, info: LiveInfo, deadline: ReplyDeadline, in_turns: bool
    ) -> str:
        """Sends a speech or whisper. Returns the text sent, or Skip if it was too late."""
        state = self.state
        request, view = state.speak(whisper, round_), state.view
        text, reply, source = "", Reply(Words("")), ReplySource.PLAYER
        if not has_last_word(view, request):
            others = tuple(name for name in state.names if name != info.agent)
            limit = LengthLimit(state.setting.of(whisper).max_length, info.remain_length or 0, others)
            fitter = SpeechFitter(view, state.seat, limit)
            reply, fallback, source = await self._ask(view, request, deadline)
            text = fitter.fit(_text(reply))
            if _text(reply) and not text:
                text = fitter.fit(_text(fallback))
        if text in (OVER, SKIP) or adds_nothing(view, request, text):
            text = SKIP if in_turns and info.remain_skip and info.remain_count else OVER
        sent = await self._answer(text, deadline, source)
        state.spoke(request, text if sent else SKIP, reply.notes if sent else ())
        return text if sent else SKIP

    async def choose(self, action: Action, deadline: ReplyDeadline) -> None:
        request = self.state.choose(action)
        reply, _, source = await self._ask(self.state.view, request, deadline)
        target = reply.answer
        assert isinstance(target, int)
        if await self._answer(self.state.names[target - 1], deadline, source):
            self.state.chose(request, target, reply.notes)

    def leave(self) -> None:
        self._player.leave()

    async def _answer(self, text: str, deadline: ReplyDeadline, source: ReplySource) -> bool:
        # Yield to the reader, so that a packet that arrived meanwhile can close the deadline first.
        await asyncio.sleep(0.001)
        if sent := deadline.is_open:
            await self._send(text)
        seconds = time.monotonic() - deadline.opened
        self.timings.append(ReplyTiming(seconds, deadline.limit, source if sent else ReplySource.MISSED))
        if not sent:
            self._warn(Message("aiwolf.turn_missed"))
        return sent

    async def _ask(
        self, view: View, request: Request, deadline: ReplyDeadline
    ) -> tuple[Reply, Reply, ReplySource]:
        """The reply, the fallback, and where the reply came from."""
        fallback = await self._fallback(view, request)
        if isinstance(self._player, LogicBot):
            return fallback, fallback, ReplySource.PLAYER
        asking = asyncio.create_task(self._checked(self._player, view, request))
        closed = asyncio.create_task(deadline.closed.wait())
        try:
            left = deadline.cutoff - time.monotonic()
            await asyncio.wait((asking, closed), timeout=left, return_when=asyncio.FIRST_COMPLETED)
            answered = asking.done()
        finally:
            # Not awaited: a model that is stuck may be slow to stop, too.
            asking.cancel()
            closed.cancel()
        if answered and (reply := asking.result()):
            self.costs += (note for note in reply.notes if isinstance(note, Cost))
            return reply, fallback, ReplySource.PLAYER
        if not answered and deadline.is_open:
            self._warn(Message("aiwolf.too_slow"))
        return replace(fallback, notes=()), fallback, ReplySource.FAILED if answered else ReplySource.LATE

    async def _fallback(self, view: View, request: Request) -> Reply:
        if reply := await self._checked(self._logic, view, request):
            return reply
        return await self._random.reply(view, request, lambda _: None)

    async def _checked(self, player: Player, view: View, request: Request) -> Reply | None:
        try:
            reply = await player.reply(view, request, lambda _: None)
            check(request, reply.answer)
        except Exception as error:  # Catch everything: leaving would abort the game for all seats.
            cause = error if isinstance(error, WolfdeskError) else f"{error!r}."
            self._warn(Message("aiwolf.player_failed", error=cause))
            return None
        return reply


def _text(reply: Reply) -> str:
    return reply.answer.text if isinstance(reply.answer, Words) else ""
