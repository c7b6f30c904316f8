"""Deductions from the claims, for one viewer. They are slow, so they never run on Qt's thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.deductions import DeductionWording
from wolfdesk.reasoning import deductions, worlds
from wolfdesk.reasoning.contradiction_kinds import Contradiction
from wolfdesk.reasoning.deal_table import Camp
from wolfdesk.reasoning.one_night import deductions as one_night
from wolfdesk.reasoning.one_night import worlds as one_night_worlds
from wolfdesk.ui.session.playback import indices_seen_by

_MOST_FINDINGS = 6
_MOST_GROUNDS = 6
_DOUBT = 0.01
"""How far from 0 and 1 a sample's chances are kept, since a sample proves nothing."""
_Grounds = Sequence[worlds.Ground | one_night_worlds.Ground]
_Deduction = deductions.MultiDayDeduction | one_night.OneNightDeduction
_Reasoning = tuple[dict[Seat, float], Sequence[_Grounds], Sequence[_Deduction]]
"""Each seat's chance of being a werewolf, the sets of claims that conflict, and the deductions."""


@dataclass(frozen=True)
class SolverLine:
    sentence: str
    lines: tuple[int, ...]
    """The indices of the events that the sentence rests on."""


@dataclass(frozen=True)
class Solved:
    view: View
    chances: Mapping[Seat, float]
    """Each seat's chance of being a werewolf, over the possible deals. Empty if no deal fits the record."""
    findings: tuple[SolverLine, ...] = ()


def solve(view: View) -> Solved:
    """Deduces what it can from `view`. For the all-seeing view, it uses only the public events."""
    viewer = PUBLIC if view.viewer == ALL else view.viewer
    seen, indices = view.seen_by(viewer), indices_seen_by(view, viewer)
    chances, mistakes, deduced = (_one_night if view.header.village.one_night else _multi_day)(seen)
    wording = DeductionWording(seen)
    proofs = [(wording.mistake(grounds), grounds) for grounds in mistakes]
    short = (found for found in deduced if len(found.grounds) <= _MOST_GROUNDS)
    proofs += [(wording.deduction(found), found.grounds) for found in short]
    findings = (SolverLine(text, tuple(indices[line] for line in _cited(proof))) for text, proof in proofs)
    return Solved(view, chances, tuple(dict.fromkeys(findings))[:_MOST_FINDINGS])


def _multi_day(view: View) -> _Reasoning:
    known = deductions.knowledge(view)
    if not known.certain:
        return {}, (), ()
    chances = known.honest.chances(Camp.WEREWOLF)
    if known.blank.table.sampled:
        chances = {seat: min(max(chance, _DOUBT), 1 - _DOUBT) for seat, chance in chances.items()}
    return chances, deductions.mistakes(known), deductions.deduce(view, known)


def _one_night(view: View) -> _Reasoning:
    known = one_night.knowledge(view)
    if not known.certain:
        return {}, (), ()
    chances = {seat: cards[Role.WEREWOLF] for seat, cards in known.honest.odds().final.items()}
    return chances, known.mistakes, one_night.deduce(view, known)


def _cited(grounds: _Grounds) -> list[int]:
    cited = (ground.lines if isinstance(ground, Contradiction) else (ground.line,) for ground in grounds)
    return sorted({line.event for lines in cited for line in lines})
