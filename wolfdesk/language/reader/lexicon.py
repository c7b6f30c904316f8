"""One language's words and patterns, compiled, and the cues that they find in a sentence.

`roles.toml` and `lexicon.toml` hold the words, the files of `_RULE_FILES` the rules, and `one_night.toml`
additions to both. The header of the English `reading.toml` explains how to write a rule.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from wolfdesk.game.roles import ROLES, Action, Role, Rules
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.frames import framed_rules
from wolfdesk.language.reader.name_finder import NAME, OTHER, SELF
from wolfdesk.language.role_words import role_words

ROLE_OF_KIND = {role.value: role for role in Role}
_RULE_FILES = ("questions", "procedure", "reading", "acts", "frames", "loose")
_PART = re.compile(r"\{([a-z_]+)\}")
_BRACKET = re.compile(r"\\.|\[(?:\\.|[^]])+]|\((?!\?)")
"""A group's plain opening bracket, or else an escape or a character class, in which a bracket is literal."""
_HIRAGANA, _JAPANESE = re.compile("[ぁ-ん]"), re.compile("[ァ-ヶ一-鿿○●◯。]")
_LATIN_WORD = re.compile("[a-z]+")
_CLAUSE = re.compile("[^;]+")
_HIDDEN, _BOUNDARY = "_", ";"
_ASSERT_NOTHING = ("nothing", "hearsay")
_CACHE_SIZE = 4096


@dataclass(frozen=True)
class Rule:
    means: str
    """The kind of act that the words perform. `assets/phrases/en/reading.toml` lists the meanings."""
    about: str
    """The action, the kind of question, or the role that a result comes from."""
    whose: str
    """`own` if the words make a result the speaker's, and `claimed` if that needs a claim to its role.

    Otherwise the result is the speaker's unless they claim another role.
    """
    tacit: bool
    carries: bool
    """Where the words name nobody, they are about the player under discussion."""
    needs: tuple[str, ...]
    """Cheap patterns that must all match before `patterns` are tried."""
    patterns: tuple[str, ...]
    has: tuple[str, ...]
    """Patterns that must all match one clause, in any order. They stand in for `patterns`."""
    lacks: str


@dataclass(frozen=True)
class Cue:
    """One match of a rule in a sentence."""

    rule: Rule
    start: int
    who: str
    """Name placeholders from `NameFinder.mark`, a key of the lexicon's `pronouns`, `topic`, or empty."""
    kind: str
    """A key of the lexicon's `kinds`, the rest of the name of a group `as_...`, or empty."""
    negated: bool
    tacit: bool
    """The subject is unspoken, and is the speaker only if nobody else is under discussion."""
    cards: tuple[str, ...]
    """The roles in a list of cards. `kind` is then the first."""
    asked: str
    """The placeholders of the players whom the cue itself names as asked to act."""

    def in_phase(self, is_night: bool) -> "Cue":
        """The cue with its action settled. To "kill" or "go for" a player is to attack only in a whisper."""
        if self.rule.about != "remove":
            return self
        return replace(self, rule=replace(self.rule, about=Action.ATTACK if is_night else Action.VOTE))


