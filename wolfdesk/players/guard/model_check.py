"""Asks a model yes-or-no questions about one line.

The prompt holds the rules, the line and the question: it has no secret, and is the same for every seat. The
answer is read from the reply's text, so a server needs no log-probabilities.
"""

import asyncio
import re
import uuid
from collections.abc import Mapping

from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Winner
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.backend import Backend, ContextOverflowError, Generation, Prompt, Sampling, Usage
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.quoting import quote
from wolfdesk.players.guard.markup import THOUGHT_CLOSES, THOUGHT_OPENS

_ANSWER_TOKENS = 16
_ANSWERS = {
    phrases(each, "prompt")[key].casefold(): key == "yes" for each in LANGUAGES for key in ("yes", "no")
}
_ANSWER = re.compile(rf"(?<![a-zぁ-ん])(?:{'|'.join(_ANSWERS)})(?![a-z])")


class LineCheck:
    """One model's check in one language. All the seats that use the model can share it."""

    def __init__(self, backend: Backend, language: Language) -> None:
        self._backend = backend
        self._language = language
        self._words = phrases(language, "check")
        self._reliable: bool | None = None
        self._testing = asyncio.Lock()

    async def is_reliable(self) -> bool:
        """Whether the model answers every test case in `check.toml` correctly. Tested once, then cached."""
        async with self._testing:
            if self._reliable is None:
                self._reliable = await self._passes_known_cases()
        return self._reliable

    async def ask(self, line: str, question: str) -> tuple[bool | None, Usage]:
        """The model's answer and its cost. The answer is None if the reply is neither yes nor no."""
        backend, words = self._backend, phrases(self._language, "prompt")
        options = [words["yes"], words["no"]]
        cue = self._words["cue"].format(*options, line=quote(self._language, line), question=question)
        prompt = Prompt(self._words["rules"], "", backend.defuse(cue), f"check/{uuid.uuid4()}")
        schema = {
            "type": "object",
            "properties": {"answer": {"type": "string", "enum": options}},
            "required": ["answer"],
            "additionalProperties": False,
        }
        try:
            reply = await backend.generate(Generation(prompt, Sampling(0, 1), 0, _ANSWER_TOKENS, schema))
        except ContextOverflowError:
            return None, Usage()
        finally:
            backend.release(prompt.owner)
        said = THOUGHT_OPENS.split(THOUGHT_CLOSES.split(reply.text)[-1])[0]
        answer = _ANSWER.search(said.casefold())
        return _ANSWERS[answer[0]] if answer else None, reply.usage

    async def _passes_known_cases(self) -> bool:
        for case in self._words["known"]:
            question = self._words["question"][case["question"]].format(**case)
            if (await self.ask(case["line"], question))[0] is not case["answer"]:
                return False
        return True


def confession_question(header: Header) -> str:
    """Whether a line gives away any of this village's roles that play against it."""
    words, narrator = phrases(header.language, "check"), Narrator(header)
    roles = (narrator.a_role(role) for role in header.village.dealt if role.side is not Winner.VILLAGE)
    return str(words["question"]["confession"]).format(roles=words["either"].join(roles))


def line_checks(backends: Mapping[ModelUsed, Backend], language: Language) -> dict[ModelUsed, LineCheck]:
    return {model: LineCheck(backend, language) for model, backend in backends.items()}
