"""Reads nested statements for `wolfdesk translate`: operators, subjects other than the speaker, and ANY.

It matches the phrasebook's templates to produce protocol text. Other sentences go to the flat reader.
"""

import re
import string
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from wolfdesk.files import fold
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Rules, Seat
from wolfdesk.game.statements import ANY, Statement
from wolfdesk.game.view import Language
from wolfdesk.language import protocol
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.discourse import SPECIES_OF_KIND, once_each
from wolfdesk.language.reader.lexicon import ROLE_OF_KIND, language_of, lazy_lexicon
from wolfdesk.language.reader.name_finder import NAME, name_finder, seats_in
from wolfdesk.language.reader.speech import read_marked
from wolfdesk.language.role_words import assumed_roles, meant_by
from wolfdesk.language.sentences import split

_MAX_SENTENCE_CHARS = 10_000
_MOST_CHOICES = 15
_GROUP = 0xE000
"""The first code point of the placeholders that stand for bracketed clauses."""
_GROUPS = re.compile("[\ue000-\uf8ff]")
_ROLES: dict[str, str] = {role: word for word, role in protocol.ROLES.items()}
_NO_TARGET = ("RETRACT", "CENTRE", "PEACE", "FREEVOTE", "LEAD", "VOTENOW", "OTHER")
_EXCLUDED_VERBS = {
    Rules.MULTI_DAY: {"SAW", "CENTRE", "STOLE", "PEACE"},
    Rules.ONE_NIGHT: {"IDENTIFIED", "GUARD", "GUARDED", "ATTACK", "ATTACKED", "CURED", "POISONED"},
}
_OPERATORS = {
    "according": "{by} {0}",
    "request": "{by} REQUEST {of} ({0})",
    "inquire": "{by} INQUIRE {of} ({0})",
    "xor": "XOR ({0}) ({1})",
    "because": "BECAUSE ({0}) ({1})",
    "why": "WHY ({0})",
    "not": "NOT ({0})",
    "day": "DAY {day} ({0})",
}


def translate(
    text: str, speaker: Seat, names: Sequence[str], rules: Rules = Rules.MULTI_DAY
) -> tuple[Statement, ...]:
    """Every statement in the text, as deeply nested as it is said."""
    finished, rest = split(_GROUPS.sub("_", name_finder(tuple(names)).mark(text, speaker)))
    readings = [(sentence, _read(sentence, speaker, rules)) for sentence in (*finished, rest)]
    statements: list[Statement] = []
    # The flat reader takes a run of sentences whole, since a result can span them.
    for understood, run in groupby(readings, key=lambda reading: reading[1] is not None):
        sentences, texts = zip(*run, strict=True)
        if understood:
            statements += (protocol.parse(text, speaker) for text in texts)
        else:
            claims = (s.role for s in reversed(statements) if isinstance(s, st.ComingOut) and not s.subject)
            claimed = next(claims, None)
            statements += read_marked("".join(sentences), speaker, None if claimed == ANY else claimed, rules)
    return once_each(statements)


def _read(sentence: str, speaker: Seat, rules: Rules) -> str | None:
    if not sentence.strip() or len(sentence) > _MAX_SENTENCE_CHARS:
        return None
    # The flat reader finds something in almost any piece of a long sentence, so it is tried last.
    readings = (_NestedParser(language_of(sentence), speaker, rules, lenient) for lenient in (False, True))
    return next(filter(None, (reading.sentence(sentence.strip()) for reading in readings)), None)


class _Templates:
    """One language's phrasebook templates, as patterns."""

    def __init__(self, language: Language) -> None:
        self.words = words = phrases(language, "phrasebook")
        self._loosely = {_folded(old): new for old, new in words["loosely"].items()}
        self._loose = re.compile(
            "(" + "|".join(map(re.escape, sorted(self._loosely, key=len, reverse=True))) + ")"
        )
        self.tables = {
            table: [(verb, self._compile(template)) for verb, template in words[table].items()]
            for table in ("says", "denies", "bids", "forbids", "asks", "who", "what", "addressed")
        }
        self.operators = {
            key: [self._compile(shape) for shape in (template, *words["also"].get(key, ()))]
            for key, template in words["operator"].items()
        }

    def _compile(self, template: str) -> re.Pattern[str]:
        pattern = ""
        for literal, field, _, _ in string.Formatter().parse(template.rstrip(".。?？")):
            pieces = self._loose.split(_folded(literal))
            pattern += "".join(self._loosely.get(piece) or re.escape(piece) for piece in pieces)
            pattern += "" if field is None else self._slot(field)
        return re.compile(pattern)

    def _slot(self, field: str) -> str:
        name, _, case = field.rstrip("]").partition("[")
        people = self.words["person"].values()
        if case in ("subject", "object"):
            cases = ("subject", "object", "reflexive")
            pronouns = {fold(person[c]) for person in people for c in cases if c in person} - {"{0}"}
            return f"(?P<{name}>{NAME}|{'|'.join(sorted(pronouns))}|{self.words['also']['pronouns']})"
        if case:
            return f"(?:{'|'.join(sorted({person[case] for person in people if case in person}))})"
        if name == "channel":
            return f"(?P<channel>{'|'.join(self.words['channel'].values())})"
        if name in ("day", "line"):
            return rf"(?P<{name}>\d{{1,6}})"
        return f"(?P<operand{name}>.+?)" if name.isdigit() else f"(?P<{name}>[^,、]{{1,24}}?)"


