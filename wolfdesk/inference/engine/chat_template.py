"""Turning prompts into token ids with a model's tokenizer and chat template. Safe on any thread."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Any

from wolfdesk.errors import InvalidValueError
from wolfdesk.inference.backend import Prompt

_CONTENT = "WOLFDESK-CONTENT"
_TODAY = date(2025, 1, 1)
"""A fixed date for templates that print today's, so that a seed gives the same game on any day."""
_CLOCK = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_UNSETTLED = re.compile(r"\w*\W*")
"""The last word and the punctuation or spaces after it. It is matched against the reversed text."""
_TO_FULL_WIDTH = 0xFEE0


@dataclass(frozen=True)
class Encoded:
    ids: list[int]
    shared: int
    """The number of ids that start every prompt with this shared text."""
    history: int
    """The number of ids that start every prompt that continues this history."""
    bookmark: int = 0
    """The number of ids that a coming request will repeat, or 0 if none is expected to."""


@dataclass(frozen=True)
class _Frame:
    """The text that the template puts around one user message."""

    head: str
    tail: str
    trims: bool


@dataclass(frozen=True)
class Reasoning:
    """The markers of the block in which a model thinks."""

    start: str
    end: str
    after: str
    """The text between the block's end and the reply."""


class Chat:
    def __init__(self, tokenizer: Any) -> None:
        """Takes mlx-lm's tokenizer. The template is rendered once, here, and never sees a player's text."""
        if not tokenizer.has_chat_template:
            raise InvalidValueError("engine.not_instruction_tuned")
        if isinstance(template := tokenizer.chat_template, str):
            tokenizer.chat_template = _CLOCK.sub(lambda call: repr(_TODAY.strftime(call[2])), template)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        added = self._tokenizer.get_added_tokens_decoder()
        self.markers = frozenset(
            number
            for number, token in added.items()
            if token.special or (len(token.content) > 1 and _PUNCTUATION.search(token.content))
        )
        """The ids of the added tokens, except those that are only words or white space."""
        self.reasoning: Reasoning | None = None
        plain, thinking = _frame(tokenizer, thinking=False), _frame(tokenizer, thinking=True)
        tail = plain.tail
        if {"<|channel|>", "<|message|>", "<|end|>"} <= {token.content for token in added.values()}:
            # gpt-oss names a channel before every message, and its template cannot turn thinking off.
            final = "<|channel|>final<|message|>"
            self.reasoning = Reasoning(
                "<|channel|>analysis<|message|>", "<|end|>", f"<|start|>assistant{final}"
            )
            tail += final
        # Qwen3's Instruct models have the tokens for thinking, and a template that never asks for it.
        elif tokenizer.has_thinking and (thinking != plain or tokenizer.think_start in plain.head + tail):
            start, end = tokenizer.think_start, tokenizer.think_end
            if tail.rfind(start) > tail.rfind(end):  # A template that opens the block whatever it is told.
                tail += f"{end}\n\n"
            self.reasoning = Reasoning(start, end, tail.rpartition(end)[2] if end in tail else "")
        self._frames = {False: _Frame(plain.head, tail, plain.trims)}
        self._frames[True] = self._frames[False]
        if reasoning := self.reasoning:
            is_open = thinking.tail.rfind(reasoning.start) > thinking.tail.rfind(reasoning.end)
            opened = thinking.tail if is_open else thinking.tail + reasoning.start
            self._frames[True] = _Frame(thinking.head, opened, thinking.trims)
        self.thinks_apart = self._frames[True].head != self._frames[False].head
        """Whether thinking changes how a prompt begins, so that it shares no state with a plain one."""
        # Some conversions list only the end of text as a stop, and not the token that ends a turn.
        ending = [number for number in self.ids(plain.tail)[:1] if number in self.markers]
        self.stops = frozenset({*tokenizer.eos_token_ids, *(ending if _ends_turn(tokenizer, ending) else ())})

    def ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode_batch_fast([text], add_special_tokens=False)[0].ids)

    def encode(self, prompt: Prompt, thinking: bool = False, opening: str = "") -> Encoded:
        """The prompt's ids. With `thinking`, they end inside the reasoning block of a model that has one."""
        frame = self._frames[thinking]
        content = prompt.text.strip() if frame.trims else prompt.text
        # Tokenise the whole text at once, since separate pieces would give other tokens at the joins.
        encoding = self._encoding(frame.head + content + frame.tail + opening)
        ends = [end for _, end in encoding.offsets]

        def stable_tokens(text: str) -> int:
            # What follows can change the tokens of an unfinished word and of trailing marks and spaces.
            text = text.lstrip() if frame.trims else text
            return bisect_left(ends, len(frame.head) + len(_UNSETTLED.sub("", text[::-1], count=1)))

        shared, history = stable_tokens(prompt.shared), stable_tokens(prompt.shared + prompt.history)
        repeated = prompt.shared + prompt.history + prompt.cue[: prompt.bookmark]
        return Encoded(encoding.ids, shared, history, stable_tokens(repeated) if prompt.bookmark else 0)

    def answered(self, prompt: Prompt, ids: list[int], openings: Sequence[str]) -> list[list[int]]:
        """The ids of the prompt plus each opening. An opening may merge with the prompt's last token."""
        tail = self._frames[False].tail
        encoding = self._encoding(tail)
        marks = [at for at, number in enumerate(encoding.ids) if number in self.markers]
        if not marks:
            return [self.encode(prompt, opening=opening).ids for opening in openings]
        # No token spans a marker, so only the text from the last marker on is tokenised again.
        ending = tail[encoding.offsets[marks[-1]][0] :]
        before = ids[: len(ids) - len(encoding.ids) + marks[-1]]
        return [before + self.ids(ending + opening) for opening in openings]

    def defuse(self, text: str) -> str:
        """The text, changed until the tokenizer finds no marker in it: `<` becomes `＜`, for example."""
        if self.markers.isdisjoint(self.ids(text)):
            return text
        # Check with the tokenizer, since it may normalise a look-alike into a real special token.
        for attempt in count():
            encoding = self._encoding(text)
            spans = {
                span for id_, span in zip(encoding.ids, encoding.offsets, strict=True) if id_ in self.markers
            }
            if not spans:
                break
            for start, end in sorted(spans, reverse=True):
                text = text[:start] + _broken(text[start:end], attempt) + text[end:]
        return text

    def _encoding(self, text: str) -> Any:
        # The template has already written any BOS. Only the batch call releases the GIL.
        return self._tokenizer.encode_batch([text], add_special_tokens=False)[0]


