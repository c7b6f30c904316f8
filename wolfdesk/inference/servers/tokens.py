"""What can be said of a text's tokens without the server's tokenizer."""

import re

TEMPLATE = 96
"""Room for a chat template, with the system message that some add."""
_TO_FULL_WIDTH = 0xFEE0
_SPECIAL = re.compile(
    r"<(?=[|｜]|/?[A-Za-z_][^\s<>]{0,40}>)"  # ChatML, Llama, Gemma, Phi, DeepSeek, gpt-oss
    r"|\[(?=\||/?[gs]?[A-Z_]{3,}\]|img-\d)"  # Mistral, GLM, EXAONE, and Ollama's place for an image
)
_ONE_TOKEN = re.compile(r" ?[A-Za-z]{1,4}|[\x00-\x7f、。「」ぁ-ヿ]")
_KANJI = re.compile("[一-鿿]")


def at_most(text: str) -> int:
    """More than a model that knows the language takes: a kanji counts as two, and anything rare by bytes."""
    rest, common = _ONE_TOKEN.subn("", text)
    rest, kanji = _KANJI.subn("", rest)
    return common + 2 * kanji + len(rest.encode(errors="replace"))


def defuse(text: str) -> str:
    return _SPECIAL.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), text)
