"""Runs one game: asks the players, applies their answers, saves each step, and only then shows it.

A speech that is not yet saved, such as one written ahead, is asked for again on resume. The requests of a
ballot or a night run concurrently. Their answers are saved as they arrive, and published together.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Protocol, TypeAlias, TypeVar

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC, Event, Viewer, sees
from wolfdesk.game.notes import Note, Suspicion
from wolfdesk.game.prompt_log import PromptCompressor
from wolfdesk.game.requests import Answer, Bid, Choose, Interjection, Request, Speak, Words
from wolfdesk.game.roles import Power, Seat
from wolfdesk.game.state_machine import DivergenceError, Machine, check
from wolfdesk.game.statements import Control
from wolfdesk.game.view import View
from wolfdesk.keep_awake import awake
from wolfdesk.language.reader import heard
from wolfdesk.library.store import GameId
from wolfdesk.players.bidding import urge
from wolfdesk.players.decoys import decoys, potion_decoys
from wolfdesk.players.model_reader import ModelReader
from wolfdesk.players.player import Bidder, Interjector, Player, Preparer, Reply, Suspecter
from wolfdesk.players.prefetch import Prefetcher
from wolfdesk.players.withholding import Ping, models_follow_sides, withholding

T = TypeVar("T")


@dataclass(frozen=True)
class Shown:
    """The viewer's whole view after a saved step. This signal ends any speech that was streaming."""

    view: View


