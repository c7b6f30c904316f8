"""The calls that one request makes of a seat's models, and what they cost."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from wolfdesk.game.chance import derive
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.notes import Cost
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Backend, Completion, Generation, Prompt, Sampling, Usage
from wolfdesk.players.model.briefing import Briefing

FIELD_TOKENS = 16
"""Enough for a key and a name."""


@dataclass(frozen=True)
class Mind:
    model: ModelUsed
    backend: Backend


@dataclass(frozen=True)
class Prose:
    length: int


Form: TypeAlias = Mapping[str, Prose | Mapping[str, Any]]
"""A reply's fields, in order: free text, or the only legal wordings with what each stands for."""


class Consultation:
    def __init__(self, briefing: Briefing, seed: int) -> None:
        self.briefing = briefing
        self._seed = seed
        self._usages: list[Usage] = []

    async def fill(self, mind: Mind, template: str, form: Form, /, **variables: object) -> dict[str, Any]:
        options = {key: list(field) for key, field in form.items() if not isinstance(field, Prose)}
        shown = {key: json.dumps(words, ensure_ascii=False) for key, words in options.items()}
        cue = self.briefing.cue(template, fields=_Fields(shown), **variables)
        max_tokens = mind.model.speech_tokens + FIELD_TOKENS * len(form)
        prompt = self.briefing.fit(cue, max_tokens, mind.backend).prompt
        reply = json.loads((await self.generate(mind, prompt, max_tokens, schema=_schema(form))).text)
        return {key: reply[key].strip() if isinstance(f, Prose) else f[reply[key]] for key, f in form.items()}

    async def generate(
        self,
        mind: Mind,
        prompt: Prompt,
        max_tokens: int,
        on_text: Callable[[str], None] | None = None,
        **shaping: Any,
    ) -> Completion:
        model = mind.model
        sampling = Sampling(model.temperature, model.top_p, model.repetition_penalty, model.thinking)
        generation = Generation(
            prompt, sampling, derive(self._seed, len(self._usages)), max_tokens, **shaping
        )
        completion = await mind.backend.generate(generation, on_text)
        self._usages.append(completion.usage)
        return completion

    def cost(self, seat: Seat) -> Cost:
        return Cost(
            seat,
            prompt=sum(usage.prompt for usage in self._usages),
            evaluated=sum(usage.evaluated for usage in self._usages),
            generated=sum(usage.generated for usage in self._usages),
            seconds=sum(usage.seconds for usage in self._usages),
        )


class _Fields(dict[str, str]):
    """A template may ask after a field that this form lacks."""

    def __missing__(self, key: str) -> str:
        return ""


def _schema(form: Form) -> dict[str, Any]:
    properties = {
        key: {"type": "string", "maxLength": field.length}
        if isinstance(field, Prose)
        else {"enum": list(field)}
        for key, field in form.items()
    }
    return {"type": "object", "properties": properties, "required": list(form), "additionalProperties": False}
