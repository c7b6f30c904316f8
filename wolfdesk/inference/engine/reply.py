"""One reply being written: which tokens may come next, and the text that they make. It holds no arrays."""

import codecs
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from wolfdesk.inference.backend import ContextOverflowError, Generation
from wolfdesk.inference.engine.constraint import Constraint, Vocabulary
from wolfdesk.inference.engine.sampling import Choice, Mask, include

_Choices: TypeAlias = Generator[Choice, int, None]
"""Yields a choice for each token that the model draws, and is sent that token."""
_CHOOSING_TOKENS = 96
"""How far past `max_tokens` a schema's remaining choices may run before arrays and numbers are closed."""


class Reply:
    def __init__(
        self, generation: Generation, vocabulary: Vocabulary, context: int, report: Callable[[str], None]
    ) -> None:
        """`report` gets the text so far, whenever it changes."""
        self._generation, self._vocabulary = generation, vocabulary
        self._context, self._report = context, report
        constrained = generation.schema is not None or generation.grammar is not None
        self._constraint = Constraint(vocabulary, generation) if constrained else None
        self.ids: list[int] = []
        """The prompt and the reply so far, with the tokens that a constraint forced."""
        self.choice: Choice | None = None
        """How to draw the token after `ids`. None once the reply is over."""
        self.text, self.cut_short = "", False

    def begin(self, prompt: Sequence[int], thinking: int, ending: Sequence[int]) -> None:
        """Up to `thinking` tokens of reasoning come first. `ending` closes them, and is empty for none."""
        self.ids, self._start = list(prompt), len(prompt)
        self._choices = self._write(thinking, ending)
        self.choice = next(self._choices, None)

    def take(self, token: int) -> None:
        """Go on with the token that was drawn. Unless the reply ends, it is the next of `ids`."""
        try:
            self.choice = self._choices.send(token)
        except StopIteration:
            self.choice = None

    def abandon(self) -> None:
        self._choices.close()
        self.choice = None

    def _write(self, thinking: int, ending: Sequence[int]) -> _Choices:
        if ending:
            # A stop ends only the reasoning. It is swapped on the device, where the next pass already has it.
            ends = (ending[0], *self._vocabulary.stops)
            allowed, said = self._vocabulary.text_or(*ends), np.zeros_like(self._vocabulary.text)
            for _ in range(thinking):
                if (token := (yield replace(self._choice(allowed, said), synonyms=ends))) == ending[0]:
                    break
                self.ids.append(token)
            self.ids += ending
        yield from self._speak()

    def _speak(self) -> _Choices:
        generation, vocabulary, constraint = self._generation, self._vocabulary, self._constraint
        is_json = generation.schema is not None
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        strip_start = not constraint and generation.opening[-1:] in ("", " ")
        limit = len(self.ids) + generation.max_tokens
        # The repetition penalty counts only the text being written. If it counted the prompt, or a JSON
        # reply's earlier fields, it would steer the model away from the names that it is choosing among.
        said = np.zeros_like(vocabulary.text)
        speakable = vocabulary.text if generation.endless else vocabulary.speakable
        while not (constraint and constraint.finished):
            overrun = len(self.ids) - limit
            if overrun >= 0 and not is_json:
                self.cut_short = True
                return
            tokens = constraint.forced() if constraint else []
            if constraint and not tokens and overrun >= 0:
                tokens = constraint.closing(everything=overrun >= _CHOOSING_TOKENS)
                self.cut_short |= bool(tokens)
            if not tokens:
                allowed = constraint.allowed() if constraint else speakable
                is_free = not constraint or _is_free_text(allowed)
                tokens = [(yield self._choice(allowed, said, is_free and overrun < -1))]
            text = self.text
            for token in tokens:
                if token in vocabulary.stops:
                    return
                spelling = vocabulary.spelling(token)
                if constraint:
                    constraint.take(token)
                if constraint and (b'"' in spelling or not is_json):
                    said.fill(0)
                else:
                    include(said, token)
                self.ids.append(token)
                text += decoder.decode(spelling)
            if (text := text.lstrip() if strip_start else text) != self.text:
                self.text = text
                self._report(text)
                if not is_json and generation.enough and generation.enough(text):
                    return

    def _choice(self, allowed: Mask, said: Mask, continues: bool = True) -> Choice:
        check_fit(len(self.ids), 1, self._context)
        sampling, seed = self._generation.sampling, self._generation.seed
        return Choice(sampling, seed, len(self.ids) - self._start, allowed, said, continues)


def _is_free_text(allowed: Mask) -> bool:
    """False where a constraint allows only a few fixed options. It then forces the tokens that follow."""
    return int(np.count_nonzero(allowed)) > len(allowed) / 10


def check_fit(prompt_tokens: int, reply_tokens: int, context: int) -> None:
    if prompt_tokens + reply_tokens > context:
        raise ContextOverflowError(
            "engine.context_overflow", prompt=prompt_tokens, reply=reply_tokens, context=context
        )
