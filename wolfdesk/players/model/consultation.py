"""The calls that one request makes of a seat's models, what they cost, and what had to be repaired."""

import json
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.chance import derive
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Note, Prompted
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Backend, Completion, Generation, Prompt, Sampling, Usage
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.briefing import Briefing
from wolfdesk.players.model.form import LONGEST_REPLY, Form, Prose, abstention, as_asked, recovered, schema

__all__ = ["Consultation", "Form", "Mind", "Prose"]

FIELD_TOKENS = 16
"""Enough for a key and a name."""
_LAST = 3


@dataclass(frozen=True)
class Mind:
    model: ModelUsed
    backend: Backend


class Consultation:
    def __init__(self, briefing: Briefing, seed: int) -> None:
        self.briefing = briefing
        self._seed = seed
        self._usages: list[Usage] = []
        self._calls: list[tuple[str, str]] = []
        self._faulty: list[tuple[str, Fault, int]] = []

    async def fill(self, mind: Mind, template: str, form: Form, /, **variables: object) -> dict[str, Any]:
        """Every choice is one that the model made. Where it makes none, it says nothing or the game stops."""
        choices = {key: field for key, field in form.items() if not isinstance(field, Prose)}
        shown = {key: _listed(options) for key, options in choices.items()}
        cue = self.briefing.cue(template, fields=_Fields(shown), **variables)
        words = phrases(self.briefing.view.header.language, "form")
        fields = await self._ask(mind, cue, form, 1, schema=schema(form))
        if missing := {key: options for key, options in choices.items() if key not in fields}:
            lines = "".join(words["field"].format(key=key, options=shown[key]) for key in missing)
            fields |= await self._ask(mind, cue + words["again"].format(fields=lines), missing, 2)
        for key, options in choices.items():
            if key not in fields:
                # With a seed of its own, or a resumed game would fail in the same way for ever.
                plainly = cue + words["plainly"].format(key=key, options=shown[key])
                last = await self._ask(mind, plainly, {key: options}, _LAST, seed=secrets.randbits(63))
                if (answer := last.get(key) or abstention(options)) is None:
                    # Neither the seat nor the question is named: a person at the table may not know them.
                    raise WolfdeskError(
                        f"The model {mind.model.name} was asked three times and gave no legal answer. No "
                        "move is made for it. Try again, or use a server that follows JSON schemas."
                    )
                fields[key] = answer
        return {k: _tidy(fields[k], f) if isinstance(f, Prose) else f[fields[k]] for k, f in form.items()}

    async def generate(
        self,
        mind: Mind,
        prompt: Prompt,
        max_tokens: int,
        on_text: Callable[[str], None] | None = None,
        seed: int | None = None,
        **shaping: Any,
    ) -> Completion:
        model = mind.model
        sampling = Sampling(model.temperature, model.top_p, model.repetition_penalty, model.thinking)
        seed = derive(self._seed, len(self._usages)) if seed is None else seed
        completion = await mind.backend.generate(
            Generation(prompt, sampling, seed, max_tokens, **shaping), on_text
        )
        self._usages.append(completion.usage)
        self._calls.append((prompt.text, shaping.get("opening", "") + completion.text[:LONGEST_REPLY]))
        return completion

    def notes(self, seat: Seat) -> tuple[Note, ...]:
        """The repairs, the prompts, then the cost."""
        drafts = [Draft(seat, text, (fault,), attempt) for text, fault, attempt in self._faulty]
        mended = [Mended(seat, Mend.REPAIRED)] if drafts else []
        usage = sum(self._usages, Usage())
        cost = Cost(seat, usage.prompt, usage.evaluated, usage.generated, usage.seconds, usage.writing)
        return (*drafts, *mended, *(Prompted(seat, *call) for call in self._calls), cost)

    async def _ask(self, mind: Mind, cue: str, form: Form, attempt: int, **shaping: Any) -> dict[str, str]:
        """The words of each field that the reply settles."""
        max_tokens = mind.model.speech_tokens + FIELD_TOKENS * len(form)
        prompt = self.briefing.fit(cue, max_tokens, mind.backend).prompt
        reply = await self.generate(mind, prompt, max_tokens, **shaping)
        if fields := as_asked(reply.text, form):
            return fields
        view = self.briefing.view
        others = [view.header.name(seat) for seat in view.header.seats if seat != view.viewer]
        fields = recovered(reply.text, form, others, reply.cut_short)
        # A field with one legal value leaves the model nothing to choose.
        fields |= {key: next(iter(f)) for key, f in form.items() if not isinstance(f, Prose) and len(f) == 1}
        # The last attempt asks for the bare words of an option.
        if attempt < _LAST or list(fields.values()) != [reply.text.strip()]:
            fault = Fault.FORM if fields.keys() == form.keys() else Fault.NO_CHOICE
            self._faulty.append((reply.text[:LONGEST_REPLY], fault, attempt))
        return fields


class _Fields(dict[str, str]):
    """A template may ask after a field that this form lacks."""

    def __missing__(self, key: str) -> str:
        return ""


def _listed(options: Iterable[str]) -> str:
    return json.dumps(list(options), ensure_ascii=False)


def _tidy(text: str, field: Prose) -> str:
    """JSON can spell half of a character, which nothing could then save."""
    whole = text.encode(errors="ignore").decode()
    return whole.strip() if len(whole) < field.length else whole[: field.length - 1].strip() + "…"
