"""Estimating token counts, and defusing special tokens, without the server's tokenizer."""

import re
from dataclasses import dataclass

TEMPLATE = 96
"""Tokens allowed for a chat template, including the system message that some add."""
_MARGIN = 1.1
_MIN_SAMPLE_TOKENS = 400
"""The fewest estimated tokens to learn from. In a shorter prompt, the chat template skews the count."""
_LEAST_RATIO = 0.2
"""A server's count below this share of `at_most` cannot cover the whole prompt, and is not learnt from."""
_MIN_CUT_TOKENS, _CUT_SHARE = 2000, 0.85
"""A count below `_CUT_SHARE` of the estimate means truncation. No default context is under 2,000 tokens."""
_TO_FULL_WIDTH = 0xFEE0
_SPECIAL = re.compile(
    r"<(?=[|｜]|/?[A-Za-z_][^\s<>]{0,40}>)"  # ChatML, Llama, Gemma, Phi, DeepSeek, gpt-oss
    r"|\[(?=\||/?[gs]?[A-Z_]{3,}\]|img-\d)"  # Mistral, GLM, EXAONE, and Ollama's place for an image
)
_ONE_TOKEN = re.compile(r" ?[A-Za-z]{1,4}|[\x00-\x7f、。「」ぁ-ヿ]")
_KANJI = re.compile("[一-鿿]")


def at_most(text: str) -> int:
    """An upper bound on the tokens: a kanji counts as two, and a rare character as its bytes."""
    rest, common = _ONE_TOKEN.subn("", text)
    rest, kanji = _KANJI.subn("", rest)
    return common + 2 * kanji + len(rest.encode(errors="replace"))


@dataclass(frozen=True)
class _Sample:
    counted: int = 0
    ratio: float = 1.0


class Estimator:
    """Scales `at_most` by the server's count of the longest prompt so far, with Latin text kept separate."""

    def __init__(self) -> None:
        self._samples: dict[bool, _Sample] = {}

    def likely(self, text: str) -> int:
        return round(at_most(text) * self._sample(text).ratio)

    def high(self, text: str) -> int:
        return TEMPLATE + round(self.likely(text) * (_MARGIN if self._sample(text).counted else 1))

    def learn(self, text: str, counted: int) -> None:
        estimate = at_most(text)
        is_sound = estimate >= _MIN_SAMPLE_TOKENS and counted >= _LEAST_RATIO * estimate
        if is_sound and counted > self._sample(text).counted:
            self._samples[_is_latin(text)] = _Sample(counted, counted / estimate)

    def was_cut(self, text: str, counted: int) -> bool:
        """Whether the server's count is too low for it to have read all of the text."""
        is_comparable = min(counted, self._sample(text).counted) >= _MIN_CUT_TOKENS
        return is_comparable and counted < _CUT_SHARE * self.likely(text)

    def _sample(self, text: str) -> _Sample:
        return self._samples.get(_is_latin(text), _Sample())


def _is_latin(text: str) -> bool:
    """Whether the text is mostly one-byte characters. A Japanese character takes three bytes."""
    return len(text.encode(errors="replace")) <= 1.5 * len(text)


def defuse(text: str) -> str:
    return _SPECIAL.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), text)
