"""Shows a game at a pace that a person can read: a letter, a ballot or an event at a time.

Delays depend only on events that the viewer can see, so the pacing reveals no role. The same goes for what
is read aloud.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import Protocol

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Viewer, sees
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language, View
from wolfdesk.language import sentences
from wolfdesk.table import Shown, Signal, Speaking, Thinking
from wolfdesk.ui.session.utterances import Utterances

_LETTERS_A_SECOND: dict[Language, int] = {"en": 36, "ja": 16}
_TICK = 0.05  # Seconds between updates of a speech that is being typed out.
_TICKS_A_REPEAT = 5  # While a voice catches up with its text, repeating the text keeps the face talking.
_PAUSE_AFTER_VOICE = 0.5  # Seconds. A speech that was heard needs no time to be read.


@dataclass(frozen=True)
class Opened:
    """The game or the viewer has changed, so all that was drawn before must be discarded."""

    view: View


class PlaybackSource(Protocol):
    """A `Table` or a `Replay`."""

    def watch(self, viewer: Viewer, listener: Callable[[Signal], None]) -> Callable[[], None]: ...


@dataclass
class Tempo:
    """The playback's speed, and whether it is running, paused or stepping."""

    speed: float = 1
    running: asyncio.Event = field(default_factory=asyncio.Event)
    """Set unless the game is paused."""
    stepping: asyncio.Event = field(default_factory=asyncio.Event)
    _steps: int = 0

    def run(self, running: bool) -> None:
        self._steps = 0
        self.stepping.clear()
        (self.running.set if running else self.running.clear)()

    def step(self) -> None:
        """Lets one more event be shown at once, and then pauses."""
        self._steps += 1
        self.stepping.set()
        self.running.set()

    def count_step(self) -> None:
        if self._steps == 1:
            self.run(False)
        self._steps = max(0, self._steps - 1)