class Lexicon:
    def __init__(self, language: Language, rules: Rules) -> None:
        words = _words(language, rules)
        self._compile = cache(self._compiled)
        self._parts: dict[str, str] = {"self": SELF, "other": OTHER, "name": NAME}
        self._parts |= words["kinds"] | words["pronouns"] | words["parts"]
        self._parts["any_kind"] = "|".join(words["kinds"].values())
        self._parts["any_role"] = "|".join(words["kinds"][role] for role in Role if role in words["kinds"])
        own_kind = (words["kinds"][role] for role in Role if role in words["kinds"] and role.knows_own_kind)
        self._parts["own_kind"] = "|".join(own_kind) or "(?!)"
        self._card = self._compile("{any_role}")
        self._two = self._compile(words["parts"].get("two", "(?!)"))
        self._kinds, self._pronouns = (
            self._compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in words[table].items()))
            for table in ("kinds", "pronouns")
        )
        self._tidying = [(re.compile(self._expanded(old)), new) for old, new in words["tidy"]]
        self.comma: str = words["comma"]
        self.address = self._compile(words["address"])
        self.possessor = self._compile(words["possessor"])
        self.acted_on = self._compile(words["acted_on"])
        self.subject = self._compile(words["subject"])
        self.asked = self._compile(words["asked"])
        self.bidden = self._compile(words["bidden"])
        self.remark = self._compile(words["remark"])
        self.judging = self._compile(words["judging"])
        self.everyone = self._compile("{everyone}")
        self.with_me = self._compile("{with_me}")
        self.sequel = self._compile("{sequel}")
        self.unread_claim = self._compile("^(?!.*{other}).*(?:{seer}|{medium})")
        self._call_on = self._compile("{call_on}")
        self._open_question = self._compile("{open_question}")
        self.you = self._compile("(?<![a-z]){you}")
        self.role = self._compile("(?<![a-z]){any_role}")
        self._rules = list(map(_rule, words["rules"]))
        self._premises = [_rule(premise | {"means": "premise"}) for premise in words["premises"]]
        # Bots say the same sentences game after game, and the guard reads a growing speech many times.
        self.tidy = lru_cache(_CACHE_SIZE)(self._tidy)
        self.cues = lru_cache(_CACHE_SIZE)(self._cues)

    def compile_all(self) -> None:
        """Compiles the rules now. Otherwise each is compiled when a sentence first needs it."""
        for rule in (*self._rules, *self._premises):
            for pattern in (*rule.needs, *rule.patterns, *rule.has, rule.lacks):
                self._compile(pattern)

    def called_on(self, question: str, following: str) -> str:
        """The placeholder of the player whom the next sentence only calls on, as in "Any suspects? Eve?"."""
        called = self._call_on.search(self.tidy(following))
        return called["who"] if called and self._open_question.search(self.tidy(question)) else ""

    def premise(self, text: str) -> Cue | None:
        """The act in the text that a "why" could be about."""
        for rule in self._premises:
            for pattern in rule.patterns:
                if found := self._compile(pattern).search(text):
                    return self._matched(rule, found)
        return None

    def _tidy(self, sentence: str) -> str:
        """Normalises a sentence's spellings, and puts `;` between its independent clauses."""
        for old, new in self._tidying:
            if old.search(sentence):
                sentence = old.sub(new, sentence)
        return sentence.strip()

    def _cues(self, sentence: str) -> tuple[Cue, ...]:
        """The cues in spoken order. Each rule masks the text that it matches, so earlier rules win."""
        return tuple(sorted(self._find(sentence), key=lambda cue: cue.start))

    def kind(self, word: str) -> str:
        return _key(self._kinds, word)

    def _find(self, sentence: str) -> Iterator[Cue]:
        for rule in self._rules:
            if not all(self._compile(needs).search(sentence) for needs in rule.needs):
                continue
            blot = _HIDDEN if rule.means in _ASSERT_NOTHING else _BOUNDARY
            for pattern in map(self._compile, rule.patterns):
                if not pattern.search(sentence):
                    continue
                yield from (self._matched(rule, found) for found in pattern.finditer(sentence))
                sentence = _blotted(pattern, sentence, blot)
            for clause in _CLAUSE.finditer(sentence) if rule.has else ():
                if cue := self._featured(rule, clause):
                    yield cue
                    sentence = sentence[: clause.start()] + blot * len(clause[0]) + sentence[clause.end() :]

    def _featured(self, rule: Rule, clause: re.Match[str]) -> Cue | None:
        """The rule's cue, if the clause has all of its features."""
        groups: dict[str, str | None] = {}
        for feature in rule.has:
            if not (found := self._compile(feature).search(clause[0])):
                return None
            groups |= found.groupdict()
        return (
            None if self._compile(rule.lacks).search(clause[0]) else self._cue(rule, groups, clause.start())
        )

    def _matched(self, rule: Rule, found: re.Match[str]) -> Cue:
        captured = found.groupdict()
        return self._cue(rule, captured, found.start("at" if captured.get("at") else 0))

    def _cue(self, rule: Rule, captured: Mapping[str, str | None], start: int) -> Cue:
        groups = {name: text for name, text in captured.items() if text}
        who = "".join(text for name, text in groups.items() if name.startswith("who"))
        negations = sum(name.startswith("no") for name in groups)
        cards = self._cards(groups)
        implied = next((name.split("_")[1] for name in groups if name.startswith("as_")), "")
        word = next((text for name, text in groups.items() if name.startswith("kind")), "")
        kind = cards[0] if cards else implied or self.kind(word)
        tacit = rule.tacit or captured.get("tacit") is not None
        who = _key(self._pronouns, who) or who or ("topic" if rule.carries else "")
        return Cue(rule, start, who, kind, negations % 2 == 1, tacit, cards, groups.get("asked", ""))

    def _cards(self, groups: dict[str, str]) -> tuple[str, ...]:
        listed = "".join(text for name, text in groups.items() if name.startswith("cards"))
        cards = tuple(map(self.kind, self._card.findall(listed)))
        return cards * 2 if len(cards) == 1 and ("twice" in groups or self._two.search(listed)) else cards

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self._expanded(_uncaptured(pattern)))

    def _expanded(self, pattern: str) -> str:
        while _PART.search(pattern):
            pattern = _PART.sub(lambda part: f"(?:{_uncaptured(self._parts[part[1]])})", pattern)
        return pattern


