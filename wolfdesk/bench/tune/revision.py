"""Turns a reviser's untrusted reply into a playbook, or rejects it. A reply can only edit advice."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, StrictStr

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header
from wolfdesk.language.phrases import phrases
from wolfdesk.language.role_words import role_name
from wolfdesk.library.safe_text import one_line
from wolfdesk.players.guard.markup import THOUGHT_CLOSES
from wolfdesk.players.model.form import LONGEST_REPLY
from wolfdesk.players.model.playbook import Advice, parse_advice
from wolfdesk.players.model.situation import Condition, conditions_by_name

MOST_EDITS = 3
LONGEST_PLAYBOOK = 4000
"""In characters. Every prompt includes the advice, so repeated tuning must not make it grow without limit."""
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_WHOLE_SENTENCES = re.compile(r".*[.!?。！？]")


class RefusedError(Exception):
    """A reply that cannot be used. Its argument is a key of the table `refusal` in `tune.toml`."""


class Change(BaseModel, frozen=True):
    """One piece of advice that is added or removed."""

    added: bool
    when: str
    advice: str


class Revision(BaseModel, frozen=True):
    lesson: str
    changes: tuple[Change, ...]
    text: str


class _Edit(BaseModel):
    replace: int = Field(ge=0)
    when: StrictStr
    advice: StrictStr


class _Reply(BaseModel):
    lesson: StrictStr = ""
    edits: list[_Edit] = Field(min_length=1, max_length=MOST_EDITS)


@dataclass(frozen=True)
class Item:
    note: int
    when: tuple[Condition, ...]
    advice: str


class Original:
    """A playbook as numbered pieces of advice, which a reviser may replace, drop or add to."""

    def __init__(self, text: str, header: Header) -> None:
        self._header, self._text = header, text
        self._words = phrases(header.language, "tune")
        self.longest: int = self._words["limit"]["advice"]
        """The most characters in one piece of advice."""
        notes = enumerate(_parsed(text))
        self.items = [Item(number, note.when, each) for number, note in notes for each in note.alternatives]

    @property
    def situations(self) -> list[str]:
        """The playbook's own headings, and every situation that takes no role."""
        plain = phrases(self._header.language, "prompt")["situation"].values()
        own = (self.heading(item.when) for item in self.items)
        return list(dict.fromkeys((*(each for each in plain if "{" not in each), *own)))

    @property
    def schema(self) -> dict[str, Any]:
        def record(**fields: object) -> dict[str, Any]:
            return {
                "type": "object",
                "properties": fields,
                "required": [*fields],
                "additionalProperties": False,
            }

        prose = {"type": "string", "maxLength": self.longest}
        edit = record(
            replace={"type": "integer", "enum": list(range(len(self.items) + 1))},
            when={"type": "string", "enum": self.situations},
            advice=prose,
        )
        return record(
            lesson=prose, edits={"type": "array", "items": edit, "minItems": 1, "maxItems": MOST_EDITS}
        )

    def heading(self, when: Sequence[Condition]) -> str:
        words = phrases(self._header.language, "prompt")["situation"]
        language, rules = self._header.language, self._header.village.rules

        def name(condition: Condition) -> str:
            key, _, role = condition.fact.partition(" ")
            plain = words[key].format(role=role and role_name(Role(role), language, rules))
            return str(plain if condition.holds else words["not"].format(situation=plain))

        return str(self._words["word"]["and"]).join(map(name, when))

    def revised(self, reply: str) -> Revision:
        read = _parse_reply(reply)
        kept: dict[int, Item] = dict(enumerate(self.items, 1))
        replaced = [edit.replace for edit in read.edits if edit.replace]
        if len(set(replaced)) < len(replaced) or not set(replaced) <= kept.keys():
            raise RefusedError("number")
        for place, edit in enumerate(read.edits, len(self.items) + 1):
            old, advice = kept.pop(edit.replace, None), self._advice(edit.advice)
            if advice:
                new = Item(place, _conditions(edit.when), advice)
                # With the same heading, it stays one of its note's alternatives. Otherwise it is a new note.
                if old and old.when == new.when:
                    kept[edit.replace] = Item(old.note, old.when, advice)
                elif _content(new) not in map(_content, kept.values()):
                    kept[place] = new
        items = [kept[number] for number in sorted(kept)]
        changes = (*self._missing(self.items, items, False), *self._missing(items, self.items, True))
        if not changes:
            raise RefusedError("unchanged")
        before = self._written(dict(enumerate(self.items, 1)))
        if len(self._written(kept)) > max(LONGEST_PLAYBOOK, len(before)):
            raise RefusedError("size")
        text = self._written(kept, self._comments())
        # Check that the text parses back to the same advice, in case the advice contains markup.
        if [(note.when, each) for note in _parsed(text) for each in note.alternatives] != [
            *map(_content, items)
        ]:
            raise RefusedError("markup")
        return Revision(lesson=one_line(read.lesson)[: self.longest], changes=changes, text=text)

    def _advice(self, typed: str) -> str:
        advice = " ".join(typed.split())
        if len(typed) == self.longest:
            # The schema's `maxLength` cut it off, so keep only whole sentences.
            advice = found[0] if (found := _WHOLE_SENTENCES.match(advice)) else typed + "…"
        if len(advice) > self.longest:
            raise RefusedError("long")
        if advice and not any(map(str.isalpha, advice)):
            raise RefusedError("wordless")
        if re.search("<!--|-->", advice) or any(unicodedata.category(c)[0] == "C" for c in advice):
            raise RefusedError("markup")
        # A character's role changes from game to game, so advice that names one can only mislead.
        names = "|".join(map(re.escape, self._header.names))
        if re.search(f"(?<![A-Za-zァ-ー])(?:{names})(?![A-Za-zァ-ー])", advice):
            raise RefusedError("name")
        return advice

    def _missing(self, these: Sequence[Item], those: Sequence[Item], added: bool) -> Iterator[Change]:
        there = set(map(_content, those))
        for item in (item for item in these if _content(item) not in there):
            yield Change(added=added, when=self.heading(item.when), advice=item.advice)

    def _comments(self) -> list[tuple[int, str]]:
        """The original's comments, each with the number of pieces of advice above it."""
        return [
            (sum(len(note.alternatives) for note in _parsed(self._text[: found.start()])), found[0])
            for found in _COMMENT.finditer(self._text)
        ]

    def _written(self, items: Mapping[int, Item], comments: Sequence[tuple[int, str]] = ()) -> str:
        """The playbook's text. `items` keep their numbers, so that a comment stays above the same advice."""
        title = re.match(r"\s*([#＃](?![#＃]).*)", _COMMENT.sub("", self._text))
        lines, last, passed = [title[1].strip()] if title else [], None, 0
        for number, item in sorted(items.items()):
            lines += [comment for above, comment in comments if passed <= above < number]
            if item.note != last:
                lines += ["", f"## {self.heading(item.when)}"]
            lines, last, passed = [*lines, f"- {item.advice}"], item.note, number
        lines += [comment for above, comment in comments if above >= passed]
        return "\n".join(lines).lstrip() + "\n"


def _content(item: Item) -> tuple[tuple[Condition, ...], str]:
    return item.when, item.advice


def _parse_reply(reply: str) -> _Reply:
    """Parses a reply. A server may ignore the schema, and put reasoning or a code fence around the JSON."""
    text = THOUGHT_CLOSES.split(reply)[-1][:LONGEST_REPLY]
    try:
        return _Reply.model_validate(json.loads(text[text.index("{") : text.rindex("}") + 1]))
    except (ValueError, RecursionError):
        raise RefusedError("form") from None


def _conditions(heading: str) -> tuple[Condition, ...]:
    names = [" ".join(name.split()) for name in re.split("[,、]", fold(heading))]
    if not set(names) <= conditions_by_name().keys():
        raise RefusedError("situation")
    return tuple(dict.fromkeys(conditions_by_name()[name] for name in names))


def _parsed(text: str) -> list[Advice]:
    try:
        return parse_advice(text, "playbook")
    except WolfdeskError:
        raise RefusedError("markup") from None
