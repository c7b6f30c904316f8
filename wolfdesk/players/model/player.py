"""A model plans, then speaks, with as much help as its assist level gives."""

import re
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import zip_longest

from wolfdesk.game.chance import derive, draw
from wolfdesk.game.events import Event, Phase
from wolfdesk.game.holder import Assist, Memory, Model, ModelUsed
from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Note, Suspicion, Thought
from wolfdesk.game.requests import Answer, Bid, Choose, Request, Speak, Words
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Anticipating, Backend, Completion
from wolfdesk.language.deductions import findings
from wolfdesk.players.guard import Turn, deliver, warm_up
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import leanings
from wolfdesk.players.model.briefing import Briefing
from wolfdesk.players.model.consultation import Consultation, Form, Mind, Prose
from wolfdesk.players.model.planner import Planner
from wolfdesk.players.model.readings import Readings
from wolfdesk.players.model.situation import situation
from wolfdesk.players.model.wording import Wording
from wolfdesk.players.plan import Choice, Plan
from wolfdesk.players.player import Reply
from wolfdesk.players.urge import urge


class ModelPlayer:
    def __init__(
        self, seat: Seat, seed: int, holder: Model, backends: Mapping[ModelUsed, Backend], readings: Readings
    ) -> None:
        self._seat = seat
        self._seed = seed
        self._holder = holder
        self._readings = readings
        self._speaker = Mind(holder.speaker, backends[holder.speaker])
        self._planner = Mind(holder.planner, backends[holder.planner]) if holder.planner else self._speaker
        self._bot = LogicBot(seed) if holder.assist is Assist.SCRIPT else None
        minds = [self._speaker] if self._bot or not holder.planner else [self._planner, self._speaker]
        self._anticipating = [(m.backend, m) for m in minds if isinstance(m.backend, Anticipating)]
        # Not from the seed, since a tournament plays one deal at several tables at once.
        self._owner = f"{seat}/{uuid.uuid4()}"
        # Every prompt repeats the asides of every earlier turn, and solving for them again would be slow.
        self._asides_after: dict[tuple[Event, ...], list[str]] = {}

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        warm_up(view.header.language, view.header.village.rules)
        consultation = Consultation(self.briefing(view, request), derive(self._seed, *request.purpose))
        answer: Answer
        if isinstance(request, Choose):
            choice, notes = await self._choose(consultation, request)
            thought, answer = choice.thought, choice.target
        else:
            plan = await self._plan(consultation, request)
            text, notes = await self._speak(consultation, request, plan, say)
            thought, answer = plan.thought, Words(text)
        thoughts = (Thought(self._seat, thought),) if thought else ()
        return Reply(answer, tuple(dict.fromkeys((*thoughts, *notes, *consultation.notes(self._seat)))))

    async def bid(self, view: View, request: Bid) -> int:
        if self._bot:
            return urge(view, request)
        return await leanings.bid(self.briefing(view, request), self._planner.backend, request)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        return await leanings.suspicion(self.briefing(view, request), self._planner.backend, self._seat)

    def expect(self, turns: int) -> None:
        for backend, _ in self._anticipating:
            backend.expect(self._owner, turns)

    async def prepare(self, view: View, request: Request | None) -> None:
        # A window that slides makes the next line of talk undo all that was read before it.
        if self._anticipating and (request or self._holder.memory is not Memory.WINDOW):
            # The history of a bid is that of any later turn, short of what is added at the turn itself.
            asked = request or Bid(self._seat, view.board.day, Phase.TALK, 0, (self._seat,))
            briefing = self.briefing(view, asked)
            for backend, mind in self._anticipating:
                await backend.prefetch(briefing.fit("", 0, mind.backend).prompt, mind.model.thinking)

    def briefing(self, view: View, request: Request | Bid) -> Briefing:
        # The bot's thoughts would give a model that only rewords more to read, and secrets to spill.
        view = replace(view, notes=()) if self._bot else view
        templates, memory = self._readings.templates, self._holder.memory
        return Briefing(view, request, templates, memory, self._asides, self._owner)

    def leave(self) -> None:
        self._asides_after.clear()
        for mind in (self._speaker, self._planner):
            mind.backend.release(self._owner)

    async def _choose(self, consultation: Consultation, request: Choose) -> tuple[Choice, tuple[Note, ...]]:
        if not self._bot:
            return await Planner(consultation, self._planner, self._seat).choose(request), ()
        briefing = consultation.briefing
        choice = self._bot.choose(briefing.view, request)
        name = briefing.wording.narrator.target(choice.target)
        form: Form = {"reason": Prose(briefing.wording.reason_length), "target": {name: choice.target}}
        reply = await consultation.fill(
            self._speaker, "explain", form, action=str(request.action), target=name, thought=choice.thought
        )
        reason, canned = reply["reason"], Mended(self._seat, Mend.PHRASEBOOK)
        if not _rewords(reason, choice.thought, briefing.view.header.names):
            return choice, (Draft(self._seat, reason, (Fault.OFF_PLAN,)), canned)
        return Choice(reason, choice.target), (canned,) if reason in choice.thought else ()

    async def _plan(self, consultation: Consultation, request: Speak) -> Plan:
        if self._bot:
            return self._bot.plan(consultation.briefing.view, request)
        chance = draw(self._seed, "lines", *request.purpose)
        return await Planner(consultation, self._planner, self._seat).plan(request, chance)

    async def _speak(
        self, consultation: Consultation, request: Speak, plan: Plan, say: Callable[[str], None]
    ) -> tuple[str, tuple[Note, ...]]:
        briefing, mind = consultation.briefing, self._speaker
        wording = briefing.wording
        # Inside a quotation, a tiny model is far less apt to go on with the transcript.
        opening = wording.quote("")[0] if self._bot else ""

        def cue(faults: tuple[Fault, ...], lines: tuple[str, ...]) -> str:
            if self._bot:
                return briefing.cue("reword", lines=wording.quote(" ".join(lines)))
            story = briefing.claims.after(self._seat, plan.statements).role_of(self._seat)
            return briefing.cue(
                "speak",
                story=wording.narrator.a_role(story) if story else "",
                thought=wording.quote(plan.thought),
                points=wording.points(plan.statements),
                faults=wording.narrator.faults(faults),
            )

        async def draft(
            attempt: int,
            faults: tuple[Fault, ...],
            on_text: Callable[[str], None],
            enough: Callable[[str], bool],
            max_tokens: int,
        ) -> Completion:
            prompt = briefing.fit(cue(faults, plan.lines), max_tokens, mind.backend).prompt
            return await consultation.generate(
                mind, prompt, max_tokens, on_text, enough=enough, opening=opening
            )

        bare = cue((), ())
        instructions = briefing.fit(bare, mind.model.speech_tokens, mind.backend).instructions + bare
        chance = draw(self._seed, "guard", *request.purpose)
        length = mind.model.speech_tokens
        turn = Turn(briefing.view, request, plan, instructions, length, chance, lines_shown=bool(self._bot))
        return await deliver(turn, draft, say, self._holder.guard)

    def _asides(self, view: View) -> list[str]:
        if view.events not in self._asides_after:
            assist, wording = self._holder.assist, Wording(view.header)
            advice, found = [], []
            if assist in (Assist.MEMO, Assist.COACH):
                role, facts = view.board.roles[self._seat], situation(view, self._seat)
                notes = self._readings.playbook.advice(view.header.village, role, facts, self._seed)
                advice = [wording.say("line", "advice", text=note) for note in notes]
            if assist is Assist.COACH:
                found = [wording.say("line", "finding", text=finding) for finding in findings(view)]
            by_turns = (aside for pair in zip_longest(advice, found) for aside in pair)
            self._asides_after[view.events] = list(filter(None, by_turns))
        return self._asides_after[view.events]


def _rewords(reason: str, original: str, names: Iterable[str]) -> bool:
    """About the same players and figures, and alike enough that it cannot be another reason."""
    same_players = all((name in reason) == (name in original) for name in names)
    same_figures = re.findall(r"\d+", reason) == re.findall(r"\d+", original)
    return same_players and same_figures and SequenceMatcher(None, reason, original).ratio() >= 0.6