def in_common(runs: Sequence[list[int]]) -> list[int]:
    """The longest common prefix of the lists."""
    first, last = min(runs), max(runs)
    return first[: next((at for at, token in enumerate(first) if token != last[at]), len(first))]


def _frame(tokenizer: Any, thinking: bool) -> _Frame:
    text = _render(
        tokenizer, [("user", f"\t{_CONTENT}\t")], add_generation_prompt=True, enable_thinking=thinking
    )
    if text.count(_CONTENT) != 1:
        raise InvalidValueError("engine.template_misses_message")
    trims = f"\t{_CONTENT}\t" not in text
    head, tail = text.split(_CONTENT if trims else f"\t{_CONTENT}\t")
    return _Frame(head, tail, trims)


def _ends_turn(tokenizer: Any, ids: list[int]) -> bool:
    """Whether the token that ends the user's turn ends the model's too."""
    text = _render(tokenizer, [("user", "?"), ("assistant", _CONTENT)], enable_thinking=False)
    return bool(tokenizer.encode(text.partition(_CONTENT)[2], add_special_tokens=False)[:1] == ids)


def _render(tokenizer: Any, turns: list[tuple[str, str]], **options: bool) -> str:
    messages = [{"role": role, "content": content} for role, content in turns]
    return str(tokenizer.apply_chat_template(messages, tokenize=False, **options))


def _broken(spelling: str, attempt: int) -> str:
    """A special token's spelling, changed a little more at each attempt."""
    if attempt == 0:
        return _PUNCTUATION.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), spelling, count=1)
    if attempt == 1:
        return re.sub(r"(\S)", r"\1 ", spelling, count=1)
    return ""
