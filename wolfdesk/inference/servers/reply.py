"""Assembling a server's reply from its chunks, with the reasoning left out of its text."""

import re
import time
from collections.abc import Callable

from wolfdesk.inference.servers.api import Candidate, ReplyChunk
from wolfdesk.inference.servers.keys import Key

_OPENERS = ("<think>", "<seed:think>", "[THINK]", "◁think▷", "<|channel>thought", "<|channel|>analysis")
_CLOSER = re.compile(r"</(?:seed:)?think>|\[/THINK\]|◁/think▷|<channel\|>|<\|channel\|>final<\|message\|>")
_MAX_CHARS_PER_TOKEN = 32
"""Used to cut off the reply of a server that ignores `max_tokens`."""


class ServerReply:
    def __init__(
        self,
        key: Key,
        on_text: Callable[[str], None] | None = None,
        enough: Callable[[str], bool] | None = None,
    ) -> None:
        self._key, self._on_text, self._enough = key, on_text, enough
        self.may_reason = False
        """If set, text is hidden until a closing tag, a reasoning field or a normal finish.

        A chat template may open the reasoning block itself, so the reply may have only the closing tag.
        """
        self._shown = ""
        self.begin(0)

    def begin(self, max_tokens: int) -> None:
        """Reset for a new attempt. The text already shown is remembered."""
        self._raw = ""
        self._chars_left = max_tokens * _MAX_CHARS_PER_TOKEN
        self.finish: str | None = None
        self.reasoned = False
        self.had_enough = False
        """Whether `enough` ended the reply."""
        self.candidates: list[Candidate] = []
        """The likeliest first tokens."""
        self.prompt = self.cached = self.generated = self.chunks = 0
        self.first: float | None = None
        """When the first token came, by `perf_counter`."""

    def take(self, chunk: ReplyChunk) -> bool:
        """Add a chunk. Returns whether more are wanted."""
        self._raw += chunk.text
        self._chars_left -= len(chunk.text) + len(chunk.reasoning)
        self.finish = self.finish or chunk.finish
        self.reasoned |= bool(chunk.reasoning.strip())
        if chunk.text or chunk.reasoning:
            self.chunks += 1
            self.first = self.first or time.perf_counter()
        self.prompt = chunk.prompt or self.prompt
        self.cached = chunk.cached or self.cached
        self.generated = chunk.generated or self.generated
        if chunk.positions and not self.candidates:
            self.candidates = chunk.positions[0].top_logprobs or []
        text = self._text(whole=False)
        if not (text.startswith(self._shown) or self._shown.startswith(text)):
            self.finish = "length"
            return False
        if len(text) > len(self._shown):
            if self._on_text:
                self._shown = text
                self._on_text(text)
            if chunk.text and self._enough and self._enough(text):
                self.finish, self.had_enough = "stop", True
                return False
        if self._chars_left < 0:
            self.finish = self.finish or "length"
        return self._chars_left >= 0

    def end(self) -> tuple[str, bool]:
        """The text, and whether it was cut short. If a retry differs, the text already shown is returned."""
        text = self._text(whole=True)
        if not text.startswith(self._shown):
            return self._shown, True
        if self._on_text and text != self._shown:
            self._shown = text
            self._on_text(text)
        return text, self.finish == "length"

    def _text(self, whole: bool) -> str:
        # A character beyond the BMP can arrive as two escapes, in two chunks.
        text = self._raw.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").lstrip()
        opener = next((each for each in _OPENERS if text.startswith(each)), "")
        closer = _CLOSER.search(text)
        before = text[len(opener) : closer.start() if closer else None]
        is_unproven = self.may_reason and not self.reasoned and (not whole or self.finish == "length")
        # A reasoning block that starts in mid-reply stays in the text, for the caller to reject.
        if closer and (opener or not any(each in before for each in _OPENERS)):
            if before.strip() and not self.reasoned:
                self.reasoned, self._shown = True, ""
            text = text[closer.end() :].lstrip()
        elif opener:
            self.reasoned |= whole and bool(before.strip())
            text = ""
        elif is_unproven or (not whole and any(each.startswith(text) for each in _OPENERS)):
            text = ""
        return self._key.redact_reply(text, whole)