@dataclass(frozen=True)
class Thinking:
    """The seats that are deciding something, as far as the viewer may know. Replaces the last such signal."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Speaking:
    """A speech, or the part of it typed so far. The text is provisional until it is `Shown`."""

    seat: Seat
    text: str


Signal: TypeAlias = Shown | Thinking | Speaking


Pace: TypeAlias = Callable[[], Awaitable[None]]
"""A wait before each step, by which a front end pauses or slows the game."""


class GameStore(Protocol):
    """The methods of `Library` that a table uses."""

    def load(self, game: GameId) -> View: ...

    def append(self, game: GameId, start: int, events: Sequence[Event], notes: Sequence[Note]) -> None: ...

    def hold(self, game: GameId, seat: Seat, answer: Answer, notes: Sequence[Note]) -> None: ...

    def held(self, game: GameId) -> dict[Seat, tuple[Answer, tuple[Note, ...]]]: ...


class Watcher:
    """Signals what one viewer may see, and only when that changes: a repeat would reveal a secret step."""

    def __init__(self, viewer: Viewer, listener: Callable[[Signal], None]) -> None:
        self.viewer = viewer
        self._listener = listener
        self._shown = 0
        self._thinking: tuple[Seat, ...] = ()

    def show(self, record: View) -> None:
        view = record.shown_to(self.viewer)
        if len(view.events) > self._shown:
            self._shown = len(view.events)
            self._listener(Shown(view))

    def wait_for(self, requests: list[Request]) -> None:
        seats = tuple(request.seat for request in requests if sees(self.viewer, request.audience))
        if seats != self._thinking:
            self._thinking = seats
            self._listener(Thinking(seats))

    def hear(self, request: Request, text: str) -> None:
        if sees(self.viewer, request.audience):
            self._listener(Speaking(request.seat, text))


class Table:
    """One game in play, for use from one event loop. Cancel `run` to stop: nothing is saved after that."""

    def __init__(
        self, library: GameStore, game: GameId, players: Mapping[Seat, Player], servers: Sequence[Ping] = ()
    ) -> None:
        """`servers` pings every server that the game could use, whatever the deal. See `withholding`."""
        self.game = game
        self.record = library.load(game)
        self.readouts = False
        """Whether to note each player's suspicions at its speeches and votes. May be changed in play."""
        self.prefetch = True
        """Whether players prepare or write ahead while the table waits on a person or on `pace`."""
        self.reader: ModelReader | None = None
        """A loaded model that can read what a person types."""
        self._library = library
        self._compress = PromptCompressor(self.record)
        self._players = players
        self._servers = servers
        self._machine = machine_for(game, self.record)
        self._prefetcher = Prefetcher(players)
        self._watchers: list[Watcher] = []
        self._waiting: list[Request] = []
        one_night = self.record.header.village.one_night
        self._shown = self.record.short_of_first_dawn() if one_night else self.record
        """The record as shown to watchers and players. In a one-night game the first dawn is held back until
        the decoy requests have run, so that the timing does not reveal whether anybody acted at night.
        """

    def watch(self, viewer: Viewer, listener: Callable[[Signal], None]) -> Callable[[], None]:
        """Sends the game so far at once, then each change. Returns a function that stops the signals.

        While a person plays, only their view and the public one can be watched.
        """
        watcher = Watcher(viewer, listener)
        watcher.show(self._shown)
        watcher.wait_for(self._waiting)
        self._watchers.append(watcher)
        return lambda: self._watchers.remove(watcher)

    async def run(self, pace: Pace | None = None) -> View:
        """Plays to the end, and returns the record."""
        try:
            with awake():
                await self._play(pace)
        finally:
            self._wait_for([])
            for player in self._players.values():
                player.leave()
        return self.record

    @property
    def _hides_nights(self) -> bool:
        """Whether a person or a watcher must be kept from learning who acts at night."""
        return bool(self.record.confined_to) or any(watcher.viewer != ALL for watcher in self._watchers)

    def _decoys(self, night: View, actions: int) -> tuple[list[Request], list[Request]]:
        return decoys(night, actions) if self._hides_nights else ([], [])

    async def _play(self, pace: Pace | None) -> None:
        if self._shown is not self.record:
            self._prefetcher.update(self._shown, (), self._hides_nights)
            await self._pause(pace)
            for decoy in chain(*self._decoys(self._shown, 0)):
                await self._ask_decoy(decoy)
            self._show()
        while opened := self._machine.requests:
            self._prefetcher.update(self.record, opened, self._hides_nights)
            requests = [request for request in opened if not isinstance(request, Bid)]
            if bids := [request for request in opened if isinstance(request, Bid)]:
                # Bids are not displayed, so pause only if the person must read the last speech and bid.
                if any(bid.seat == self.record.person for bid in bids):
                    await self._pause(pace)
                async with withholding(self._shown, self._servers):
                    replies = await _together(map(self._bid, bids))
                self._advance(replies)
            elif pace and self._may_write_ahead(requests[0]):
                if reply := await self._write_ahead(requests[0], pace):
                    self._advance([reply])
                else:
                    await self._interject(requests[0])
            else:
                await self._pause(pace)
                if not await self._interject(requests[0]):
                    replies = await self._ask_all(requests)
                    await self._pad_potions(requests[0], replies)
                    self._advance(replies)

    def _interjector(self, request: Request) -> Seat | None:
        """The seat of a person who wants to speak ahead of this request, and may."""
        for seat in request.open_to if isinstance(request, Speak) else ():
            if isinstance(player := self._players[seat], Interjector) and player.wants_floor(request):
                return seat
        return None

    async def _interject(self, request: Request) -> bool:
        """Lets a person speak ahead of this request. Returns whether they did."""
        if not (seat := self._interjector(request)):
            return False
        own = Speak(seat, request.day, request.phase, 0, request.audience)
        reply = await self._answer(own, partial(self._hear, own))
        assert isinstance(reply.answer, Words)
        if reply.answer.text:
            self._advance([reply], [Interjection(seat, reply.answer)])
        return bool(reply.answer.text)

    async def _pad_potions(self, asked: Request, replies: list[Reply]) -> None:
        """Before a hidden night's last step is saved, spends the time that any unasked witch would have."""
        has_witch = self.record.header.village.with_power(Power.POTIONS)
        if has_witch and self._hides_nights and isinstance(asked, Choose) and asked.audience != PUBLIC:
            step = machine_for(self.game, self.record).answer([reply.answer for reply in replies])
            for together in potion_decoys(self.record, step):
                await _together(map(self._ask_decoy, together))

    async def _pause(self, pace: Pace | None) -> None:
        if pace:
            async with self._idle_time(self.prefetch and self._prefetcher.may_use_pause):
                await pace()

    def _may_write_ahead(self, request: Request) -> bool:
        """Whether to start a speech during the pause before it.

        Not for a whisper in a hidden night: decoys never start early, so timing would reveal the wolf count.
        """
        allowed = request.audience == PUBLIC or not self._hides_nights
        ready = self.prefetch and isinstance(self._players[request.seat], Preparer)
        return isinstance(request, Speak) and allowed and ready

    async def _write_ahead(self, request: Request, pace: Pace) -> Reply | None:
        """Asks for a speech during the pause. Its text and any error are held back until the pause ends.

        If a person wants the floor by then, the speech is dropped, since it would not answer them.
        """
        early: list[str] = []
        paused = True

        def say(text: str) -> None:
            (early.append if paused else partial(self._hear, request))(text)

        writing = asyncio.create_task(self._answer(request, say))
        waiting = asyncio.ensure_future(pace())
        try:
            await asyncio.wait([writing, waiting], return_when=asyncio.FIRST_COMPLETED)
            async with self._idle_time(not waiting.done()):
                await waiting
            if self._interjector(request):
                return None
            paused = False
            self._wait_for([request])
            for text in early:
                say(text)
            reply = await writing
        finally:
            writing.cancel()
            waiting.cancel()
            await asyncio.gather(writing, waiting, return_exceptions=True)
        self._wait_for([])
        return reply

    def _idle_time(self, used: bool) -> AbstractAsyncContextManager[None]:
        return self._prefetcher.preparing(self._view) if used else nullcontext()

    async def _bid(self, request: Bid) -> Reply:
        player, view = self._players[request.seat], self._view(request.seat)
        return Reply(await player.bid(view, request) if isinstance(player, Bidder) else urge(view, request))

    async def _ask_all(self, requests: list[Request]) -> list[Reply]:
        replies = {seat: Reply(*held) for seat, held in self._library.held(self.game).items()}
        person = self.record.person

        def unanswered() -> list[Request]:
            return [request for request in requests if request.seat not in replies]

        def show_waiting() -> None:
            """Shows who is thinking. If speed could reveal sides, all models stay listed until the end."""
            waiting = unanswered()
            if waiting and models_follow_sides(self._shown):
                waiting = [request for request in requests if request in waiting or request.seat != person]
            self._wait_for(waiting)

        async def ask(request: Request) -> None:
            reply = await self._answer(request, partial(self._hear, request))
            if len(requests) > 1:
                self._library.hold(self.game, request.seat, reply.answer, reply.notes)
            replies[request.seat] = reply
            show_waiting()

        is_choice = isinstance(requests[0], Choose)
        whispers, choices = self._decoys(self.record, len(requests)) if is_choice else ([], [])
        for decoy in whispers:
            await self._ask_decoy(decoy)
        show_waiting()
        asks_person = any(request.seat == person for request in unanswered())
        async with self._idle_time(self.prefetch and asks_person):
            await _together([*map(ask, unanswered()), *map(self._ask_decoy, choices)])
        return [replies[request.seat] for request in requests]

    async def _answer(self, request: Request, say: Callable[[str], None]) -> Reply:
        """Calls `_reply`, holding back any error or streamed text that could reveal a role to a person."""
        # Only a daytime speech points to one seat, since everybody votes and the wolves act every night.
        singled_out = isinstance(request, Speak) and request.seat != self.record.person
        pinged = self._servers if singled_out and request.audience == PUBLIC else ()
        held: list[str] = []
        holds_back = pinged and models_follow_sides(self._shown)
        async with withholding(self._shown, pinged):
            reply = await self._reply(request, held.append if holds_back else say)
        for text in held:
            say(text)
        return reply

    async def _reply(self, request: Request, say: Callable[[str], None]) -> Reply:
        view, player = self._view(request.seat), self._players[request.seat]
        reply = await player.reply(view, request, say)
        check(request, reply.answer)
        if isinstance(words := reply.answer, Words) and not reply.declared:
            controls = (said for said in words.statements if isinstance(said, Control))
            said = (*heard(view, request.seat, words.text), *controls)
            reply = replace(reply, answer=Words(words.text, said))
        passed = isinstance(words, Words) and not words.text and view.header.village.has_open_floor
        if self.readouts and request.audience == PUBLIC and isinstance(player, Suspecter) and not passed:
            reply = replace(reply, notes=(*reply.notes, await player.suspect(view, request)))
        return reply

    async def _ask_decoy(self, decoy: Request) -> None:
        async with withholding(self._shown):
            await self._players[decoy.seat].reply(self._view(decoy.seat), decoy, lambda _: None)

    def _view(self, seat: Seat) -> View:
        """A seat's view without the suspicion readouts, which must never affect the game."""
        view = self._shown.seen_by(seat)
        return replace(view, notes=tuple(note for note in view.notes if not isinstance(note, Suspicion)))

    def _advance(self, replies: list[Reply], instead: Sequence[Interjection] = ()) -> None:
        """Applies the answers to the open requests, saves what happened, and then shows it."""
        before, start = self.record, len(self.record.events)
        events = self._machine.answer(instead or [reply.answer for reply in replies])
        notes = tuple(
            replace(self._compress(note), anchor=index)
            for index, reply in enumerate(replies, start)
            for note in reply.notes
        )
        self._library.append(self.game, start, events, notes)
        self.record = replace(before, events=before.events + events, notes=before.notes + notes)
        for seat in self.record.board.deaths:
            if before.board.may_still_act(seat) and not self.record.board.may_still_act(seat):
                self._players[seat].leave()
        self._show()

    def _show(self) -> None:
        self._shown = self.record
        for watcher in self._watchers:
            watcher.show(self.record)

    def _wait_for(self, requests: list[Request]) -> None:
        self._waiting = requests
        for watcher in self._watchers:
            watcher.wait_for(requests)

    def _hear(self, request: Request, text: str) -> None:
        for watcher in self._watchers:
            watcher.hear(request, text)


async def _together(steps: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Runs the steps concurrently. The first to fail cancels the rest, and its error is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(step) for step in steps]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from failures.exceptions[0].__cause__
    return [task.result() for task in tasks]


def machine_for(game: GameId, record: View) -> Machine:
    """The rules' state after a saved game's events. Raises if the game cannot be resumed."""
    if record.header.seed is None:
        raise WolfdeskError("game.no_seed", game=game)
    try:
        return Machine.replay(record.header.village, record.header.seed, record.events)
    except DivergenceError as error:
        raise WolfdeskError("game.cannot_replay", game=game, error=error) from error
