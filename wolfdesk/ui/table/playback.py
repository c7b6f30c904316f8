"""Tells a table's game at a pace that a person can read: a letter, a ballot, an event at a time.

Every wait comes from something that the viewer sees. A secret step adds none, so the pace gives none away.
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Viewer
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language, View
from wolfdesk.table import Shown, Signal, Speaking, Table, Thinking

_LETTERS_A_SECOND: dict[Language, int] = {"en": 36, "ja": 16}
_TICK = 0.05


@dataclass(frozen=True)
class Opened:
    """A game or a viewer other than the last. All that was drawn before it must go."""

    view: View


@dataclass
class Tempo:
    speed: float
    running: asyncio.Event
    """Clear while the game is paused."""


class Playback:
    """One viewer's telling. The table runs at most a step ahead, so a model works while people read."""

    def __init__(
        self,
        table: Table,
        viewer: Viewer,
        told: int | None,
        tempo: Tempo,
        emit: Callable[[Opened | Signal], None],
    ) -> None:
        """It opens after the first `told` public events, or after them all."""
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
        self._unwatch = table.watch(viewer, self._receive)
        untold = [] if told is None else _public_places(self.latest)[told:]
        self._shown = untold[0] if untold else len(self.latest.events)
        if self.is_level:
            self._level.set()
        emit(Opened(self.so_far()))
        self._telling = asyncio.create_task(self._tell())

    @property
    def told(self) -> int:
        """The public events shown so far, which is the same moment in every view."""
        return len(_public_places(self.so_far()))

    @property
    def is_level(self) -> bool:
        return self._shown == len(self.latest.events)

    async def level(self) -> None:
        """Waits until all that has happened is shown, or until this telling is closed."""
        await self._level.wait()

    def close(self) -> None:
        self._unwatch()
        self._telling.cancel()
        self._level.set()

    def _receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                self.latest, self._speaking = signal.view, None
                (self._level.set if self.is_level else self._level.clear)()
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
        if isinstance(event, ev.Speech | ev.Whisper) and event.speaker != self.latest.viewer:
            if not self._typed:
                self._think((event.speaker,))
                await self._wait(0.6)
            while self._typed < len(event.text):
                await self._type(Speaking(event.speaker, event.text))
        self._think(())
        self._shown, self._typed = self._shown + 1, 0
        view = self.so_far()
        self._emit(Shown(view))
        if self.is_level:
            self._level.set()
        thought = sum(len(note.text) for note in view.notes_on(self._shown - 1) if isinstance(note, Thought))
        await self._wait(_seconds_on(event) + min(5, thought / self._rate))

    async def _type(self, speech: Speaking) -> None:
        self._typed = min(len(speech.text), self._typed + self._rate * self._tempo.speed * _TICK)
        self._emit(Speaking(speech.seat, speech.text[: math.ceil(self._typed)]))
        await self._wait(_TICK * self._tempo.speed if self._typed < len(speech.text) else 0)

    def _think(self, seats: tuple[Seat, ...]) -> None:
        if seats != self._shown_thinking:
            self._shown_thinking = seats
            self._emit(Thinking(seats))

    async def _wait(self, seconds: float) -> None:
        await asyncio.sleep(seconds / self._tempo.speed)
        await self._tempo.running.wait()

    @property
    def _rate(self) -> int:
        return _LETTERS_A_SECOND[self.latest.header.language]

    def so_far(self) -> View:
        notes = tuple(note for note in self.latest.notes if note.anchor < self._shown)
        return replace(self.latest, events=self.latest.events[: self._shown], notes=notes)


def _public_places(view: View) -> list[int]:
    return [index for index, event in enumerate(view.events) if event.audience == PUBLIC]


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
