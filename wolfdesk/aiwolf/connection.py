"""One connection, which is one seat in one game.

The server matches replies to requests by order alone. So one task reads the socket and answers liveness
checks at once, while another works through the packets and replies only to those that want it.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from wolfdesk.aiwolf import live_packets
from wolfdesk.aiwolf.agent import Agent, ReplyDeadline
from wolfdesk.aiwolf.game_setup import language_in
from wolfdesk.aiwolf.game_state import ACTIONS, ContestState
from wolfdesk.aiwolf.live_packets import Kind, LivePacket
from wolfdesk.aiwolf.outcome import ContestResult
from wolfdesk.aiwolf.server import TOKEN_ADVICE, ContestServer
from wolfdesk.aiwolf.speak_anytime import SpeakTimer
from wolfdesk.aiwolf.team import ContestTeam
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.randomness import draw
from wolfdesk.game.view import View
from wolfdesk.library.codec import MalformedError
from wolfdesk.library.safe_text import OneLine, one_line
from wolfdesk.library.store import GameId, Library

_CLOSING_REQUESTS = (Kind.NAME, Kind.TALK_PHASE_END, Kind.WHISPER_PHASE_END, Kind.FINISH)


class Listener(Protocol):
    """Receives each connection's status messages, its game so far, and its result."""

    def tell(self, connection: str, news: Message) -> None: ...

    def show(self, connection: str, record: View) -> None: ...

    def close(self, result: ContestResult) -> None:
        """Called when a seat has left a game, however it ended."""


@dataclass(frozen=True)
class _Arrival:
    packet: LivePacket
    time: float
    closed: asyncio.Event


