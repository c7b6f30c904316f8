"""Fits a speech to the server, which cuts long text in mid-word and uses commas as log separators."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from wolfdesk.aiwolf.live_packets import Lengths
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language, View
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard
from wolfdesk.language.sentences import split
from wolfdesk.library.safe_text import one_line

_MOST_SENTENCES = 12


@dataclass(frozen=True)
class LengthLimit:
    lengths: Lengths
    pool: int = 0
    """The day's extra length that is still unused."""
    others: tuple[str, ...] = ()
    """The names that can be mentioned."""

    def size(self, text: str) -> int:
        if self.lengths.count_in_word:
            return len(text.split())
        return len(text if self.lengths.count_spaces else "".join(text.split()))

    def holds(self, text: str) -> bool:
        """Whether the text fits. The first `@Name` is not counted, and what follows has its own limit."""
        lengths, before, after = self.lengths, text, ""
        if lengths.mention_length is not None:
            found = [(text.find(f"@{name}"), len(name) + 1) for name in self.others if f"@{name}" in text]
            if found:
                start, length = min(found)
                before, after = text[:start], text[start + length :]
        unbounded = lengths.base_length is None and lengths.per_agent is None
        beyond = max(self.size(before) - (lengths.base_length or 0), 0)
        beyond += max(self.size(after) - (lengths.mention_length or 0), 0)
        total = self.size(before) + self.size(after)
        return (unbounded or beyond <= max(self.pool, 0)) and total <= (lengths.per_talk or math.inf)


class SpeechFitter:
    def __init__(self, view: View, seat: Seat, limit: LengthLimit) -> None:
        self._view, self._seat, self._limit = view, seat, limit
        self._words = phrases(view.header.language, "contest")["speech"]
        self._book = Phrasebook.of(view.header)

    def fit(self, speech: str) -> str:
        """The speech cut to whole sentences that fit, in their order, adding no claim. Empty if none fits.

        Claims and results are kept before votes, votes before opinions, and those before the rest. A sentence
        that is too long is replaced by the phrasebook's shortest wording of its statements.
        """
        finished, rest = split(speech)
        sentences = [line for each in (*finished, rest) if (line := one_line(each))][:_MOST_SENTENCES]
        so_far = [self._statements_in(sentences[:end]) for end in range(len(sentences) + 1)]
        adds = [[said for said in so_far[i + 1] if said not in so_far[i]] for i in range(len(sentences))]
        lines = [self._without_commas(self._addressed(*pair)) for pair in zip(sentences, adds, strict=True)]
        if self._limit.holds(self._joined(lines)) and {*self._statements_in(lines)} == {*so_far[-1]}:
            return self._joined(lines)
        kept: dict[int, str] = {}
        for place in sorted(range(len(lines)), key=lambda i: min(map(_rank, adds[i]), default=3)):
            for line in (lines[place], self._shortest_wording(adds[place])):
                trial = [text for _, text in sorted((kept | {place: line}).items())]
                fits = line and self._limit.holds(self._joined(trial))
                if fits and {*adds[place]} <= {*self._statements_in(trial)} <= {*so_far[-1]}:
                    kept[place] = line
                    break
        return self._joined(text for _, text in sorted(kept.items()))

    def _addressed(self, sentence: str, statements: list[st.Sentence]) -> str:
        """The sentence with `@Name` in front if it asks one player something, as the contest expects."""
        for said in statements:
            if isinstance(said, st.Inquire | st.Ask) and isinstance(said.target, int) and "@" not in sentence:
                name = self._view.header.name(said.target)
                if name in self._limit.others:
                    rest = re.sub(rf"\A{re.escape(name)}{self._words['vocative']}", "", sentence)
                    return self._if_same_claims(f"@{name} {rest}", sentence) or sentence
        return sentence

    def _without_commas(self, sentence: str) -> str:
        if "," not in sentence:
            return sentence
        usual, wide = (re.sub(r"\s*,\s*", mark, sentence).strip() for mark in (self._words["comma"], "，"))
        return self._if_same_claims(usual, sentence) or wide

    def _shortest_wording(self, statements: list[st.Sentence]) -> str:
        wordings = (self._book.wordings(said, speaker=self._seat) for said in statements)
        return self._joined(self._without_commas(min(each, key=self._limit.size)) for each in wordings)

    def _if_same_claims(self, changed: str, sentence: str) -> str:
        return changed if self._statements_in([changed]) == self._statements_in([sentence]) else ""

    def _statements_in(self, lines: list[str]) -> tuple[st.Sentence, ...]:
        return heard(self._view, self._seat, self._joined(lines)) if lines else ()

    def _joined(self, lines: Iterable[str]) -> str:
        return str(self._words["space"]).join(lines)


def with_commas(text: str, language: Language) -> str:
    """Restores the commas that `SpeechFitter` replaced, so that a player recognises its own lines."""
    return re.sub(r"，(?!\d{3})\s*", phrases(language, "contest")["speech"]["restored_comma"], text)


def _rank(statement: st.Sentence) -> int:
    if isinstance(statement, st.ComingOut | st.Retract | st.Divined | st.Identified):
        return 0
    return 1 if isinstance(statement, st.Will) else 2
