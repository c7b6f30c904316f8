"""What models write that is not language: reasoning blocks, special tokens, brackets and Markdown."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from wolfdesk.game.notes import Fault

_INVISIBLE = re.compile(
    r"\x1b(?:\[[0-9;?]*[A-Za-z]?)?|\*{2,}|_{2,}|~{2,}(?=\w)|(?<=\w)~{2,}"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufe00-\ufe0f\ufeff\ufff9-\ufffd\U000e0000-\U000e0fff]"
)
_LINE_END = re.compile(r"[\r\v\f\u2028\u2029]")

_THINK = (
    r"(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|scratchpad|analysis|inner_monologue)"
)
_THOUGHT_OPENS = (
    rf"[<\[◁]{_THINK}[>\]▷]|<\|?channel\|?>\s*(?:analysis|commentary|thought)"
    r"|<\|(?:begin_of_thought|start_thinking|think)\|>"
)
THOUGHT_CLOSES = re.compile(
    rf"[<\[◁]/{_THINK}[>\]▷]|<channel\|>|<\|channel\|>final<\|message\|>|assistantfinal"
    r"|<\|(?:end_of_thought|end_thinking|/think)\|>|\.\.\.done thinking\.",
    re.IGNORECASE,
)
_WRAPPER = (
    r"</?(?:speech|answer|response|output|final|b|i|em|strong|p|br ?/?)>"
    r"|<\|(?:begin_of_solution|start_response)\|>"
)
_TURN_OPENS = (
    r"<s>|<bos>|<\|begin_of_text\|>|<\|assistant\|>|<\|start_header_id\|>assistant<\|end_header_id\|>"
    r"|(?:<\|(?:im_)?start\|>|<start_of_turn>|<\|turn>)(?:assistant|model)"
)
_PAIRS = dict(zip("(（[［【〔{｛〈《＜", ")）]］】〕}｝〉》＞", strict=True))
_OPENERS = re.escape("".join(_PAIRS))
_BRACKET = re.compile(f"[{_OPENERS}{re.escape(''.join(_PAIRS.values()))}]")
# Enough to tell any mark from a longer one that begins alike.
LONGEST_MARK = 48


class Kind(Enum):
    THOUGHT = auto()
    THOUGHT_END = auto()
    WRAPPER = auto()
    TURN = auto()
    TOKEN = auto()
    FENCE = auto()
    EMPHASIS = auto()
    ASIDE = auto()


_MARK = re.compile(
    "|".join(
        f"(?P<{kind.name}>{source})"
        for kind, source in {
            Kind.THOUGHT: _THOUGHT_OPENS,
            Kind.THOUGHT_END: THOUGHT_CLOSES.pattern,
            Kind.WRAPPER: _WRAPPER,
            Kind.TURN: _TURN_OPENS,
            Kind.TOKEN: r"<[|｜/!?a-z]|＜[|｜/]|\[/?(?:INST|SYS)\]",
            Kind.FENCE: "```",
            Kind.EMPHASIS: r"(?<=[\w,] )\*\w+\*(?=[ ,]+\w)|`",
            # 【占いCO】 is how Japanese players mark a declaration, and Agent[01] is a name.
            Kind.ASIDE: rf"(?!【[^】\n]{{0,8}}CO】|(?<=\w)\[\d\d\])[{_OPENERS}]|[*＊](?=\S)",
        }.items()
    ),
    re.IGNORECASE,
)
LIST_ITEM = re.compile(r"[-*+•・●■▪◆▶–]\s|[•・●■▪◆▶](?!・)\w|\d{1,2}[.)．]\s|#{1,6}\s*\w|[-=]{3}|>\s|\|")


@dataclass(frozen=True)
class Mark:
    kind: Kind
    start: int
    end: int


def scrub(text: str) -> str:
    """Without bold marks, and without characters that show nothing but can hide a word or move a cursor."""
    return _LINE_END.sub("\n", _INVISIBLE.sub("", text.replace("\r\n", "\n"))).replace("\t", " ")


def first_mark(text: str) -> Mark | None:
    match = _MARK.search(text)
    return Mark(Kind[match.lastgroup], *match.span()) if match and match.lastgroup else None


def span_end(text: str, mark: Mark) -> int | None:
    """Where the block or the aside that this mark opens is closed, if it is."""
    opener = text[mark.start : mark.end]
    if mark.kind is Kind.THOUGHT:
        match = THOUGHT_CLOSES.search(text, mark.end)
        return match.end() if match else None
    if opener not in _PAIRS:
        found = text.find(opener, mark.end)
        return found + len(opener) if found >= 0 else None
    depth = 0
    for bracket in _BRACKET.finditer(text, mark.start):
        depth += 1 if bracket[0] in _PAIRS else -1
        if not depth:
            return bracket.end()
    return None


def span_fault(text: str, mark: Mark) -> Fault:
    if mark.kind is Kind.THOUGHT:
        return Fault.REASONING
    data = mark.kind is Kind.FENCE or text.startswith(("{", "｛", '["', "[{"), mark.start)
    return Fault.MARKUP if data else Fault.COMMENTARY
