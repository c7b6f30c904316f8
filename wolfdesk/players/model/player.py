"""The player for a model's seat. It plans, then speaks, with as much help as its assist level gives."""

import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Assist, Memory, Model, ModelUsed
from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Note, Reads, Suspicion, Thought
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Answer, Bid, Choose, Request, Speak, Words
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Anticipating, Backend, Completion
from wolfdesk.language.deductions import findings
from wolfdesk.players.bidding import may_stay_quiet, urge
from wolfdesk.players.guard import LineCheck, Refusal, SpeechContext, deliver, warm_up
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import probabilities
from wolfdesk.players.model.form import Form, Prose
from wolfdesk.players.model.model_calls import ModelCalls, SeatModel
from wolfdesk.players.model.planner import Planner
from wolfdesk.players.model.prompt_builder import PromptBuilder
from wolfdesk.players.model.prompt_files import PromptFiles
from wolfdesk.players.model.situation import situation
from wolfdesk.players.plan import Plan, PlannedChoice, is_on_open_floor, readiness
from wolfdesk.players.player import Reply

_MOST_FINDINGS = 8


class ModelPlayer:
    def __init__(
        self,
        seat: Seat,
        seed: int,
        holder: Model,
        backends: Mapping[ModelUsed, Backend],
        prompt_files: PromptFiles,
        checks: Mapping[ModelUsed, LineCheck],
        badges: bool = True,
    ) -> None:
        """`badges` is false where listeners get the words alone, as on a contest server."""
        self._seat = seat
        self._seed = seed
        self._holder = holder
        self._prompt_files = prompt_files
        self._speaker = SeatModel(holder.speaker, backends[holder.speaker])
        planner = holder.planner or holder.speaker
        self._planner = SeatModel(planner, backends[planner])
        self._bot = LogicBot(seed) if holder.assist is Assist.SCRIPT else None
        models = [self._speaker] if self._bot or not holder.planner else [self._planner, self._speaker]
        self._anticipating = [(m.backend, m) for m in models if isinstance(m.backend, Anticipating)]
        # The cache key is not derived from the seed, since a tournament plays one deal at several tables.
        self._owner = f"{seat}/{uuid.uuid4()}"
        self._badges = badges
        self._check = checks[holder.checker] if holder.checker else None

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        calls = self.calls(view, request)
        answer: Answer
        if isinstance(request, Choose):
            choice, notes = await self._choose(calls, request)
            thought, answer = choice.thought, choice.target
        elif not (plan := await self._plan(calls, request)):
            return Reply(Words(""), tuple(calls.notes(self._seat)), declared=True)
        else:
            text, notes = await self.speak(calls, request, plan)
            if text:
                say(text)
            thought, answer = (
                plan.thought,
                Words(text, (*plan.statements, *readiness(view, request, plan.ready)) if text else ()),
            )
            notes = (Reads(self._seat, plan.reads), *notes) if plan.reads else notes
        thoughts = (Thought(self._seat, thought),) if thought else ()
        # The guard and a form may both mark a repair. Two identical calls keep a note each.
        rest = (note for note in calls.notes(self._seat) if note not in notes)
        return Reply(answer, (*thoughts, *notes, *rest), declared=True)

    async def bid(self, view: View, request: Bid) -> int:
        if self._bot:
            return urge(view, request)
        return await probabilities.bid(self.builder(view, request), self._planner.backend, request)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        return await probabilities.suspicion(self.builder(view, request), self._planner.backend, self._seat)

    def expect(self, turns: int) -> None:
        for backend, _ in self._anticipating:
            backend.expect(self._owner, turns)

    async def prepare(self, view: View, request: Request | None) -> None:
        # With a sliding window, the next line of talk would invalidate the prefetched cache.
        if self._anticipating and (request or self._holder.memory is not Memory.WINDOW):
            asked = request or Bid(self._seat, view.board.day, Phase.TALK, 0, (self._seat,))
            builder = self.builder(view, asked)
            for backend, seat_model in self._anticipating:
                prompt = builder.fit("", 0, seat_model.backend).prompt
                await backend.prefetch(prompt, seat_model.model.thinking)

    def calls(self, view: View, request: Request) -> ModelCalls:
        """The start of a turn: its prompts, with the help that the seat gets, and its seed."""
        warm_up(view.header.language, view.header.village.rules)
        builder = self.builder(view, request, *self._help(view))
        return ModelCalls(builder, derive(self._seed, *request.purpose))

    def builder(
        self, view: View, request: Request | Bid, advice: Sequence[str] = (), found: Sequence[str] = ()
    ) -> PromptBuilder:
        # A model that only rewords does not need the bot's thoughts, and might leak the secrets in them.
        view = replace(view, notes=()) if self._bot else view
        templates, memory = self._prompt_files.templates, self._holder.memory
        return PromptBuilder(view, request, templates, memory, self._owner, advice, found)

    def leave(self) -> None:
        for seat_model in (self._speaker, self._planner):
            seat_model.backend.release(self._owner)

    async def _choose(self, calls: ModelCalls, request: Choose) -> tuple[PlannedChoice, tuple[Note, ...]]:
        if not self._bot:
            return await self._planning(calls).choose(request), ()
        builder = calls.builder
        choice = self._bot.choose(builder.view, request)
        name = builder.wording.narrator.target(choice.target)
        reason_field = Prose(round(1.5 * len(choice.thought)) + 20, self._speaker.model.speech_tokens)
        form: Form = {"reason": reason_field, "target": {name: choice.target}}
        reply = await calls.fill(
            self._speaker, "explain", form, action=str(request.action), target=name, thought=choice.thought
        )
        reason, canned = reply["reason"], Mended(self._seat, Mend.PHRASEBOOK)
        if not _rewords(reason, choice.thought, builder.view.header.names):
            return choice, (Draft(self._seat, reason, (Fault.STRAYED,)), canned)
        return PlannedChoice(reason, choice.target), (canned,) if reason in choice.thought else ()

    async def _plan(self, calls: ModelCalls, request: Speak) -> Plan | None:
        """None if the seat passes on an open floor."""
        view = calls.builder.view
        if self._bot:
            plan = self._bot.plan(view, request)
            return plan if plan.lines or not is_on_open_floor(view, request) else None
        if may_stay_quiet(view, request) and not await self._planning(calls).wants_another_turn():
            return None
        chance = draw(self._seed, "lines", *request.purpose)
        return await self._planning(calls).plan(request, chance)

    def _planning(self, calls: ModelCalls) -> Planner:
        return Planner(calls, self._planner, self._seat, coached=self._holder.assist is Assist.COACH)

    async def speak(self, calls: ModelCalls, request: Speak, plan: Plan) -> tuple[str, tuple[Note, ...]]:
        """Puts a plan into words, under the guard. Returns the speech and its notes."""
        builder, seat_model = calls.builder, self._speaker
        wording, length = builder.wording, seat_model.model.speech_tokens
        # Starting inside a quotation makes a tiny model far less likely to continue the transcript.
        opening = wording.quote("")[0] if self._bot else ""

        async def draft(
            refusal: Refusal | None, enough: Callable[[str], bool], max_tokens: int
        ) -> Completion:
            if self._bot:
                cues = [builder.cue("reword", lines=wording.quote(" ".join(plan.lines)))]
            else:
                cues = builder.speech_cues(plan, length, self._badges, refusal)
            return await calls.complete(seat_model, cues, max_tokens, enough=enough, opening=opening)

        instructions = builder.instructions(length, seat_model.backend)
        chance = draw(self._seed, "guard", *request.purpose)
        context = SpeechContext(
            builder.view, request, plan, instructions, length, chance, bool(self._bot), self._badges
        )
        check = self._check
        ask = partial(calls.check, check) if check and await check.is_reliable() else None
        return await deliver(context, draft, ask, self._holder.guard)

    def _help(self, view: View) -> tuple[Sequence[str], Sequence[str]]:
        """The playbook's advice and the solver's findings that hold now, as the assist level allows."""
        assist = self._holder.assist
        if assist not in (Assist.MEMO, Assist.COACH):
            return (), ()
        role, facts = view.board.roles[self._seat], situation(view, self._seat)
        advice = list(self._prompt_files.playbook.advice(view.header.village, role, facts, self._seed))
        return advice, findings(view)[:_MOST_FINDINGS] if assist is Assist.COACH else ()


def _rewords(reason: str, original: str, names: Iterable[str]) -> bool:
    """Whether a reason rewords the original: the same players and numbers, and mostly the same text."""
    same_players = all((name in reason) == (name in original) for name in names)
    same_figures = re.findall(r"\d+", reason) == re.findall(r"\d+", original)
    return same_players and same_figures and SequenceMatcher(None, reason, original).ratio() >= 0.6
