"""The calls that one request makes of a seat's models, what they cost, and what had to be repaired."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import notes
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.notes import Fault, Mend, ModelSetting, Note
from wolfdesk.game.randomness import derive
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import (
    Backend,
    Completion,
    ContextOverflowError,
    Generation,
    Prompt,
    Sampling,
    Usage,
)
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split
from wolfdesk.players.guard import LineCheck
from wolfdesk.players.model.form import (
    LONGEST_REPLY,
    Field,
    Form,
    Prose,
    ShortTexts,
    abstention,
    as_asked,
    choices,
    recovered,
    required,
    schema,
)
from wolfdesk.players.model.prompt_builder import PromptBuilder

FIELD_TOKENS = 16
"""Tokens to allow for one field's key and a player's name."""
_PREAMBLE_TOKENS = 32
"""Tokens for what a model says before its answer, when the schema is not enforced."""
_LAST_ATTEMPT = 3


@dataclass(frozen=True)
class SeatModel:
    model: ModelUsed
    backend: Backend


class ModelCalls:
    def __init__(self, builder: PromptBuilder, seed: int) -> None:
        self.builder = builder
        self._seed = seed
        self._usages: list[Usage] = []
        self._calls: list[tuple[str, str]] = []
        self._checks: list[tuple[str, bool | None]] = []
        self._faulty: list[tuple[str, Fault, int]] = []
        self._unapplied: dict[str, set[str]] = {}

    async def fill(
        self, seat_model: SeatModel, template: str, form: Form, /, board: bool = False, **variables: object
    ) -> dict[str, Any]:
        """Has the model fill in a form, and returns each field's value.

        A missing choice is asked for up to twice more. If it is still missing, the model abstains where that
        is allowed. Otherwise this raises `WolfdeskError`: a choice is never made for the model.
        """
        asked = {key: options for key, options in choices(form).items() if key in required(form)}
        shown = {key: _listed(options) for key, options in choices(form).items()}
        shown |= {key: _listed(field.keys) for key, field in form.items() if isinstance(field, ShortTexts)}
        cue = self.builder.cue(template, fields=_Fields(shown), **variables)
        leads = (self.builder.board(deciding=True), "") if board else ("",)

        def cues(addition: str = "") -> list[str]:
            return [lead + cue + addition for lead in leads]

        words = phrases(self.builder.view.header.language, "form")
        fields = await self._ask(seat_model, cues(), form, 1, schema=schema(form))
        if missing := {key: options for key, options in asked.items() if key not in fields}:
            lines = "".join(words["field"].format(key=key, options=shown[key]) for key in missing)
            fields |= await self._ask(seat_model, cues(words["again"].format(fields=lines)), missing, 2)
        for key, options in asked.items():
            if key not in fields:
                # Use a fresh random seed, or a resumed game would fail in the same way every time.
                seed = secrets.randbits(63)
                plainly = cues(words["plainly"].format(key=key, options=shown[key]))
                last = await self._ask(seat_model, plainly, {key: options}, _LAST_ATTEMPT, seed=seed)
                if (answer := last.get(key) or abstention(options)) is None:
                    # Neither the seat nor the question is named: a person at the table may not know them.
                    raise WolfdeskError("players.no_legal_answer", name=seat_model.model.name)
                fields[key] = answer
        return {key: _meaning(field, fields.get(key)) for key, field in form.items()}

    async def check(self, check: LineCheck, line: str, question: str) -> bool | None:
        """Asks one of the guard's questions, and records the answer and cost but not the prompt."""
        answer, usage = await check.ask(line, question)
        self._usages.append(usage)
        self._checks.append((question, answer))
        return answer

    async def complete(
        self, seat_model: SeatModel, cues: list[str], max_tokens: int, **shaping: Any
    ) -> Completion:
        """Generates from a prompt fitted to the context. On overflow, recounts the tokens and retries."""
        fitted = self.builder.fit(cues, max_tokens, seat_model.backend)
        while True:
            try:
                prompt = self.builder.bookmarked(fitted.prompt) if "schema" in shaping else fitted.prompt
                return await self.generate(seat_model, prompt, fitted.reply_tokens, **shaping)
            except ContextOverflowError:
                self.builder.recount()
                refused, fitted = fitted, self.builder.fit(cues, max_tokens, seat_model.backend)
                if len(fitted.prompt.text) >= len(refused.prompt.text):
                    raise

    async def generate(
        self, seat_model: SeatModel, prompt: Prompt, max_tokens: int, seed: int | None = None, **shaping: Any
    ) -> Completion:
        model = seat_model.model
        sampling = Sampling(model.temperature, model.top_p, model.repetition_penalty, model.thinking)
        seed = derive(self._seed, len(self._calls)) if seed is None else seed
        generation = Generation(prompt, sampling, seed, max_tokens, **shaping)
        completion = await seat_model.backend.generate(generation)
        self._usages.append(completion.usage)
        self._unapplied.setdefault(model.name, set()).update(completion.unapplied)
        self._calls.append((prompt.text, shaping.get("opening", "") + completion.text[:LONGEST_REPLY]))
        return completion

    def notes(self, seat: Seat) -> tuple[Note, ...]:
        """Notes on the calls so far: repairs, lost talk, unapplied settings, checks, prompts and cost."""
        drafts = [notes.Draft(seat, text, (fault,), attempt) for text, fault, attempt in self._faulty]
        mended = [notes.Mended(seat, Mend.REPAIRED)] if drafts else []
        usage = sum(self._usages, Usage())
        cost = notes.Cost(seat, usage.prompt, usage.evaluated, usage.generated, usage.seconds, usage.writing)
        checks = (notes.Checked(seat, *check) for check in self._checks)
        folded = [self.builder.folded] if self.builder.folded else []
        unapplied = (
            notes.Unapplied(seat, model, tuple(each for each in ModelSetting if each in names))
            for model, names in self._unapplied.items()
            if names
        )
        prompts = (notes.Prompted(seat, *call) for call in self._calls)
        return (*drafts, *mended, *folded, *unapplied, *checks, *prompts, cost)

    async def _ask(
        self, seat_model: SeatModel, cues: list[str], form: Form, attempt: int, **shaping: Any
    ) -> dict[str, Any]:
        """Asks once, and returns the text of each field that could be read from the reply."""
        max_tokens = sum(map(_tokens, form.values())) + _PREAMBLE_TOKENS
        reply = await self.complete(seat_model, cues, max_tokens, **shaping)
        if fields := as_asked(reply.text, form):
            return _whole_sentences(fields, form, reply.cut_short)
        view = self.builder.view
        others = [view.header.name(seat) for seat in view.header.seats if seat != view.viewer]
        fields = recovered(reply.text, form, others, reply.cut_short)
        # A field with one legal value leaves the model nothing to choose.
        fields |= {key: next(iter(f)) for key, f in choices(form).items() if len(f) == 1}
        # The last attempt asks for the bare words of an option.
        if attempt < _LAST_ATTEMPT or list(fields.values()) != [reply.text.strip()]:
            fault = Fault.FORM if fields.keys() >= required(form) else Fault.NO_CHOICE
            self._faulty.append((reply.text[:LONGEST_REPLY], fault, attempt))
        return _whole_sentences(fields, form, reply.cut_short)