@cache
def _uncaptured(pattern: str) -> str:
    """The pattern with only its named groups capturing, so that a part never renumbers a tidying's groups."""
    return _BRACKET.sub(lambda found: "(?:" if found[0] == "(" else found[0], pattern)


def _rule(table: Mapping[str, Any]) -> Rule:
    return Rule(
        table["means"],
        table.get("about", ""),
        table.get("whose", ""),
        table.get("tacit", False),
        table.get("carries", False),
        tuple(table[key] for key in ("needs", "also_needs") if key in table),
        tuple(table.get("patterns", ())),
        tuple(table.get("has", ())),
        table.get("lacks", "(?!)"),
    )


def _words(language: Language, rules: Rules) -> dict[str, Any]:
    named = role_words(language, rules)
    # The rules mention the medium and the bodyguard, so a one-night game has their words too.
    roles = (
        r for r in Role if r in ROLES[rules] or (r in ROLES[Rules.MULTI_DAY] and named[r].if_absent is None)
    )
    files = [phrases(language, topic) for topic in _RULE_FILES]
    files = [file | {"rules": list(framed_rules(file))} if "moods" in file else file for file in files]
    words = phrases(language, "lexicon") | {
        "kinds": {role.value: named[role].pattern for role in roles} | phrases(language, "lexicon")["kinds"],
        "parts": {
            key: part
            for file in (phrases(language, "lexicon"), *files)
            for key, part in file.get("parts", {}).items()
        },
        **{
            table: [rule for file in files for rule in file.get(table, ())] for table in ("rules", "premises")
        },
    }
    if rules is Rules.MULTI_DAY:
        return words
    added = phrases(language, "one_night")
    merged = list(words["rules"])
    anchors = [*phrases(language, "reading")["rules"], *words["rules"]]
    for rule in added["rules"]:
        anchor = next(other for other in anchors if other["means"] == rule["before"])
        merged.insert(merged.index(anchor), rule)
    return words | {
        **{table: words[table] | added.get(table, {}) for table in ("pronouns", "parts")},
        "tidy": [*added["tidy_first"], *words["tidy"], *added["tidy_last"]],
        "rules": merged,
    }


def _blotted(pattern: re.Pattern[str], sentence: str, blot: str) -> str:
    return pattern.sub(lambda found: blot * len(found[0]), sentence)


def _key(table: re.Pattern[str], word: str) -> str:
    found = table.fullmatch(word)
    return (found and found.lastgroup) or ""


def language_of(marked: str) -> Language:
    """A sentence's language. Ignores names, and a Japanese term inside an English sentence."""
    if _HIRAGANA.search(marked) or (_JAPANESE.search(marked) and len(_LATIN_WORD.findall(marked)) < 3):
        return "ja"
    return "en"


@cache
def lazy_lexicon(language: Language, rules: Rules) -> Lexicon:
    """The lexicon, which compiles a rule when it is first needed. A short line needs few."""
    return Lexicon(language, rules)


@cache
def lexicon(language: Language, rules: Rules) -> Lexicon:
    """The same lexicon with every rule compiled, so that no reading waits."""
    words = lazy_lexicon(language, rules)
    words.compile_all()
    return words