def _folded(text: str) -> str:
    """As `fold`, but keeping the spaces at its ends."""
    return fold(f"|{text}|")[1:-1]


def _joined(connective: str, operands: Sequence[str | None]) -> str | None:
    return " ".join((connective, *(f"({operand})" for operand in operands))) if all(operands) else None


@cache
def _templates(language: Language) -> _Templates:
    return _Templates(language)


class _NestedParser:
    """Parses one sentence. The methods return protocol text with explicit subjects, or None if no match."""

    def __init__(self, language: Language, speaker: Seat, rules: Rules, lenient: bool) -> None:
        self._rules = rules
        self._lenient = lenient
        self._templates = _templates(language)
        self._words = self._templates.words
        self._lexicon = lazy_lexicon(language, rules)
        self._speaker = speaker
        self._me = protocol.agent(speaker)
        self._groups: list[str] = []
        # Several operators may try the same bracket, at every level.
        self._bracketed = cache(lambda inside: self._clause(inside) or self._plain(inside))

    def sentence(self, text: str) -> str | None:
        for control, lines in self._words["control"].items():
            if text in map(fold, lines):
                return str(control)
        is_question = text.endswith("?")
        for old, new in self._words["also"]["tidy"]:
            text = re.sub(old, new, text)
        text = self._set_brackets_aside(text)
        return self._addressed(text, is_question) or (None if is_question else self._clause(text))

    def _set_brackets_aside(self, text: str) -> str:
        opening, closing = map(re.escape, self._words["brackets"])
        innermost = re.compile(f"{opening}([^{opening}{closing}]*){closing}")

        def placeholder(found: re.Match[str]) -> str:
            self._groups.append(found[1])
            return chr(_GROUP + len(self._groups) - 1)

        for _ in range(protocol.MAX_DEPTH):
            text = innermost.sub(placeholder, text)
        return text

    def _addressed(self, text: str, is_question: bool) -> str | None:
        for frame, pattern in self._templates.tables["addressed"]:
            if not (found := pattern.fullmatch(text)):
                continue
            asked, inner = self._agent(found["of"]), found["operand0"]
            if asked in ("", self._me):
                continue
            if frame == "inquire":
                questions = (self._leaf(table, inner, asked) for table in ("who", "what", "asks"))
                if is_question and (question := next(filter(None, questions), None)):
                    return f"INQUIRE {asked} ({question})"
            elif bidding := self._leaf("bids", inner, asked):
                return f"REQUEST {asked} ({bidding})"
            elif bidding := self._leaf("forbids", inner, asked):
                return f"REQUEST {asked} (NOT ({bidding}))"
        return None

    def _clause(self, text: str) -> str | None:
        return self._simple(text) or self._compound(text) or self._series(text) or self._choice(text)

    def _simple(self, text: str) -> str | None:
        """A clause that needs no brackets inside another."""
        if leaf := self._leaf("says", text):
            return leaf
        if leaf := self._leaf("denies", text) or self._leaf("denies", self._words["also"]["speaker"] + text):
            return f"NOT ({leaf})"
        for found in self._matches("day", text):
            if leaf := self._leaf("says", found["operand0"]):
                return f"DAY {found['day']} ({leaf})"
        for found in self._matches("bid", text):
            asked = self._agent(found["of"])
            if (by := self._agent(found["by"])) and (leaf := self._leaf("bids", found["operand0"], asked)):
                return f"{by} REQUEST {asked} ({leaf})"
        return None

    def _series(self, text: str) -> str | None:
        for key in ("and", "or"):
            parts, rest = [], text
            while found := next(self._matches(key, rest), None):
                parts.append(found["operand0"])
                rest = found["operand1"]
            # The flat reader handles "I am the seer, and Bob is human" better whole than in two parts.
            operands = (self._operand(part, plain=key == "or") for part in (*parts, rest))
            if parts and (series := _joined(key.upper(), list(operands))):
                return series
        return None

    def _compound(self, text: str) -> str | None:
        for key, shape in _OPERATORS.items():
            for found in self._matches(key, text):
                groups = found.groupdict()
                operands = [self._operand(groups[name]) for name in sorted(groups) if "operand" in name]
                if key == "because" and operands[0] and not operands[1]:
                    # In "Bob is a werewolf, so let's hang him", the conclusion needs the reason as context.
                    operands[1] = self._plain(text, skip=len(self._flat(groups["operand0"])))
                people = {name: self._agent(groups[name]) for name in ("by", "of") if name in groups}
                has_subject = key == "according" and re.match("Agent|ANY", operands[0] or "")
                if all(operands) and all(people.values()) and not has_subject:
                    return shape.format(*operands, day=groups.get("day"), **people)
        return None

    def _choice(self, text: str) -> str | None:
        """Parses a statement about alternative players, such as "Bob or Eve is a werewolf"."""
        found = re.search(self._words["also"]["choice"].replace("{name}", NAME), text)
        names = re.findall(NAME, found["names"]) if found else []
        if not found or len(names) > _MOST_CHOICES:
            return None
        operands = [self._operand(text.replace(found[0], name, 1)) for name in names]
        return _joined("XOR" if found["exclusive"] and len(names) == 2 else "OR", operands)

    def _operand(self, text: str, plain: bool = True) -> str | None:
        if _GROUPS.fullmatch(text):
            return self._bracketed(self._groups[ord(text) - _GROUP])
        return self._simple(text) or (self._plain(text) if plain else None)

    def _plain(self, text: str, skip: int = 0) -> str | None:
        said = [f"{self._me} {protocol.write(statement)}" for statement in self._flat(text)[skip:]]
        return _joined("AND", said) if len(said) > 1 else next(iter(said), None)

    def _flat(self, text: str) -> tuple[st.Sentence, ...]:
        if not self._lenient or _GROUPS.search(text):
            return ()
        return read_marked(text, self._speaker, None, self._rules)

    def _matches(self, key: str, text: str) -> Iterator[re.Match[str]]:
        return filter(None, (pattern.fullmatch(text) for pattern in self._templates.operators[key]))

    def _leaf(self, table: str, text: str, asked: str = "") -> str | None:
        for verb, pattern in self._templates.tables[table]:
            if verb in _EXCLUDED_VERBS[self._rules]:
                continue
            if (found := pattern.fullmatch(text)) and (leaf := self._write(verb, found.groupdict(), asked)):
                return leaf
        return None

    def _write(self, verb: str, slots: dict[str, str], asked: str) -> str | None:
        by = self._agent(slots["by"], asked) if "by" in slots else asked
        if "channel" in slots:
            channel = next(key for key, word in self._words["channel"].items() if word == slots["channel"])
            return by and f"{by} {verb} {channel} day{slots['day']} ID:{slots['line']}"
        target = by if verb == "CLAIM" else self._agent(slots["of"], asked, by) if "of" in slots else ANY
        words = [by, "COMINGOUT" if verb == "CLAIM" else verb, *([] if verb in _NO_TARGET else [target])]
        if verb in ("ESTIMATE", "CLAIM", "COMINGOUT", "RETRACT", "SAW", "CENTRE", "STOLE", "ROLLER"):
            words.append(self._noun("role", slots))
        elif verb in ("DIVINED", "IDENTIFIED"):
            words.append(self._noun("species", slots))
        return " ".join(words) if all(words) else None

    def _noun(self, slot: str, slots: dict[str, str]) -> str:
        if slots.get(slot) in (None, self._words["any"][slot]):
            return ANY
        kind = self._lexicon.kind(re.sub(self._words["also"]["article"], "", slots[slot]))
        if slot == "role":
            named, roles = ROLE_OF_KIND.get(kind), assumed_roles(self._rules)
            role = named and meant_by(named, roles, self._rules)
            return _ROLES[role] if role and role in roles else ""
        species = SPECIES_OF_KIND.get(kind)
        return species.name if species else ""

    def _agent(self, word: str, asked: str = "", by: str = "") -> str:
        """The protocol's word for a name or a pronoun. Empty for a "you" that is nobody in particular."""
        if seats := seats_in(word, self._speaker):
            return protocol.agent(seats[0])
        people = self._words["person"]
        if by and word == people["me"]["reflexive"]:
            return by
        if word in people["you"].values():
            return asked
        return ANY if word in (people["someone"]["object"], people["everyone"]["object"]) else self._me