class _Fields(dict[str, str]):
    """Each field's legal values, for a template. A field that the form lacks is empty."""

    def __missing__(self, key: str) -> str:
        return ""


def _listed(options: Iterable[str]) -> str:
    return json.dumps(list(options), ensure_ascii=False)


def _tokens(field: Field) -> int:
    if isinstance(field, ShortTexts):
        return FIELD_TOKENS * 2 * len(field.keys)
    return FIELD_TOKENS + (field.tokens if isinstance(field, Prose) else 0)


def _meaning(field: Field, words: Any) -> Any:
    """The value that a field's words stand for. `words` is None for a field that was left out."""
    if isinstance(field, Prose):
        return words
    if isinstance(field, ShortTexts):
        lines = {key: " ".join(_savable(text).split()) for key, text in words.items()}
        return {key: _shortened(line, field.length) for key, line in lines.items()}
    return None if words is None else field[words]


def _whole_sentences(fields: dict[str, Any], form: Form, cut_short: bool) -> dict[str, Any]:
    """The fields, less the unfinished last sentence of any prose that was cut short."""
    for key, field in form.items():
        if isinstance(field, Prose) and key in fields:
            text = _savable(fields[key])
            if cut_short or len(text) >= field.length:
                text = "".join(split(text[: field.length])[0]) or _shortened(text, field.length)
            fields[key] = text.strip()
    return fields


def _shortened(text: str, length: int) -> str:
    return text if len(text) < length else text[: length - 1].rstrip() + "…"


def _savable(text: str) -> str:
    """The text without lone surrogates, which JSON can spell but UTF-8 cannot save."""
    return text.encode(errors="ignore").decode()
