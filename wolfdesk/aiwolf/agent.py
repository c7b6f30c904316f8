"""A player in a contest seat: each request gets a legal reply in time, whatever the player does."""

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
MARGIN = 10.0
"""Seconds kept for the network and a busy machine, or a quarter of the limit if that is less."""


@dataclass(frozen=True)
class ReplyDeadline:
    """The time in which the server takes a reply."""

    opened: float
    limit: float
    shut: asyncio.Event
    """Set once the server has moved on. It would take a reply for the answer to something else."""

    @property
    def deadline(self) -> float:
        return self.opened + self.limit - min(MARGIN, self.limit / 4)

    @property
    def is_open(self) -> bool:
        return not self.shut.is_set() and time.monotonic() < self.opened + self.limit


class Agent:
    def __init__(
        self,
        account: ContestState,
        player: Player,
        seed: int,
        send: Callable[[str], Awaitable[None]],
        warn: Callable[[Message], None],
    ) -> None:
        self.account = account
        self.timings: list[ReplyTiming] = []
        self.costs: list[Cost] = []
        self._player, self._send, self._warn = player, send, warn
        self._logic, self._random = LogicBot(seed), RandomBot(seed)

    async def speak(
        self, whisper: bool, round_: int, info: LiveInfo, window: ReplyDeadline, in_turns: bool
    ) -> str:
        """What the server took it to say."""
        account = self.account
        request, view = account.speak(whisper, round_), account.view
        text, reply, source = "", Reply(Words("")), ReplySource.PLAYER
        if not has_last_word(view, request):
            others = tuple(name for name in account.names if name != info.agent)
            allowance = LengthLimit(account.setting.of(whisper).max_length, info.remain_length or 0, others)
            fitter = SpeechFitter(view, account.seat, allowance)
            reply, fallback, source = await self._ask(view, request, window)
            text = fitter.fit(_text(reply))
            if _text(reply) and not text:
                text = fitter.fit(_text(fallback))
        if text in (OVER, SKIP) or adds_nothing(view, request, text):
            text = SKIP if in_turns and info.remain_skip and info.remain_count else OVER
        sent = await self._answer(text, window, source)
        account.spoke(request, text if sent else SKIP, reply.notes if sent else ())
        return text if sent else SKIP

    async def choose(self, action: Action, window: ReplyDeadline) -> None:
        request = self.account.choose(action)
        reply, _, source = await self._ask(self.account.view, request, window)
        target = reply.answer
        assert isinstance(target, int)
        if await self._answer(self.account.names[target - 1], window, source):
            self.account.chose(request, target, reply.notes)

    def leave(self) -> None:
        self._player.leave()

    async def _answer(self, text: str, window: ReplyDeadline, source: ReplySource) -> bool:
        # A packet that came while this thread was busy must be read before anything is sent.
        await asyncio.sleep(0.001)
        if sent := window.is_open:
            await self._send(text)
        seconds = time.monotonic() - window.opened
        self.timings.append(ReplyTiming(seconds, window.limit, source if sent else ReplySource.MISSED))
        if not sent:
            self._warn(Message("aiwolf.turn_missed"))
        return sent

    async def _ask(
        self, view: View, request: Request, window: ReplyDeadline
    ) -> tuple[Reply, Reply, ReplySource]:
        """The reply, the fallback, and where the reply came from."""
        fallback = await self._fallback(view, request)
        if isinstance(self._player, LogicBot):
            return fallback, fallback, ReplySource.PLAYER
        asking = asyncio.create_task(self._checked(self._player, view, request))
        shut = asyncio.create_task(window.shut.wait())
        try:
            left = window.deadline - time.monotonic()
            await asyncio.wait((asking, shut), timeout=left, return_when=asyncio.FIRST_COMPLETED)
            answered = asking.done()
        finally:
            # Not awaited: a model that is stuck may be slow to stop, too.
            asking.cancel()
            shut.cancel()
        if answered and (reply := asking.result()):
            self.costs += (note for note in reply.notes if isinstance(note, Cost))
            return reply, fallback, ReplySource.PLAYER
        if not answered and window.is_open:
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
        except Exception as error:  # Whatever it is, leaving would abort the game for everybody.
            cause = error if isinstance(error, WolfdeskError) else f"{error!r}."
            self._warn(Message("aiwolf.player_failed", error=cause))
            return None
        return reply


def _text(reply: Reply) -> str:
    return reply.answer.text if isinstance(reply.answer, Words) else ""
