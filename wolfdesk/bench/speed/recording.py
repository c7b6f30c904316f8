"""Records a game's model requests without running the model.

The table, the players and their prompts are the real ones. The logic bot writes the replies, and so sets
their lengths. There are no guard checks, readouts, scored bids or thinking.
"""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from wolfdesk.bench.backends import BackendWrapper
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.holder import Assist, Memory, Model, ModelUsed
from wolfdesk.game.notes import Seated
from wolfdesk.game.randomness import derive
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, View
from wolfdesk.inference.backend import Completion, Generation, Prompt, Scores, Usage
from wolfdesk.inference.pool import LocalBackend
from wolfdesk.library.store import Library
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import ModelPlayer, PromptFiles
from wolfdesk.players.model.wording import PromptWording
from wolfdesk.players.player import Reply
from wolfdesk.table import Table


@dataclass(frozen=True)
class RecordedTurn:
    """The calls that one seat makes for one answer, in order. Their `max_tokens` is the recorded length."""

    seat: Seat
    calls: tuple[Generation, ...]
    spoken: bool
    """Whether its last call is a speech to the table."""


Step: TypeAlias = tuple[RecordedTurn, ...]
"""The turns that are requested at the same time, such as the votes of one ballot."""


def calls_of(steps: Sequence[Step]) -> list[Generation]:
    return [call for step in steps for turn in step for call in turn.calls]


async def record(header: Header, model: ModelUsed, assist: Assist, backend: LocalBackend) -> list[Step]:
    """Plays a game and returns its requests. Only the backend's tokenizer is used."""
    assert header.seed is not None
    # The guard is off: it would reject the bot's lines for not matching the plan, and add redrafts.
    holder = Model(speaker=model, planner=None, assist=assist, memory=Memory.FULL, guard=False)
    files = PromptFiles.load(header.language, None, None)
    steps: list[list[RecordedTurn]] = []
    players = {
        seat: _RecordingBackend(seat, derive(header.seed, "player", seat), holder, backend, files, steps)
        for seat in header.seats
    }

    async def begin_step() -> None:
        steps.append([])
        await asyncio.sleep(0)

    opening = tuple(Machine(header.village, header.seed).events)
    seated = tuple(Seated(seat, holder) for seat in header.seats)
    with TemporaryDirectory() as folder, Library(Path(folder) / "library.sqlite3") as library:
        await Table(library, library.create(View(header, opening, seated)), players).run(begin_step)
    return [tuple(step) for step in steps if step]


class _RecordingBackend(BackendWrapper):
    """Acts as both a seat's player and its backend. It records each call, and returns the bot's text."""

    def __init__(
        self,
        seat: Seat,
        seed: int,
        holder: Model,
        backend: LocalBackend,
        files: PromptFiles,
        steps: list[list[RecordedTurn]],
    ) -> None:
        super().__init__(backend)
        self._seat, self._chat, self._steps = seat, backend.chat, steps
        self._bot = LogicBot(seed)
        self._player = ModelPlayer(seat, seed, holder, {holder.speaker: self}, files, {})
        self._calls: list[Generation] = []
        self._thought = self._reply_text = self._closing_quote = ""

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        wording, unaided = PromptWording(view.header), replace(view, notes=())
        if isinstance(request, Choose):
            choice = self._bot.choose(unaided, request)
            self._thought, self._reply_text = choice.thought, wording.narrator.target(choice.target)
        else:
            plan = self._bot.plan(unaided, request)
            self._thought, self._reply_text = plan.thought, " ".join(plan.lines)
        self._calls, self._closing_quote = [], wording.quote("")[-1]
        reply = await self._player.reply(view, request, say)
        spoken = isinstance(request, Speak) and request.audience == PUBLIC
        if self._calls:
            self._steps[-1].append(RecordedTurn(self._seat, tuple(self._calls), spoken))
        return reply

    def leave(self) -> None:
        self._player.leave()

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        if generation.schema:
            text = json.dumps(self._filled(generation.schema), ensure_ascii=False)
        else:
            text = self._reply_text + self._closing_quote * bool(generation.opening)
        self._calls.append(
            replace(
                generation,
                prompt=replace(generation.prompt, owner=f"speed/{self._seat}"),
                sampling=replace(generation.sampling, thinking=False),
                max_tokens=max(1, min(generation.max_tokens, len(self._chat.ids(text)))),
                enough=None,
                endless=not generation.schema,
            )
        )
        if on_text:
            on_text(text)
        return Completion(text, False, Usage())

    def _filled(self, schema: Mapping[str, Any]) -> dict[str, object]:
        """Fills a schema with the bot's thought and the options named in its text. Reads are left empty."""
        fields: dict[str, object] = {}
        for key, field in schema["properties"].items():
            if "enum" in field:
                fields[key] = max(field["enum"], key=self._reply_text.__contains__)
            elif "properties" in field:
                fields[key] = dict.fromkeys(field["properties"], "")
            else:
                fields[key] = self._thought[: field["maxLength"]]
        return fields

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        raise NotImplementedError("Only bids and readouts are scored, and the table asks it for neither.")

    def release(self, owner: str) -> None:
        """There is no cache to release."""
