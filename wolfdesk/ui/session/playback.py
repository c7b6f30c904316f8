"""Tells a table's game at a pace that a person can read: a letter, a ballot, an event at a time.

Every wait comes from something that the viewer sees. A secret step adds none, so the pace gives none away.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Viewer, sees
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language, View
from wolfdesk.table import Shown, Signal, Speaking, Thinking

_LETTERS_A_SECOND: dict[Language, int] = {"en": 36, "ja": 16}
_TICK = 0.05


@dataclass(frozen=True)
class Opened:
    """A game or a viewer other than the last. All that was drawn before it must go."""

    view: View


class PlaybackSource(Protocol):
    """A table or a recording."""

    def watch(self, viewer: Viewer, listener: Callable[[Signal], None]) -> Callable[[], None]: ...


@dataclass
class Tempo:
    speed: float = 1
    running: asyncio.Event = field(default_factory=asyncio.Event)
    """Clear while the game is paused."""
    stepping: asyncio.Event = field(default_factory=asyncio.Event)
    _steps: int = 0

    def run(self, running: bool) -> None:
        self._steps = 0
        self.stepping.clear()
        (self.running.set if running else self.running.clear)()

    def step(self) -> None:
        """Lets one more event be told, at once, and then pauses."""
        self._steps += 1
        self.stepping.set()
        self.running.set()

    def count_step(self) -> None:
        if self._steps == 1:
            self.run(False)
        self._steps = max(0, self._steps - 1)


class Playback:
    """One viewer's telling. The table runs at most a step ahead, so a model works while people read."""

    def __init__(
        self,
        source: PlaybackSource,
        viewer: Viewer,
        start: Callable[[View], int],
        tempo: Tempo,
        emit: Callable[[Opened | Signal], None],
    ) -> None:
        """`start` says after how many of the viewer's events it opens."""
        self.latest: View
        self._tempo = tempo
        self._emit = emit
        self._shown = 0
        self._typed = 0.0
        self._speaking: Speaking | None = None
        self._thinking: tuple[Seat, ...] = ()
        self._shown_thinking: tuple[Seat, ...] = ()
        self._news = asyncio.Event()
        self._level = asyncio.Event()
        # Not the table's record, which can be ahead of what may be shown.
        self._unwatch = source.watch(viewer, self._receive)
        self._reach(start(self.latest))
        emit(Opened(self.so_far()))
        self._telling = asyncio.create_task(self._tell())

    @property
    def told(self) -> int:
        """The public events shown so far, which is the same moment in every view."""
        return len(places(self.so_far(), PUBLIC))

    @property
    def is_level(self) -> bool:
        return self._shown == len(self.latest.events)

    async def level(self) -> None:
        """Waits until all that has happened is shown, or until this telling is closed."""
        await self._level.wait()

    def seek(self, shown: int) -> None:
        self._telling.cancel()
        self._typed = 0
        self._think(())
        self._reach(shown)
        self._emit(Shown(self.so_far()))
        self._telling = asyncio.create_task(self._tell())

    def close(self) -> None:
        self._unwatch()
        self._telling.cancel()
        self._level.set()

    def _reach(self, shown: int) -> None:
        """Bids pass unseen, so they hold up neither the telling nor the table."""
        events = self.latest.events
        while shown < len(events) and isinstance(events[shown], ev.BidMade):
            shown += 1
        self._shown = shown
        (self._level.set if self.is_level else self._level.clear)()

    def _receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                self.latest, self._speaking = signal.view, None
                self._reach(self._shown)
            case Thinking():
                self._thinking = signal.seats
            case Speaking():
                self._speaking = signal
        self._news.set()

    async def _tell(self) -> None:
        if not self.is_level:
            await self._wait(1)
        while True:
            await self._tempo.running.wait()
            if not self.is_level:
                await self._show(self.latest.events[self._shown])
                continue
            self._think(self._thinking)
            if self._speaking and self._typed < len(self._speaking.text):
                await self._type(self._speaking)
            else:
                self._news.clear()
                await self._news.wait()

    async def _show(self, event: ev.Event) -> None:
        if isinstance(event, ev.Speech | ev.Whisper) and event.speaker != self.latest.confined_to:
            if not self._typed:
                self._think((event.speaker,))
                await self._wait(0.6)
            while self._typed < len(event.text):
                await self._type(Speaking(event.speaker, event.text))
        self._think(())
        index, self._typed = self._shown, 0
        self._reach(index + 1)
        self._tempo.count_step()
        self._emit(Shown(view := self.so_far()))
        thought = sum(len(note.text) for note in view.notes_on(index) if isinstance(note, Thought))
        await self._wait(_seconds_on(event) + min(5, thought / self._rate))

    async def _type(self, speech: Speaking) -> None:
        letters = math.inf if self._tempo.stepping.is_set() else self._rate * self._tempo.speed * _TICK
        self._typed = min(len(speech.text), self._typed + letters)
        self._emit(Speaking(speech.seat, speech.text[: math.ceil(self._typed)]))
        await self._wait(_TICK * self._tempo.speed if self._typed < len(speech.text) else 0)

    def _think(self, seats: tuple[Seat, ...]) -> None:
        if seats != self._shown_thinking:
            self._shown_thinking = seats
            self._emit(Thinking(seats))

    async def _wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds / self._tempo.speed):
                await self._tempo.stepping.wait()
        await self._tempo.running.wait()

    @property
    def _rate(self) -> int:
        return _LETTERS_A_SECOND[self.latest.header.language]

    def so_far(self) -> View:
        return self.latest.after(self._shown)


def places(view: View, viewer: Viewer) -> list[int]:
    """Where the events that another viewer sees stand among this view's."""
    return [index for index, event in enumerate(view.events) if sees(viewer, event.audience)]


def after_public(told: int | None, view: View) -> int:
    """How many events there are before the next public one, once `told` have been. None is all of them."""
    untold = [] if told is None else places(view, PUBLIC)[told:]
    return untold[0] if untold else len(view.events)


def _seconds_on(event: ev.Event) -> float:
    match event:
        case ev.Vote() | ev.PeaceVote():
            return 0.8
        case ev.PhaseBegan(phase=ev.Phase.NIGHT):
            # The bots' secret steps run behind this.
            return 3.5
        case ev.PhaseBegan() | ev.Speech() | ev.Whisper():
            return 1.5
    return 2.6
