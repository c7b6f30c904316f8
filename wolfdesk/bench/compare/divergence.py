"""How far two models' choices differ, for telling what quantizing has changed."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.bench.compare.skills import VOTED, Rows, Skills
from wolfdesk.bench.probes.scores import VOTE, Key, Probe

_Choice: TypeAlias = list[tuple[float, bool]]
"""Each option's probability, and whether it is right."""


@dataclass(frozen=True)
class Divergence:
    """By question and by vote, of those that both models answered."""

    moved: Rows
    """The share of the probability that is on different options: the total variation distance."""
    changed: Rows
    """1 where the likeliest option differs."""
    direction: Rows
    """The first model's probability on the right options, less the second's."""


def divergence(skills: Skills, first: str, second: str) -> Divergence:
    ours, theirs = _choices(skills, first), _choices(skills, second)
    found = Divergence({}, {}, {})
    for key in (key for key in ours if key in theirs):
        one, other = ([chance for chance, _ in choice] for choice in (ours[key], theirs[key]))
        gaps = [a - b for a, b in zip(one, other, strict=True)]
        found.moved[key] = sum(map(abs, gaps)) / 2
        found.changed[key] = float(one.index(max(one)) != other.index(max(other)))
        found.direction[key] = sum(gap for gap, (_, right) in zip(gaps, ours[key], strict=True) if right)
    return found


def chances_of_right(skills: Skills, name: str) -> Rows:
    """The probability that a contestant put on the right options, by question and by vote."""
    choices = _choices(skills, name).items()
    return {key: sum(chance for chance, right in choice if right) for key, choice in choices}


def _choices(skills: Skills, name: str) -> dict[Key, _Choice]:
    """A generated answer, or a bot's, has all its probability on one option."""
    found = {}
    for key, each in skills.probes[name].answers.items():
        right = each.mark.credit if each.mark.loss is None else math.exp(-each.mark.loss)
        found[key] = [(right, True), (1 - right, False)]
    for (unit, number), given in skills.store.answers_of(name).items():
        if given.votes:
            found[Probe(unit, number, VOTE), VOTED] = [(each.chance, each.werewolf) for each in given.votes]
    return found
