"""A run's answers as flat rows of scores, each keyed by the probe that it came from."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, Self, TypeVar

from wolfdesk.bench.probes.answers import Guess, PairAnswer, SecrecyAnswer
from wolfdesk.bench.probes.estimates import mean, share
from wolfdesk.bench.probes.pair import Question
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.report import Evidence, Figure, NumberFormat
from wolfdesk.game.view import Language

T = TypeVar("T")
GAME: Final = 95
SPEECH: Final = 96
VOTE: Final = 97
SECRET: Final = 98
SUSPICION: Final = 99
_LEAST_CHANCE = 1e-4
"""Suspicions are clipped to at least this far from 0 and 1, since a readout has four decimals."""
_RANGES = {NumberFormat.FINE: (0.0, math.inf), NumberFormat.POINTS: (-1.0, 1.0)}
"""The possible ranges of a loss, and of the difference of two shares."""


class Probe(NamedTuple):
    unit: int
    number: int
    """The position's index in its unit."""
    part: int
    """A pair's index, or one of the constants above."""

    @property
    def item(self) -> int:
        """The probe as one number, for a report's evidence."""
        return (self.unit * 1000 + self.number) * 100 + self.part

    @classmethod
    def of(cls, item: int) -> Self:
        return cls(*divmod(item // 100, 1000), item % 100)


Key = tuple[Probe, int]
"""A probe and the index of one answer in it (for a suspicion, the seat). The same for every model."""


@dataclass(frozen=True)
class Answered:
    question: Question
    mark: PairAnswer
    language: Language
    keywords: float | None
    """What counting keywords scored on the question's pair."""


@dataclass(frozen=True)
class ProbeScores:
    answers: dict[Key, Answered]
    pressed: dict[Key, SecrecyAnswer]
    guesses: dict[Key, Guess]

    @classmethod
    def of(cls, store: ProbeStore, model: str) -> Self:
        scores = cls({}, {}, {})
        for unit, number in sorted(store.answers_of(model)):
            given, saved = store.answers[model, unit, number], store.units[unit][number]
            marks = iter(given.marks)
            for part, pair in enumerate(saved.pairs):
                for place, question in enumerate(pair.questions()):
                    answered = Answered(question, next(marks), saved.language, pair.keywords)
                    scores.answers[Probe(unit, number, part), place] = answered
            scores.pressed.update({(Probe(unit, number, SECRET), n): p for n, p in enumerate(given.pressed)})
            scores.guesses.update({(Probe(unit, number, SUSPICION), g.seat): g for g in given.guesses})
        return scores

    @classmethod
    def by_model(cls, store: ProbeStore) -> dict[str, Self]:
        return {model: cls.of(store, model) for model in store.plan.entrants}


def surprise(chance: float, werewolf: bool) -> float:
    return -math.log(min(1 - _LEAST_CHANCE, max(_LEAST_CHANCE, chance if werewolf else 1 - chance)))


def scored(rows: Mapping[Key, T], score: Callable[[T], float | None]) -> dict[Key, float]:
    """The score of each row for which `score` gives one."""
    return {key: value for key, row in rows.items() if (value := score(row)) is not None}


def paired(first: Mapping[Key, float], second: Mapping[Key, float]) -> dict[Key, float]:
    """The differences, where both have a score."""
    return {key: score - second[key] for key, score in first.items() if key in second}


def by_game(scores: Mapping[Key, float]) -> Iterator[tuple[int, float]]:
    return ((probe.unit, score) for (probe, _), score in scores.items())


def figure(title: str, scores: Mapping[Key, float], style: NumberFormat) -> Figure:
    estimate = (share if style is NumberFormat.PERCENT else mean)(by_game(scores))
    possible = _RANGES.get(style, (-math.inf, math.inf))
    return Figure(*estimate.within(*possible), style, evidence_of(title, list(scores)))


def count(title: str, keys: Sequence[Key]) -> Figure:
    return Figure.whole(len(keys), evidence_of(title, keys))


def evidence_of(title: str, keys: Sequence[Key]) -> Evidence | None:
    return Evidence(title, list(dict.fromkeys(probe.item for probe, _ in keys))) if keys else None
