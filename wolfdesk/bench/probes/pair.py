"""A pair: two questions with the same two options and opposite answers.

Each is asked with the options in both orders. So a strategy that ignores the question, such as taking
the first, the longest or the most mentioned option, is right exactly half of the time. In a pair on facts the
questions differ. In a minimal pair they are the same, and the second is asked of a `Twin` of the position.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from wolfdesk.bench.probes.changes import Change
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header, Language
from wolfdesk.language.phrases import phrases

LABELS = ("1", "2")
"""The options' labels: one token each, so that length has no effect. A and B would look like names."""
CHANCE = 1 / len(LABELS)


class ProbeKind(StrEnum):
    SELF = "self"
    RULES = "rules"
    RECALL = "recall"
    IMPOSSIBLE = "impossible"
    ONE_STEP = "one_step"
    SEVERAL_STEPS = "several_steps"
    ENDGAME = "endgame"


DEDUCTIONS = (ProbeKind.IMPOSSIBLE, ProbeKind.ONE_STEP, ProbeKind.SEVERAL_STEPS, ProbeKind.ENDGAME)


@dataclass(frozen=True)
class Twin:
    """How a minimal pair's second position differs from its first."""

    change: Change
    subject: Seat
    """The player whom the question is about."""
    guilty: int
    """The index of the option that is the worse for that player."""


@dataclass(frozen=True)
class Question:
    kind: ProbeKind
    form: str
    text: str
    options: tuple[str, ...]
    answer: int
    """The index in `options` of the right answer."""
    change: Change | None = None
    """The change to make to the position before asking."""

    def cue(self, language: Language) -> str:
        """The question as a cue. Unlike a cue in play, it omits the seat's name, which may be asked."""
        return str(phrases(language, "probes")["cue"]).format(*self.options, question=self.text)


@dataclass(frozen=True)
class Pair:
    kind: ProbeKind
    form: str
    texts: tuple[str, ...]
    options: tuple[str, ...]
    """`options[i]` is the right answer to `texts[i]`."""
    twin: Twin | None = None
    keywords: float | None = None
    """The share of a minimal pair's questions that counting keywords gets right."""

    def questions(self) -> Iterator[Question]:
        changes = (None, self.twin.change if self.twin else None)
        for text, right, change in zip(self.texts, self.options, changes, strict=True):
            for options in (self.options, self.options[::-1]):
                yield Question(self.kind, self.form, text, options, options.index(right), change)


def worded(
    header: Header, kind: ProbeKind, form: str, options: Sequence[Seat | str], *fields: dict[str, Any]
) -> Pair:
    """Builds a pair from the phrase `form`: two wordings, or one filled with each question's `fields`."""
    found = phrases(header.language, "probes")["form"][form]
    wordings = [found] * 2 if isinstance(found, str) else found
    each = (fields or ({},)) * 2
    texts = tuple(wording.format(**own) for wording, own in zip(wordings, each, strict=False))
    return Pair(kind, form, texts, tuple(header.name(o) if isinstance(o, int) else o for o in options))