class Playback:
    """Plays a view's events in order. The game runs a step ahead, so models work while the user reads."""

    def __init__(
        self,
        source: PlaybackSource,
        viewer: Viewer,
        start: Callable[[View], int],
        tempo: Tempo,
        utterances: Utterances,
        emit: Callable[[Opened | Signal], None],
    ) -> None:
        """`start` gives the number of the viewer's events that are already shown when it opens."""
        self.latest: View
        self._tempo = tempo
        self._utterances = utterances
        self._emit = emit
        self._shown = 0
        self._letters_typed = 0.0
        self._speaking: Speaking | None = None
        self._thinking: tuple[Seat, ...] = ()
        self._shown_thinking: tuple[Seat, ...] = ()
        self._received = asyncio.Event()
        self._caught_up = asyncio.Event()
        # `watch` sets `latest` at once. The table's own record can be ahead of what may be shown.
        self._unwatch = source.watch(viewer, self._receive)
        self._mark_shown(start(self.latest))
        emit(Opened(self.so_far()))
        self._task = asyncio.create_task(self._play())

    @property
    def public_shown(self) -> int:
        """The number of public events shown so far, which identifies the same moment in every view."""
        return len(indices_seen_by(self.so_far(), PUBLIC))

    @property
    def is_caught_up(self) -> bool:
        return self._shown == len(self.latest.events)

    async def catch_up(self) -> None:
        """Waits until all that has happened is shown, or until the playback is closed."""
        await self._caught_up.wait()

    def seek(self, shown: int) -> None:
        self._task.cancel()
        self._utterances.stop()
        self._letters_typed = 0
        self._show_thinking(())
        self._mark_shown(shown)
        self._emit(Shown(self.so_far()))
        self._task = asyncio.create_task(self._play())

    def close(self) -> None:
        self._unwatch()
        self._task.cancel()
        self._utterances.stop()
        self._caught_up.set()

    def _mark_shown(self, shown: int) -> None:
        """Marks this many events as shown, and any bids or passes after them, which add no wait."""
        events = self.latest.events
        while shown < len(events) and isinstance(events[shown], ev.TurnTaking):
            shown += 1
        self._shown = shown
        (self._caught_up.set if self.is_caught_up else self._caught_up.clear)()

    def _receive(self, signal: Signal) -> None:
        match signal:
            case Shown():
                self.latest, self._speaking = signal.view, None
                self._mark_shown(self._shown)
            case Thinking():
                self._thinking = signal.seats
            case Speaking():
                self._speaking = signal
        self._received.set()

    async def _play(self) -> None:
        if not self.is_caught_up:
            await self._wait(1)
        while True:
            await self._tempo.running.wait()
            if not self.is_caught_up:
                await self._show(self.latest.events[self._shown])
                continue
            self._show_thinking(self._thinking)
            # A voice cannot take words back, so a speech that is to be read waits until it is saved.
            if self._speaking and self._letters_typed < len(self._speaking.text) and not self._reads_aloud:
                await self._type(self._speaking)
            else:
                self._received.clear()
                await self._received.wait()

    async def _show(self, event: ev.Event) -> None:
        was_heard = False
        if isinstance(event, ev.Speech | ev.Whisper) and event.speaker != self.latest.confined_to:
            if not self._letters_typed:
                self._show_thinking((event.speaker,))
                await self._wait(0.6)
            was_heard = await self._deliver(Speaking(event.speaker, event.text))
        self._show_thinking(())
        index, self._letters_typed = self._shown, 0
        self._mark_shown(index + 1)
        self._tempo.count_step()
        self._emit(Shown(view := self.so_far()))
        thought_chars = sum(len(note.text) for note in view.notes_on(index) if isinstance(note, Thought))
        pause = _PAUSE_AFTER_VOICE if was_heard else _pause_seconds(event)
        await self._wait(pause + min(5, thought_chars / self._rate))

    async def _deliver(self, speech: Speaking) -> bool:
        """Types a speech out, reading it aloud if that is wanted. Returns whether its end was read aloud."""
        finished, rest = sentences.split(speech.text)
        spans = list(pairwise(accumulate(map(len, (*finished, rest)), initial=0)))
        done, was_heard = self._letters_typed, False
        while done < len(speech.text):
            if self._reads_aloud:
                start, end = next(span for span in spans if span[1] > done)
                if was_heard := await self._read_aloud(speech, start, end):
                    done = end
            else:
                await self._type(speech)
                done, was_heard = self._letters_typed, False
        return was_heard

    async def _read_aloud(self, speech: Speaking, start: int, end: int) -> bool:
        """Types one sentence while it is said. Returns False if it was cut short, once any pause is over."""
        self._utterances.begin(self.latest.header, speech.seat, speech.text[start:end], self._tempo.speed)
        for tick in count():
            if not (self._reads_aloud and self._tempo.running.is_set()):
                break
            if self._letters_typed < end or tick % _TICKS_A_REPEAT == 0:
                self._letters_typed = min(end, self._letters_typed + self._rate * self._tempo.speed * _TICK)
                self._emit(Speaking(speech.seat, speech.text[: math.ceil(self._letters_typed)]))
            if not self._utterances.poll() and self._letters_typed == end:
                return True
            await asyncio.sleep(_TICK)
        self._utterances.stop()
        await self._tempo.running.wait()
        return False

    @property
    def _reads_aloud(self) -> bool:
        return self._utterances.wanted and not self._tempo.stepping.is_set()

    async def _type(self, speech: Speaking) -> None:
        letters = math.inf if self._tempo.stepping.is_set() else self._rate * self._tempo.speed * _TICK
        self._letters_typed = min(len(speech.text), self._letters_typed + letters)
        self._emit(Speaking(speech.seat, speech.text[: math.ceil(self._letters_typed)]))
        await self._wait(_TICK * self._tempo.speed if self._letters_typed < len(speech.text) else 0)

    def _show_thinking(self, seats: tuple[Seat, ...]) -> None:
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


def indices_seen_by(view: View, viewer: Viewer) -> list[int]:
    """The indices, in `view`, of the events that `viewer` sees."""
    return [index for index, event in enumerate(view.events) if sees(viewer, event.audience)]


def after_public(count: int | None, view: View) -> int:
    """How many of `view`'s events precede its public event number `count + 1`. None means all events."""
    later = [] if count is None else indices_seen_by(view, PUBLIC)[count:]
    return later[0] if later else len(view.events)


def _pause_seconds(event: ev.Event) -> float:
    match event:
        case ev.Vote() | ev.PeaceVote() | ev.SheriffVote():
            return 0.8
        case ev.PhaseBegan(phase=ev.Phase.NIGHT):
            # A long pause, during which the bots take their night actions.
            return 3.5
        case ev.PhaseBegan() | ev.Speech() | ev.Whisper():
            return 1.5
    return 2.6
