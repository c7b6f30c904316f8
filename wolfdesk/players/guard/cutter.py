"""Cuts a growing draft into spoken sentences, and sees when the rest of it can only be waste.

Each step waits for all the text that could change it, so the pieces are the same however the draft arrives.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Seat
from wolfdesk.language.sentences import split
from wolfdesk.players.guard import markup
from wolfdesk.players.guard.markup import Kind, Mark
from wolfdesk.players.guard.patterns import label, letters

LONGEST_DRAFT = 20_000
LONGEST_SENTENCE = 400
_LOOKAHEAD = 3
_LOOP = re.compile(r"(?=.{0,2}\w)(.{3,40}?)\1{4}")
_QUOTES = {"「": "」", "『": "』", "“": "”", '"': '"', "‘": "’", "'": "'"}
_QUOTATION_MARK = re.compile(r'(?P<opens>[“「]|(?<=[\s:：])")|["”」]')
_JSON_FIELD = re.compile(r'"\w+"\s*:')


@dataclass(frozen=True)
class ThoughtEnded:
    """A reasoning block has closed. If it was never opened, what came before was reasoning too."""


Piece: TypeAlias = str | Fault | ThoughtEnded


def tokens(text: str) -> float:
    """An estimate from the text alone, so that where a speech ends does not depend on the tokenizer."""
    narrow = len(text.encode("ascii", "ignore"))
    return narrow / 4 + (len(text) - narrow) * 0.7


def first_sentence(text: str, final: bool) -> str | None:
    """The first sentence, once no more text can lengthen it."""
    sentences, _ = split(text)
    if not sentences:
        return None
    following = text[len(sentences[0]) :]
    return sentences[0] if final or len(following.rstrip("*_~")) >= _LOOKAHEAD else None


def within_quotation(text: str) -> tuple[str, bool]:
    """What comes before the mark that closes a quotation already opened, and whether that mark has come."""
    text, depth = re.sub(r'^\s*["“「]', "", text), 0
    for mark in _QUOTATION_MARK.finditer(text):
        depth += 1 if mark["opens"] else -1
        if depth < 0:
            return text[: mark.start()].rstrip(",、"), True
    return text, False


def _opening(text: str) -> str:
    """The first sentence, finished or not."""
    return next(iter(split(text)[0]), text)


@cache
def _heading() -> re.Pattern[str]:
    """Commentary can begin with no full stop before it."""
    words = f"{label('commentary').pattern}|{label('reasoning').pattern}"
    return re.compile(rf'(?<=[ 」"”])(?-i:(?![a-z]))(?:{words})(?<=[:：※])', re.IGNORECASE)


@cache
def _speaker_label(names: tuple[str, ...]) -> re.Pattern[str]:
    name = f"(?:{'|'.join(names)})(?:{label('honorific').pattern})?"
    return re.compile(rf"{name}(?:の発言| says)? *(?:[:：]|\n)|[\[【<]{name}[\]】>] *[:：]?", re.IGNORECASE)


class Cutter:
    def __init__(self, names: tuple[str, ...], me: Seat, budget: float) -> None:
        mine = re.escape(names[me - 1])
        others = (re.escape(name) for seat, name in enumerate(names, 1) if seat != me)
        self._my_label = re.compile(f"{_speaker_label((mine,)).pattern}|{mine}(?=「)", re.IGNORECASE)
        self._other_label = _speaker_label((*others, label("master").pattern))
        self._other_quote = re.compile(f"(?:{'|'.join(map(re.escape, names))})「")
        self._budget = budget
        self._pieces: list[Piece] = []
        self._taken = 0
        self._rest = ""
        self._final = False
        self._spent = 0.0
        self._heard: list[str] = []
        self._musing = False
        self._closing_quote = ""
        self.over = False
        """Nothing that follows can be part of the speech."""

    @property
    def rest(self) -> str:
        """The sentence that is being written."""
        return self._rest

    def feed(self, draft: str) -> list[Piece]:
        """The new pieces of the whole draft so far."""
        if self.over:
            return []
        if len(draft) >= LONGEST_DRAFT:
            return self.finish(draft, cut_short=True)
        # A last `*` may yet turn out to be half of a bold mark.
        return self._cut(markup.scrub(draft).rstrip("*_~"))

    def finish(self, draft: str, cut_short: bool) -> list[Piece]:
        if self.over:
            return []
        self._final = True
        unfinished = cut_short or len(draft) >= LONGEST_DRAFT
        pieces = self._cut(markup.scrub(draft[:LONGEST_DRAFT]) + ("" if unfinished else "\n"))
        if self._rest and not self.over:
            pieces.append(Fault.UNFINISHED)
        self.over = True
        return pieces

    def _cut(self, text: str) -> list[Piece]:
        self._rest += text[self._taken :]
        self._taken = max(self._taken, len(text))
        self._pieces = []
        while not self.over:
            self._rest = self._rest.lstrip()
            if not self._rest or not (self._take_label() or self._take_text()):
                break
            self.over = self.over or self._spent >= self._budget
        return self._pieces

    def _take_label(self) -> bool:
        sentence = _opening(self._rest[:LONGEST_SENTENCE])
        start = sentence.lstrip("".join(_QUOTES) + "# ")
        if match := self._my_label.match(start) or label("speech").match(start):
            lead = sentence.removesuffix(start)
            self._musing = False
            self._drop(len(lead) + match.end())
            self._closing_quote = _QUOTES.get(lead[:1], "")
        elif match := label("preamble").match(sentence):
            self._pieces.append(Fault.COMMENTARY)
            self._drop(match.end())
        elif self._musing:
            return False
        elif label("reasoning").match(start):
            self._pieces.append(Fault.REASONING)
            self._musing, self.over = True, bool(self._heard)
        elif label("commentary").match(start):
            self._stop(Fault.COMMENTARY)
        elif label("echo").match(start):
            self._stop(Fault.ECHO)
        elif self._other_label.match(start) or self._other_quote.match(start):
            self._stop(Fault.OTHER_VOICE)
        elif _JSON_FIELD.match(sentence):
            self._stop(Fault.MARKUP)
        else:
            return False
        return True

    def _take_text(self) -> bool:
        window = self._rest[: LONGEST_SENTENCE + markup.LONGEST_MARK]
        sentence = first_sentence(window, self._final)
        reach = len(_opening(window))
        mark = markup.first_mark(window)
        # A closing mark right after a sentence shows that the sentence was reasoning.
        if mark and mark.start > reach - (mark.kind is not Kind.THOUGHT_END):
            mark = None
        if _LOOP.search(window, 0, mark.start if mark else reach):
            self._stop(Fault.REPETITION)
        elif min(reach, mark.start if mark else reach) > LONGEST_SENTENCE:
            self._stop(Fault.UNFINISHED)
        elif mark:
            return self._settled(mark.start) and self._take_mark(mark)
        elif sentence and (window[reach : reach + 1] not in "<[◁" or self._settled(reach)):
            self._take_sentence(sentence)
        else:
            return False
        return True

    def _settled(self, start: int) -> bool:
        return self._final or len(self._rest) - start >= markup.LONGEST_MARK

    def _take_mark(self, mark: Mark) -> bool:
        before, after = self._rest[: mark.start], self._rest[mark.end :]
        match mark.kind:
            case Kind.THOUGHT_END:
                self._end_thought(after)
            case Kind.WRAPPER:
                self._rest = before + after
                self._spent += 1
            case Kind.EMPHASIS:
                self._rest = before + self._rest[mark.start : mark.end].strip("*`") + after
                self._spent += 1
            case Kind.TURN if not self._heard and not before:
                self._pieces.append(Fault.MARKUP)
                self._drop(mark.end)
            case Kind.TURN | Kind.TOKEN:
                if before:
                    self._take_sentence(before)
                self._stop(Fault.MARKUP)
            case _:
                return self._take_span(mark)
        return True

    def _take_span(self, mark: Mark) -> bool:
        thought = mark.kind is Kind.THOUGHT
        text = self._rest if thought else self._rest[: mark.start + LONGEST_SENTENCE]
        end = markup.span_end(text, mark)
        if end is None:
            if not self._final and text == self._rest:
                return False
            self._stop(markup.span_fault(text, mark))
            return True
        # Some templates put an empty block before every reply.
        if not thought or markup.THOUGHT_CLOSES.sub("", text[mark.end : end]).strip():
            self._pieces.append(markup.span_fault(text, mark))
        self._spent += 1 if thought else tokens(text[mark.start : end])
        self._rest = self._rest[: mark.start].rstrip(" ") + self._rest[end:]
        return True

    def _end_thought(self, after: str) -> None:
        self._pieces += [Fault.REASONING, ThoughtEnded()]
        self._rest, self._spent, self._heard, self._musing = after, 0, [], False

    def _take_sentence(self, sentence: str) -> None:
        if heading := _heading().search(sentence):
            sentence = sentence[: heading.start()]
        self._drop(len(sentence))
        if self._musing:
            return
        if markup.LIST_ITEM.match(sentence):
            self._pieces.append(Fault.COMMENTARY)
            self.over = bool(self._heard)
            self._musing = "\n" not in sentence
            return
        words = letters(sentence)
        if words:
            self._heard.append(words)
            self._pieces.append(self._unquote(sentence.strip()))
        if len(self._heard) - len(set(self._heard)) > 1:
            self._stop(Fault.REPETITION)

    def _unquote(self, sentence: str) -> str:
        """Takes off quotation marks that are round the speech, which may be several sentences."""
        closer = _QUOTES.get(sentence[0], "")
        inner = re.sub(r"(?<=\w)['’](?=\w)", "", sentence[1:-1])
        if closer and closer not in inner:
            sentence, self._closing_quote = sentence[1:], closer
        if self._closing_quote and sentence.endswith(self._closing_quote):
            sentence, self._closing_quote = sentence[:-1], ""
        return sentence.strip()

    def _drop(self, length: int) -> None:
        self._spent += max(1, tokens(self._rest[:length].rstrip()))
        self._rest = self._rest[length:]

    def _stop(self, fault: Fault) -> None:
        self._pieces.append(fault)
        self.over = True
