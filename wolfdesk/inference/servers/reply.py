"""A server's reply as it arrives. What has been shown of it is never taken back."""

import re
import time
from collections.abc import Callable

from wolfdesk.inference.servers.api import Candidate, Piece
from wolfdesk.inference.servers.keys import Key

_THINKS = "<think>"
_THOUGHT = re.compile(r"<think>.*?(</think>\s*|$)", re.DOTALL)
_LONGEST_TOKEN = 32
"""Characters. It bounds the reply of a server that ignores the limit on tokens."""


class Reply:
    def __init__(
        self,
        key: Key,
        on_text: Callable[[str], None] | None = None,
        enough: Callable[[str], bool] | None = None,
    ) -> None:
        self._key, self._on_text, self._enough = key, on_text, enough
        self._shown = ""
        self.begin(0)

    def begin(self, max_tokens: int) -> None:
        """Before each attempt."""
        self._raw = ""
        self._room = max_tokens * _LONGEST_TOKEN
        self.finish: str | None = None
        self.reasoned = False
        self.candidates: list[Candidate] = []
        """For the first token."""
        self.prompt = self.cached = self.generated = self.pieces = 0
        self.first: float | None = None
        """When the first token came, by `perf_counter`."""

    def take(self, piece: Piece) -> bool:
        """Whether more is wanted."""
        self._raw += piece.text
        self._room -= len(piece.text) + len(piece.reasoning)
        self.finish = self.finish or piece.finish
        self.reasoned |= bool(piece.reasoning)
        if piece.text or piece.reasoning:
            self.pieces += 1
            self.first = self.first or time.perf_counter()
        self.prompt = piece.prompt or self.prompt
        self.cached = piece.cached or self.cached
        self.generated = piece.generated or self.generated
        if piece.positions and not self.candidates:
            self.candidates = piece.positions[0].top_logprobs or []
        text = self._said(whole=False)
        if not (text.startswith(self._shown) or self._shown.startswith(text)):
            self.finish = "length"
            return False
        if len(text) > len(self._shown):
            if self._on_text:
                self._shown = text
                self._on_text(text)
            if piece.text and self._enough and self._enough(text):
                self.finish = "stop"
                return False
        if self._room < 0:
            self.finish = self.finish or "length"
        return self._room >= 0

    def end(self) -> tuple[str, bool]:
        """The text, and whether it was cut short: as it is when a second attempt did not repeat the first."""
        text = self._said(whole=True)
        if not text.startswith(self._shown):
            return self._shown, True
        if self._on_text and text != self._shown:
            self._shown = text
            self._on_text(text)
        return text, self.finish == "length"

    def _said(self, whole: bool) -> str:
        # A character beyond the BMP can arrive as two escapes, in two pieces.
        text = self._raw.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").lstrip()
        if thought := _THOUGHT.match(text):
            text = text[thought.end() :]
        elif not whole and _THINKS.startswith(text):
            text = ""
        return self._key.out_of_reply(text, whole)
