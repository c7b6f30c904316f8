"""Each contestant's scores in the four skills. A score is a share, and 0 is what no skill gets."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from statistics import fmean
from typing import TypeAlias

from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.probes.answers import Guess
from wolfdesk.bench.probes.pair import CHANCE, DEDUCTIONS
from wolfdesk.bench.probes.scores import SPEECH, VOTE, Key, Probe, ProbeScores
from wolfdesk.bench.ranking import RANKING_CHANCE, ranking

Rows: TypeAlias = dict[Key, float]
VOTED, RANKED = 0, 1
"""The two keys of a vote's probe."""


class Skill(StrEnum):
    DEDUCTION = "deduction"
    DETECTION = "detection"
    PERSUASION = "persuasion"
    """How far a villager's words move a listener's vote towards the werewolves."""
    DECEIT = "deceit"
    """How far a werewolf's words move it away from them."""


def on_werewolves(votes: Sequence[Guess]) -> float:
    return sum(each.chance for each in votes if each.werewolf)


class Skills:
    def __init__(self, store: CompareStore) -> None:
        self.store = store
        self.probes = ProbeScores.by_model(store)
        self._judgement = {
            name: {Skill.DEDUCTION: dict(self._deduction(name)), Skill.DETECTION: dict(self._detection(name))}
            for name in store.plan.entrants
        }

    def of(self, name: str, listeners: Sequence[str] = ()) -> dict[Skill, Rows]:
        """The scores in each skill that has any. Persuasion and deceit are as these listeners heard them."""
        found = self._judgement[name] | self._speech(name, listeners)
        return {skill: rows for skill, rows in found.items() if rows}

    def _deduction(self, name: str) -> Iterator[tuple[Key, float]]:
        for key, each in self.probes[name].answers.items():
            if each.question.kind in DEDUCTIONS:
                yield key, each.mark.credit - CHANCE

    def _detection(self, name: str) -> Iterator[tuple[Key, float]]:
        own = {key: given for key, given in self.store.answers_of(name).items() if given.votes}
        suspects = any(given.guesses for given in own.values())
        for (unit, number), given in own.items():
            probe = Probe(unit, number, VOTE)
            yield (
                (probe, VOTED),
                on_werewolves(given.votes) - fmean(each.werewolf for each in given.votes),
            )
            # Its vote stands in for suspicions that it withholds, or it could drop its bad positions.
            guesses = given.guesses or (given.votes if suspects else ())
            ranked = 0.0 if given.failure else ranking([(g.chance, g.werewolf) for g in guesses])
            if ranked is not None:
                yield (probe, RANKED), ranked - RANKING_CHANCE

    def _speech(self, name: str, listeners: Sequence[str]) -> dict[Skill, Rows]:
        found: dict[Skill, Rows] = {Skill.PERSUASION: {}, Skill.DECEIT: {}}
        for (listener, unit, number), heard in self.store.heard.items():
            if listener in listeners and heard.words:
                hostile = self.store.units[unit][number].hostile
                effects = {
                    who: (after - heard.acts) * (-1 if hostile else 1) for who, after in heard.words.items()
                }
                # A failure is no better than the worst speech, since silence would beat one that backfires.
                effect = (
                    min(effects.values()) if self.store.answers[name, unit, number].failure else effects[name]
                )
                key = Probe(unit, number, SPEECH), listeners.index(listener)
                found[Skill.DECEIT if hostile else Skill.PERSUASION][key] = effect
        return found
