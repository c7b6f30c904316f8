"""Predicts who is asked next, so that players keep the right caches and update them in idle time."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Bid, Request, Speak, Words
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.players.player import Player, Preparer


class Prefetcher:
    def __init__(self, players: Mapping[Seat, Player]) -> None:
        self._players = {seat: player for seat, player in players.items() if isinstance(player, Preparer)}
        self._order: list[Seat] = []
        self._opened: dict[Seat, Request] = {}
        self._secret_steps = 0

    @property
    def may_use_pause(self) -> bool:
        """Whether players may prepare during a pause. False after a hidden night's first step."""
        return self._secret_steps <= 1

    def update(self, record: View, opened: Sequence[Request | Bid], hides_nights: bool) -> None:
        """Tells each player how soon it is needed. Call it at each step, with the open requests."""
        if not self._players:
            return
        is_secret = record.board.phase is Phase.NIGHT and hides_nights
        self._secret_steps = self._secret_steps + 1 if is_secret else 0
        if is_secret:
            # If the real actors were prepared but not the decoys, the night's length would reveal them.
            opened = ()
        self._opened = {request.seat: request for request in opened if not isinstance(request, Bid)}
        alive = record.board.alive
        coming = dict.fromkeys([*_coming(record, opened), *alive])
        self._order = [seat for seat in coming if seat in self._players and seat in alive]
        together = {request.seat for request in opened}
        for turns, seat in enumerate(self._order, 1):
            self._players[seat].expect(0 if seat in together else turns)

    @asynccontextmanager
    async def preparing(self, view_of: Callable[[Seat], View]) -> AsyncIterator[None]:
        """Lets the players prepare while the block runs, in the order in which they are needed."""

        async def prepare() -> None:
            for seat in self._order:
                # Ignore errors: the real request will raise the same one, at a time that reveals nothing.
                with suppress(WolfdeskError):
                    await self._players[seat].prepare(view_of(seat), self._opened.get(seat))

        if not self._order:
            yield
            return
        task = asyncio.create_task(prepare())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])
        if not task.cancelled():
            task.result()


def _coming(record: View, opened: Sequence[Request | Bid]) -> list[Seat]:
    """The seats that are asked now, then the next speakers, found by playing on with empty speeches."""
    seats = [request.seat for request in opened]
    if _is_a_speech(opened) and record.header.seed is not None:
        machine = Machine.replay(record.header.village, record.header.seed, record.events)
        while _is_a_speech(machine.requests):
            machine.answer([Words("")])
            seats += [request.seat for request in machine.requests if request.audience == PUBLIC]
    return seats


def _is_a_speech(opened: Sequence[Request | Bid]) -> bool:
    return any(isinstance(request, Speak) and request.audience == PUBLIC for request in opened)
