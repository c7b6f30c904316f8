"""Patterns for model output that is not language: reasoning marks, special tokens, invisible characters."""

import re

_INVISIBLE = re.compile(
    r"\x1b(?:\[[0-9;?]*[A-Za-z]?)?"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufe00-\ufe0f\ufeff\ufff9-\ufffd\U000e0000-\U000e0fff]"
)
_LINE_END = re.compile(r"\r\n|[\r\v\f\u2028\u2029]")
_WRAPPER = re.compile(
    r"</?(?:speech|answer|response|output|final|b|i|em|strong|p|br ?/?)>"
    r"|<\|(?:begin_of_solution|start_response)\|>",
    re.IGNORECASE,
)
_BOLD = re.compile(r"\*{2,}|_{2,}|~{2,}(?=\w)|(?<=\w)~{2,}|(?<!`)`(?!`)")
_STRESS = re.compile(r"(?<=[\w,] )\*([\w' ]{1,30})\*")
TAG = r"(?:【[^】\n]*】|\[[^\]\n]*\])"
"""The brackets in which a prompt gives a speaker's badges."""

_THINK = (
    r"(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|scratchpad|analysis|inner_monologue)"
)
THOUGHT_OPENS = re.compile(
    rf"[<\[◁]{_THINK}[>\]▷]|<\|?channel\|?>\s*(?:analysis|commentary|thought)"
    r"|<\|(?:begin_of_thought|start_thinking|think)\|>",
    re.IGNORECASE,
)
THOUGHT_CLOSES = re.compile(
    rf"[<\[◁]/{_THINK}[>\]▷]|<channel\|>|<\|channel\|>final<\|message\|>|assistantfinal"
    r"|<\|(?:end_of_thought|end_thinking|/think)\|>|\.\.\.done thinking\.",
    re.IGNORECASE,
)
TURN_OPENS = re.compile(
    r"<s>|<bos>|<\|begin_of_text\|>|<\|assistant\|>|<\|start_header_id\|>assistant<\|end_header_id\|>"
    r"|(?:<\|(?:im_)?start\|>|<start_of_turn>|<\|turn>)(?:assistant|model)"
)
TOKEN_OR_DATA = re.compile(
    r"""<[|｜/!?a-z]|＜[|｜/]|\[/?(?:INST|SYS)\]|```|[{｛]|\[["{]|^ *"\w+" *:""", re.IGNORECASE | re.MULTILINE
)


def scrub(text: str) -> str:
    """Removes harmless tags, and characters that show nothing but can hide a word or move a cursor."""
    return _WRAPPER.sub("", _INVISIBLE.sub("", _LINE_END.sub("\n", text))).replace("\t", " ")


def without_emphasis(text: str) -> str:
    """Removes Markdown's bold, italic and code marks, and keeps their words."""
    return _STRESS.sub(r"\1", _BOLD.sub("", text))
