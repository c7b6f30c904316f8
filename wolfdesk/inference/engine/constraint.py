"""The tokens that may come next in free text, under a JSON schema, or under a grammar."""

from typing import Any

import numpy as np
from llguidance import LLMatcher, LLTokenizer

from wolfdesk.inference.backend import Generation
from wolfdesk.inference.engine.chat_template import Chat
from wolfdesk.inference.engine.sampling import Mask, include, mask_of

# JSON as models usually write it. Fixed white space stops a model from looping on it. No \u escapes.
_JSON_STYLE = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "json_allowed_escapes": '"\\n',
}


class Vocabulary:
    """A model's tokens for llguidance. Building it holds the GIL, so that is done once, at loading."""

    def __init__(self, tokenizer: Any, chat: Chat, width: int) -> None:
        self.stops = chat.stops
        self.width = width
        size = len(tokenizer)
        # llguidance's own adapter first copies the tokenizer, which holds the GIL longer than all the rest.
        self.tokens = LLTokenizer(tokenizer.backend_tokenizer.to_str(), max(width, size), sorted(chat.stops))
        numbers = np.arange(width)
        self.text = mask_of((numbers < size) & ~np.isin(numbers, list(chat.markers | chat.stops)))
        """The tokens that spell text. It excludes padding, stops, and markers such as `<think>`."""
        self.speakable = self.text_or(*chat.stops)

    def text_or(self, *tokens: int) -> Mask:
        mask = self.text.copy()
        for token in tokens:
            if token < self.width:
                include(mask, token)
        return mask

    def spelling(self, token: int) -> bytes:
        return bytes(self.tokens.decode_bytes([token]))

    def token(self, character: str) -> int:
        return int(self.tokens.tokenize_str(character)[-1])


class Constraint:
    """The progress of one reply through its JSON schema or Lark grammar."""

    def __init__(self, vocabulary: Vocabulary, generation: Generation) -> None:
        self._vocabulary = vocabulary
        if generation.schema is not None:
            grammar = LLMatcher.grammar_from_json_schema(dict(generation.schema), overrides=_JSON_STYLE)
        else:
            grammar = LLMatcher.grammar_from_lark(generation.grammar)
        self._matcher = LLMatcher(vocabulary.tokens, grammar, log_level=0)
        self._check()

    @property
    def finished(self) -> bool:
        return bool(self._matcher.is_stopped())

    def allowed(self) -> Mask:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        speakable = self._vocabulary.speakable
        return bits[: len(speakable)] & speakable

    def forced(self) -> list[int]:
        """The next tokens that the grammar forces. They need no forward pass of their own."""
        return list(self._matcher.compute_ff_tokens())

    def closing(self, everything: bool) -> list[int]:
        """The token, if any, that closes a free-text string or, with `everything`, an array or a number."""
        in_free_text = self._accepts("~") and self._accepts("^")
        marks = '"' if in_free_text else "]}," if everything else ""
        return [self._vocabulary.token(mark) for mark in marks if self._accepts(mark)][:1]

    def take(self, token: int) -> None:
        self._matcher.consume_token(token)
        self._check()

    def _accepts(self, character: str) -> bool:
        return bool(self._matcher.validate_tokens([self._vocabulary.token(character)]))

    def _check(self) -> None:
        if self._matcher.is_error():
            raise ValueError(f"The schema or grammar cannot be followed: {self._matcher.get_error()}")
