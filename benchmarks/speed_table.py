"""The rows of `speed_targets` that are measured at a table: the ballot, and the wait after a person."""

import asyncio
import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from benchmarks.speed_profile import Profile, profiled
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Assist, Memory, Model
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion, Generation, Prompt
from wolfdesk.inference.engine import network, scheduler
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import LocalBackend, Switches
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.lobby.seating import model_used
from wolfdesk.players.guard import line_checks
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import ModelPlayer, PromptFiles
from wolfdesk.players.player import Reply
from wolfdesk.table import Signal, Speaking, Table


class _EnoughError(Exception):
    """Stops a table between two steps."""


class _Lasting:
    """Keeps each seat's state from one table to the next, and can make every reply equally long."""

    def __init__(self, backend: LocalBackend, seat: int) -> None:
        self._backend, self._owner = backend, str(seat)
        self.context, self.count, self.defuse = backend.context, backend.count, backend.defuse
        self.length = self.generated = 0

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        asked = replace(generation, prompt=replace(generation.prompt, owner=self._owner))
        if not self.length:
            reply = await self._backend.generate(asked, on_text)
            self.generated = reply.usage.generated
            return reply
        reply = await self._backend.generate(
            replace(asked, schema=None, max_tokens=self.length, endless=True)
        )
        fields = (generation.schema or {})["properties"]
        return replace(reply, text=json.dumps({key: f.get("enum", ["."])[0] for key, f in fields.items()}))

    async def prefetch(self, prompt: Prompt, thinking: bool = False) -> None:
        await self._backend.prefetch(replace(prompt, owner=self._owner), thinking)

    def expect(self, owner: str, turns: int) -> None:
        self._backend.expect(self._owner, turns)

    def release(self, owner: str) -> None:
        pass


async def _steps_of_bots(lobby: Lobby, setup: Setup) -> list[tuple[View, tuple[Any, ...]]]:
    """The first day of a game of logic bots, to its ballot: each record, and the requests then open."""
    table, steps = await lobby.start(replace(setup, model="logic")), []

    async def look() -> None:
        record = table.record
        assert record.header.seed is not None
        opened = tuple(Machine.replay(record.header.village, record.header.seed, record.events).requests)
        steps.append((record, opened))
        if isinstance(opened[0], Choose) and opened[0].audience == ev.PUBLIC:
            raise _EnoughError

    with suppress(_EnoughError):
        await table.run(look)
    return steps


async def ballot(
    lobby: Lobby, setup: Setup, entry: Entry
) -> tuple[Profile, dict[str, tuple[Profile, Profile]]]:
    """The catching up since each seat's last speech, then the ballot one by one and batched.

    The seats catch up once, since a state cannot be wound back. That takes as long either way.
    """
    steps = await _steps_of_bots(lobby, setup)
    record, votes = steps[-1]
    (loaded,) = await lobby.pool.load([entry], len(votes))
    assert isinstance(loaded.backend, LocalBackend)
    holder = Model(model_used(entry, loaded), None, Assist(entry.assist), Memory.FULL, guard=True)
    backends: dict[int, Any] = {vote.seat: _Lasting(loaded.backend, vote.seat) for vote in votes}
    prompt_files = PromptFiles.load(record.header.language, None, None)
    checks = line_checks({holder.speaker: loaded.backend}, record.header.language)
    players = {
        s: ModelPlayer(s, s, holder, {holder.speaker: each}, prompt_files, checks)
        for s, each in backends.items()
    }
    spoke = {opened[0].seat: (then, opened[0]) for then, opened in steps if isinstance(opened[0], Speak)}
    for seat, (then, request) in spoke.items():
        await players[seat].prepare(then.seen_by(seat), request)
    # In passes as long as a request's own, since idle work's short ones read more slowly.
    with patch.object(scheduler, "_IDLE_SECONDS", network._CHUNK_SECONDS), profiled() as catching_up:
        for vote in votes:
            await players[vote.seat].prepare(record.seen_by(vote.seat), vote)

    async def cast(batching: bool) -> Profile:
        lobby.pool.switches = Switches(batching=batching)
        table = Table(lobby.library, lobby.library.create(record), players)
        table.prefetch = False

        async def once() -> None:
            if len(table.record.events) > len(record.events):
                raise _EnoughError

        with profiled() as profile, suppress(_EnoughError):
            await table.run(once)
        return profile

    unequal = await cast(False), await cast(True)
    lengths = [each.generated for each in backends.values()]
    mean = round(sum(lengths) / len(lengths))
    for each in backends.values():
        each.length = mean
    equal = await cast(False), await cast(True)
    return catching_up, {f"{min(lengths)} to {max(lengths)}": unequal, f"exactly {mean}": equal}


class _Typist:
    """A person who says what the logic bot would. The clock starts as they send their second speech."""

    def __init__(self, typing: float, on_sent: Callable[[], None]) -> None:
        self._bot, self._typing, self._on_sent, self._speeches = LogicBot(0), typing, on_sent, 0

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        reply = await self._bot.reply(view, request, lambda _: None)
        self._speeches += isinstance(request, Speak) and request.audience == ev.PUBLIC
        if self._speeches == 2:
            await asyncio.sleep(self._typing)
            self._on_sent()
        return reply

    def leave(self) -> None:
        pass


async def wait(lobby: Lobby, setup: Setup, entry: Entry, place: int, typing: float) -> Profile:
    """From a person's speech at this place in the second round until the next speaker's first word is shown.

    With no time for typing there is no idle work. The other seats are bots, which spares their turns.
    """
    steps = await _steps_of_bots(lobby, setup)
    speakers = [r.seat for _, (r, *_) in steps if isinstance(r, Speak) and r.audience == ev.PUBLIC]
    person, follower = speakers[len(speakers) // 2 + place :][:2]
    profiles: list[Profile] = []
    with ExitStack() as clock:
        typist = _Typist(typing, lambda: profiles.append(clock.enter_context(profiled())))
        seated = replace(setup, model="logic", seats={follower: entry.name}, person=PersonSeat(person))
        table = await lobby.start(seated, typist)
        table.prefetch = bool(typing)
        game = asyncio.create_task(table.run())

        def hear(signal: Signal) -> None:
            if profiles and isinstance(signal, Speaking) and signal.seat == follower and signal.text:
                clock.close()
                game.cancel()

        table.watch(person, hear)
        await asyncio.wait([game])
    if not game.cancelled():
        game.result()
        raise RuntimeError("The next speaker showed no word.")
    return profiles[0]