class Connection:
    def __init__(
        self,
        server: ContestServer,
        name: str,
        team: ContestTeam,
        seed: int,
        library: Library,
        listener: Listener,
    ) -> None:
        self._server, self._name, self._team, self._seed = server, name, team, seed
        self._library, self._listener = library, listener
        self._inbox: asyncio.Queue[_Arrival | MalformedError | None] = asyncio.Queue()
        self._agent: Agent | None = None
        self._timer: SpeakTimer | None = None
        self._server_game = ""
        self._game: GameId | None = None
        self._saved_counts = (0, 0)
        self._warned: set[str] = set()

    @property
    def is_seated(self) -> bool:
        return self._agent is not None

    async def play(self) -> None:
        """Plays one game. Raises only if none began: a later failure costs at most that game."""
        finished = False
        async with await self._server.connect() as socket:
            self._listener.tell(self._name, Message("aiwolf.connected", server=self._server))
            reading = asyncio.create_task(self._read(socket))
            try:
                finished = await self._work(socket)
            finally:
                reading.cancel()
                self._leave(finished)
        if not self._agent:
            raise WolfdeskError("aiwolf.closed_early", server=self._server, advice=TOKEN_ADVICE)
        if not finished:
            self._warn(Message("aiwolf.connection_lost"))

    async def _read(self, socket: ClientConnection) -> None:
        closed = asyncio.Event()
        try:
            with suppress(ConnectionClosed):
                async for frame in socket:
                    try:
                        packet = live_packets.read(frame)
                    except MalformedError as error:
                        self._inbox.put_nowait(error)
                        continue
                    if packet and packet.request in _CLOSING_REQUESTS:
                        closed.set()
                        closed = asyncio.Event()
                    if packet and packet.request is Kind.NAME:
                        await socket.send(self._name)
                    elif packet:
                        self._inbox.put_nowait(_Arrival(packet, time.monotonic(), closed))
        finally:
            closed.set()
            self._inbox.put_nowait(None)

    async def _work(self, socket: ClientConnection) -> bool:
        """Handles packets until the connection or the game ends. Returns True if the game did."""

        async def send(text: str) -> None:
            # `_read` notices the closed connection too, and the packets already queued must be handled.
            with suppress(ConnectionClosed):
                await socket.send(text)

        while arrival := await self._next():
            try:
                if isinstance(arrival, MalformedError):
                    raise arrival
                if self._agent:
                    await self._handle(self._agent, arrival)
                else:
                    self._agent = self._join(arrival.packet, send)
            except MalformedError as error:
                problem = Message("aiwolf.malformed", server=self._server, cause=OneLine(error.message, 300))
                if not self._agent:
                    raise WolfdeskError("aiwolf.not_a_contest_server", problem=problem) from error
                # Skip the packet: no reply costs at most a turn, but an unexpected reply aborts the game.
                self._warn(Message("aiwolf.packet_skipped", problem=problem))
            if isinstance(arrival, _Arrival) and arrival.packet.request is Kind.FINISH:
                return True
            self._save()
        return False

    async def _next(self) -> _Arrival | MalformedError | None:
        """The next packet, or None once closed. In a speak-anytime phase, the seat speaks while it waits."""
        while self._inbox.empty() and self._agent and (timer := self._timer) and timer.wants_to_speak:
            with suppress(TimeoutError):
                async with asyncio.timeout(timer.wait):
                    return await self._inbox.get()
            if timer.wants_to_speak:
                deadline = timer.next_deadline()
                timer.spoke(await self._agent.speak(timer.whisper, timer.round, timer.info, deadline, False))
        return await self._inbox.get()

    def _join(self, packet: LivePacket, send: Callable[[str], Awaitable[None]]) -> Agent:
        if packet.request is not Kind.INITIALIZE or not packet.info or not packet.setting:
            raise MalformedError("aiwolf.no_initialize")
        team = self._team
        language = team.language or language_in(packet.info) or team.usual_language
        state = ContestState(packet.info, packet.setting, language, team.holder)
        self._server_game = one_line(packet.info.game_id)
        player = team.player(replace(state.view.header, seed=self._seed), state.seat)
        return Agent(state, player, self._seed, send, self._warn)

    async def _handle(self, agent: Agent, arrival: _Arrival) -> None:
        packet, setting = arrival.packet, agent.state.setting
        kind, info = packet.request, packet.info
        assert info
        whisper = kind.startswith("WHISPER")
        timer, self._timer = self._timer, self._timer if kind.endswith("BROADCAST") else None
        agent.state.hear(packet)
        deadline = ReplyDeadline(arrival.time, setting.timeout.action / 1000, arrival.closed)
        match kind:
            case Kind.TALK | Kind.WHISPER:
                round_ = setting.of(whisper).max_count.per_agent - (info.remain_count or 0)
                await agent.speak(whisper, max(round_, 1), info, deadline, True)
            case Kind.VOTE | Kind.DIVINE | Kind.GUARD | Kind.ATTACK:
                await agent.choose(ACTIONS[kind], deadline)
            case Kind.TALK_PHASE_START | Kind.WHISPER_PHASE_START:
                chance = draw(self._seed, "floor", info.day, whisper)
                rules = setting.of(whisper)
                self._timer = SpeakTimer(whisper, rules, info, deadline, self._team.pause, chance)
            case Kind.TALK_BROADCAST | Kind.WHISPER_BROADCAST if timer:
                timer.hear(info, packet.new_whisper if whisper else packet.new_talk)
        if not info.status_map.get(info.agent):
            agent.leave()

    def _save(self) -> None:
        """Shows and saves any new events. After a failure, the next call saves those events too."""
        if not self._agent:
            return
        record, (events, notes) = self._agent.state.record, self._saved_counts
        if len(record.events) == events:
            return
        self._listener.show(self._name, record)
        for seat in sorted(record.board.dropped):
            self._warn(Message("aiwolf.dropped_out", name=record.header.name(seat)))
        try:
            if self._game is None:
                self._game = self._library.create(record)
            else:
                self._library.append(self._game, events, record.events[events:], record.notes[notes:])
            self._saved_counts = len(record.events), len(record.notes)
        except WolfdeskError as error:
            self._warn(Message("aiwolf.unsaved", error=error))

    def _leave(self, finished: bool) -> None:
        if agent := self._agent:
            agent.leave()
            agent.state.close()
            self._save()
            record, figures = agent.state.record, (tuple(agent.timings), tuple(agent.costs))
            result = ContestResult(self._name, self._game, self._server_game, record, finished, *figures)
            self._listener.close(result)

    def _warn(self, news: Message) -> None:
        """Reports each distinct warning only once per game."""
        if str(news) not in self._warned:
            self._warned.add(str(news))
            self._listener.tell(self._name, news)
