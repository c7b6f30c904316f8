"""What a question is about, where its act does not say: the topic, players, roles and day in its words.

The patterns are in `question_cues.toml`, whose English version explains them. They only pick an answer, so a
wrong match puts nothing on the asker's record.
"""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Language, View
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader.lexicon import language_of
from wolfdesk.language.reader.name_finder import NAME, SELF, name_finder, seats_in
from wolfdesk.language.reader.speech import LONGEST_SENTENCE
from wolfdesk.language.role_words import meant_by, role_words

_MOST_CLAUSES = 2
_PART = re.compile(r"\{([a-z_]+)\}")


@dataclass(frozen=True)
class Question:
    """The words of a question, with the asker's "me" as a name and the listener's name as "you"."""

    view: View
    asker: Seat
    text: str
    language: Language

    @cached_property
    def seats(self) -> list[Seat]:
        """The players whom it is about, in the order named. The listener is never one."""
        return list(dict.fromkeys(seats_in(self.text, self.asker)))

    @cached_property
    def roles(self) -> list[Role]:
        """The village's roles that it names, in order."""
        village = self.view.header.village
        found = [
            (match.start(), meant_by(role, village.dealt, village.rules))
            for role, words in role_words(self.language, village.rules).items()
            if (match := re.search(f"(?<![a-z])(?:{words.pattern})s?(?![a-z])", self._without("not_a_role")))
        ]
        return [role for _, role in sorted(found, key=lambda each: each[0]) if role and village.count(role)]

    @property
    def day(self) -> int | None:
        if self.has("first_day"):
            return 1
        if numbered := _pattern(self.language, "{numbered_day}").search(self.text):
            return int(numbered[1])
        return self.view.board.day - 1 if self.has("yesterday") else None

    def has(self, part: str) -> bool:
        return bool(_pattern(self.language, f"{{{part}}}").search(self.text))

    def divide(self, part: str) -> tuple["Question", "Question"]:
        """The words that a part first matches, and the rest."""
        found = _pattern(self.language, f"{{{part}}}").search(self.text)
        inside = found[0] if found else ""
        return replace(self, text=inside), replace(self, text=self.text.replace(inside, " ", 1))

    def topic(self, table: str) -> str | None:
        """The first topic of a table that has a rule which fits."""
        topics: dict[str, list[str]] = phrases(self.language, "question_cues")[table]
        return next((topic for topic, rules in topics.items() if any(map(self._fits, rules))), None)

    @cached_property
    def clauses(self) -> list["Question"]:
        """The last clauses that ask something, each with any supposition before it."""
        clauses, supposed = [], ""
        for text in _pattern(self.language, "{clause_end}").split(self.text):
            clause = replace(self, text=f"{supposed} {text}".strip())
            supposed = clause.text if clause.has("supposing") and not clause.has("asks") else ""
            clauses += [clause] * clause.has("asks")
        return clauses[-_MOST_CLAUSES:] or [self]

    def _fits(self, rule: str) -> bool:
        return all(
            bool(_pattern(self.language, term.removeprefix("!")).search(self.text)) != term.startswith("!")
            for term in rule.split(" & ")
        )

    def _without(self, part: str) -> str:
        return _pattern(self.language, f"{{{part}}}").sub(" ", self.text)


def question_in(view: View, event: int, listener: Seat) -> Question:
    speech = view.events[event]
    assert isinstance(speech, ev.Speech)
    text = name_finder(view.header.names).mark(speech.text[-LONGEST_SENTENCE:], listener)
    language = language_of(text)
    for old, new in phrases(language, "question_cues")["tidy"]:
        text = _pattern(language, old).sub(new, text)
    return Question(view, speech.speaker, _pattern(language, "{asker}").sub(SELF, text.strip()), language)


@cache
def _pattern(language: Language, pattern: str) -> re.Pattern[str]:
    parts = phrases(language, "question_cues")["parts"] | {"name": NAME, "listener": SELF}
    parts |= {role.value: words.pattern for role, words in role_words(language).items()}
    while _PART.search(pattern):
        pattern = _PART.sub(lambda found: f"(?:{parts[found[1]]})", pattern)
    return re.compile(pattern)
