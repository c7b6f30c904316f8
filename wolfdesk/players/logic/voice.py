"""Turns what a seat has decided to say into sentences, avoiding wordings that were used recently."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.statements import ComingOut, Sentence
from wolfdesk.game.view import Header, Language, View
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrasebook import CardPair, Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split
from wolfdesk.players.logic.talk import Talk, cast_of
from wolfdesk.players.plan import Plan

SENTENCES = 3
"""The most sentences in a speech, unless the seat owes more results or answers than that."""


class Remark:
    """A line from `logic.toml` that makes no statement. Pass numbers as text, since an int means a seat."""

    def __init__(self, key: str, **fields: Seat | Iterable[Seat] | Role | str) -> None:
        self.key = key
        self.fields = fields
        self.is_owed = False


def owed(remark: Remark) -> Remark:
    """Marks a remark as an answer, which is said even if it is a repeat."""
    remark.is_owed = True
    return remark


Point: TypeAlias = Sentence | CardPair | Remark
"""The content of one line of a speech."""


class Voice:
    """Renders one seat's statements, remarks and thoughts, preferring the wordings least recently heard.

    It chooses among neutral lines before it puts them in the character's voice, so a voice decides nothing.
    """

    def __init__(self, view: View, request: Request, chance: random.Random) -> None:
        self._header = view.header
        self._seat = request.seat
        self._chance = chance
        self._words = remarks(view.header.language, view.header.village.one_night)
        self._narrator = Narrator(view.header)
        self._cast = cast = cast_of(view.header.characters, view.header.language)
        # By day the whispers are ignored, since even the choice of words must not depend on them.
        heard = ev.Whisper if request.phase is ev.Phase.NIGHT else ev.Speech
        talk = [_without_mention(event, view.header) for event in view.events if isinstance(event, heard)]
        own = [said for said in talk if said.speaker == request.seat]
        self._own = Talk(own, cast)
        self._just_heard = Talk([*own[-1:], *talk[-1:]], cast)
        self._own_or_previous = Talk([*own, *talk[-1:]], cast)
        self._today = Talk([said for said in talk if said.day == request.day], cast)
        self._ever = Talk(talk, cast)

    def is_news(self, remark: Remark) -> bool:
        """Whether nobody has made this remark in this game, in any of its wordings."""
        return not any(line in self._ever for line in self._variants(remark))

    def is_new_today(self, remark: Remark) -> bool:
        return self.can_rephrase(remark) and not any(line in self._today for line in self._variants(remark))

    def can_rephrase(self, remark: Remark) -> bool:
        """Whether the remark has a wording that nobody has used today, even about another player."""
        unheard = (line for line in self._variants(remark) if line not in self._own_or_previous)
        return not all(map(self._today.has_wording, unheard))

    def has_said(self, remark: Remark) -> bool:
        return any(line in self._own for line in self._variants(remark))

    def can_say(self, remark: Remark) -> bool:
        return any(line not in self._own_or_previous for line in self._variants(remark))

    def think(self, thoughts: Iterable[Remark]) -> str:
        lines = []
        for thought in thoughts:
            wording = self._words["thought"][thought.key]
            line = wording if isinstance(wording, str) else self._chance.choice(wording)
            lines.append(line.format(**self._fields(thought, self._header.names)))
        return str(self._words["space"]).join(lines)

    def plan(self, thoughts: Iterable[Remark], points: Sequence[Point]) -> Plan:
        """Renders the points as a speech. Drops a remark if all of its wordings would be repeats."""
        kept = [
            point for point in points if not isinstance(point, Remark) or point.is_owed or self.can_say(point)
        ]
        lines = tuple(self._freshest(self._wordings(point), tersely=len(kept) >= SENTENCES) for point in kept)
        asserted = (p if isinstance(p, tuple) else (p,) for p in kept if not isinstance(p, Remark))
        return Plan(
            self.think(thoughts), tuple(said for some in asserted for said in some), self._said(lines)
        )

    def _said(self, lines: Sequence[str]) -> tuple[str, ...]:
        """The lines in the seat's own voice. A short speech may open with one of its habits."""
        voice = self._cast.voices[self._seat - 1]
        said = [self._cast.say(voice, line) for line in lines]
        if 0 < len(said) < SENTENCES and (habit := voice.habit("".join(said))):
            said[0] = habit + self._words["space"] + said[0]
        return tuple(said)

    def _wordings(self, point: Point) -> list[str]:
        if isinstance(point, Remark):
            return self._variants(point)
        if self._header.village.one_night and point == ComingOut(self._seat, Role.WEREWOLF):
            # The phrasebook's lines are boastful, which does not suit a werewolf confessing after a robbery.
            return list(self._words["turned"]["confession"])
        phrasebook = Phrasebook(self._header.language, self._cast.written_names, self._header.village.rules)
        return phrasebook.wordings(point, speaker=self._seat)

    def _freshest(self, lines: list[str], tersely: bool) -> str:
        def staleness(line: str) -> list[bool]:
            sentences = _sentences(line)
            return [
                any(map(self._just_heard.__contains__, sentences)),
                any(map(self._own_or_previous.__contains__, sentences)),
                tersely and len(sentences) > 1,
                self._today.has_wording(line),
                self._ever.has_wording(line),
                line in self._ever,
            ]

        return min(self._chance.sample(lines, len(lines)), key=staleness)

    def _variants(self, remark: Remark) -> list[str]:
        table, key = remark.key.split(".")
        fields = self._fields(remark, self._cast.written_names)
        return [line.format(**fields) for line in self._words[table][key]]

    def _fields(self, remark: Remark, names: Sequence[str]) -> dict[str, str]:
        fields = {}
        for key, value in remark.fields.items():
            if isinstance(value, str):
                fields[key] = self._narrator.role(value) if isinstance(value, Role) else value
            else:
                seats = [value] if isinstance(value, int) else value
                called = [self._words["name"].format(name=names[seat - 1]) for seat in seats]
                fields[key] = together(called, self._header.language)
        return fields


@cache
def remarks(language: Language, one_night: bool) -> dict[str, Any]:
    """The bot's lines, by table and key. A one-night game's replace the shared ones under the same key."""
    words = dict(phrases(language, "logic"))
    for topic in ("logic_replies", "logic_one_night" if one_night else "logic_answers"):
        words |= {name: words.get(name, {}) | table for name, table in phrases(language, topic).items()}
    return words


def _without_mention(said: ev.Speech | ev.Whisper, header: Header) -> ev.Speech | ev.Whisper:
    """Turns a contest server's "@Bob who…" back into "Bob, who…", so that it counts as the same wording."""
    if "@" not in said.text:
        return said
    comma = phrases(header.language, "deductions")["list"]["comma"]
    vocative = phrases(header.language, "logic")["name"] + comma
    mention = "@({}) +".format("|".join(map(re.escape, header.names)))
    return replace(said, text=re.sub(mention, lambda found: vocative.format(name=found[1]), said.text))


@lru_cache(maxsize=4096)
def _sentences(line: str) -> tuple[str, ...]:
    return tuple(sentence.strip() for sentence in split(line + "\n")[0])


def percent(chance: float) -> str:
    return f"{chance:.0%}"
