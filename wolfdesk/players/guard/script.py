"""The lines that a model is to reword, and whether a sentence is a rewording of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Seat
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard
from wolfdesk.players.guard.copying import sentences_of
from wolfdesk.players.guard.patterns import ME, OTHER, Names, letters, pattern
from wolfdesk.players.guard.speech import Speech
from wolfdesk.players.guard.story import Story
from wolfdesk.players.guard.turn import Turn

# A sentence is close to a line when they share this much of the shorter's words, and of the longer's.
_OF_THE_SHORTER = 0.5
_OF_THE_LONGER = 0.4
_SHORTEST_ORDER = 10
"""Letters. A sentence of the prompt that is this long does not turn up in speech by chance."""
_RECITED = re.compile('[:：]\\s*["“「]')
"""A line that is introduced and quoted, rather than said."""


@dataclass(frozen=True)
class _Content:
    """What a text is about, whatever its voice."""

    words: frozenset[str | Seat]
    named: tuple[Seat, ...]
    negative: bool


class Script:
    def __init__(self, turn: Turn, story: Story) -> None:
        header, me = turn.view.header, turn.request.seat
        self.lines = turn.plan.lines
        self._story = story
        self._roles = turn.roles
        self._language = header.language
        self._names = Names(header.names, me)
        self._most_added: int = phrases(header.language, "guard")["most_added_words"]
        self._contents = [self._content(line) for line in self.lines]
        self._statements = [heard(turn.view, me, line) for line in self.lines]
        self._words = frozenset().union(*(content.words for content in self._contents))
        orders = (order for order in sentences_of([turn.instructions]) if len(order) >= _SHORTEST_ORDER)
        self._orders = [order for order in orders if order not in letters("".join(self.lines))]
        self._other_roles = [
            role
            for role in turn.roles
            if role not in self._words
            and not any(_is_about(statement, role) for statement in turn.plan.statements)
        ]

    def strays(self, text: str) -> bool:
        """No ending could make a rewording of a sentence that begins so."""
        content, masked = self._content(text), self._names.mask(text).text
        return (
            not self._words.issuperset(content.named)
            or any(pattern(self._language, "roles", role).search(masked) for role in self._other_roles)
            or len(content.words - self._words) > self._most_added
            or any(order in letters(text) for order in self._orders)
            or bool(_RECITED.search(text))
        )

    def is_interjection(self, sentence: str) -> bool:
        content = self._content(sentence)
        return not content.named and len(content.words) <= self._most_added / 3

    def place(self, speech: Speech, longer: Speech) -> int | None:
        """The first line that the last sentence of `longer` rewords, if it is a rewording."""
        sentence = longer.sentences[-1]
        new = longer.since(speech)
        if self.strays(sentence) or not all(map(self._story.is_part_of_the_plan, new)):
            return None
        if _has_centre_card(new) and _has_centre_card(self._story.missing(longer.statements)):
            # The line that supplied the other card would name this one again, and so make three.
            return None
        content, used = self._content(sentence), self._content(speech.text).words
        for place, statements in enumerate(self._statements):
            if any(self._story.carries(new, statement) for statement in statements):
                return min({place} | self.said(longer) - self.said(speech))
        for place, line in enumerate(self._contents):
            if content.words & line.words - used and _is_close(content, line, self._words - line.words):
                return place
        return None

    def said(self, speech: Speech) -> set[int]:
        """The lines that need no more saying. A reason or a question is known by its words alone."""
        words, missing = self._content(speech.text).words, self._story.missing(speech.statements)

        def is_heard(statement: st.Sentence) -> bool:
            return self._story.carries(speech.statements, statement) and statement not in missing

        def is_worded(line: _Content) -> bool:
            others = (other.words for other in self._contents if other is not line)
            telling = line.words.difference(*others) or line.words
            return len(words & telling) >= _OF_THE_SHORTER * len(telling) and words.issuperset(line.named)

        return {
            place
            for place, (line, statements) in enumerate(zip(self._contents, self._statements, strict=True))
            if (statements and all(map(is_heard, statements)))
            or (all(isinstance(each, st.Inquire) for each in statements) and is_worded(line))
        }

    def is_settled(self, sentence: str, said: set[int]) -> bool:
        """It names nobody for a line that it has garbled, as in "…, and Alice gets her vote"."""
        named = {seat for place in said for seat in self._contents[place].named}
        return named.issuperset(self._names.mask(sentence).others)

    def _content(self, text: str) -> _Content:
        masked = self._names.mask(text)
        bare = pattern(self._language, "script", "empty").sub(" ", masked.text)
        bare = bare.replace(ME, " ").replace(OTHER, " ").casefold()
        stems = [match[0] for match in pattern(self._language, "script", "stem").finditer(bare)]
        # To check and to divine are the same deed.
        topics = [role for role in self._roles if pattern(self._language, "mentions", role).search(bare)]
        found: list[str | Seat] = [*stems, *topics, *masked.others]
        words = frozenset(found or letters(text).split())
        negative = bool(pattern(self._language, "script", "negation").search(masked.text))
        return _Content(words, tuple(dict.fromkeys(masked.others)), negative)


def _has_centre_card(statements: Iterable[st.Sentence]) -> bool:
    return any(isinstance(statement, st.SawInCentre) for statement in statements)


def _is_close(sentence: _Content, line: _Content, elsewhere: frozenset[str | Seat]) -> bool:
    """The same words say something else with a "not" added, or with two names changed round."""
    own = sentence.words - elsewhere
    shared, (shorter, longer) = len(own & line.words), sorted((len(own), len(line.words)))
    in_order = [s for s in sentence.named if s in own] == [s for s in line.named if s in own]
    whole = shared >= _OF_THE_SHORTER * shorter and shared >= _OF_THE_LONGER * longer
    return (whole or own <= line.words) and in_order and sentence.negative == line.negative


def _is_about(statement: st.Sentence, role: Role) -> bool:
    """A suspicion or a result is about werewolves even when its line does not use the word."""
    match statement:
        case st.Not(content) | st.Ask(_, content) | st.Inquire(_, content):
            return _is_about(content, role)
        case st.Divined() | st.Identified():
            return role is Role.WEREWOLF
        case st.Estimate(_, estimated):
            return role is estimated
    return False
