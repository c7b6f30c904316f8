"""Deductions from the claims, for one viewer. They are slow, so they never run on Qt's thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language import deductions as words
from wolfdesk.language import one_night_deductions as one_night_words
from wolfdesk.reasoning import deductions, worlds
from wolfdesk.reasoning.contradiction_kinds import Contradiction
from wolfdesk.reasoning.one_night import deductions as one_night
from wolfdesk.reasoning.one_night import worlds as one_night_worlds
from wolfdesk.ui.session.playback import indices_seen_by

_MOST_FINDINGS = 6
_MOST_GROUNDS = 6


@dataclass(frozen=True)
class SolverLine:
    sentence: str
    lines: tuple[int, ...]
    """The indices of the events that the sentence rests on."""


@dataclass(frozen=True)
class Solved:
    view: View
    chances: Mapping[Seat, float]
    """The share of the deals left in which each seat is a werewolf. Empty if the record breaks the rules."""
    findings: tuple[SolverLine, ...] = ()


def solve(view: View) -> Solved:
    """The all-seeing view has nothing to work out, so it gets a bystander's reasoning."""
    viewer = PUBLIC if view.viewer == ALL else view.viewer
    seen, place = view.seen_by(viewer), indices_seen_by(view, viewer)
    chances, found = (_one_night if view.header.village.one_night else _multi_day)(seen)
    findings = (SolverLine(each.sentence, tuple(place[line] for line in each.lines)) for each in found)
    return Solved(view, chances, tuple(dict.fromkeys(findings))[:_MOST_FINDINGS])


def _multi_day(view: View) -> tuple[dict[Seat, float], list[SolverLine]]:
    known, wording = deductions.knowledge(view), words.DeductionWording(view)
    if not known.certain:
        return {}, []
    ways, werewolf = known.honest.ways(), known.honest.sides.is_werewolf
    chances = {seat: float(ways[werewolf[seat]].sum() / ways.sum()) for seat in view.header.seats}
    short = (found for found in deductions.deduce(view, known) if len(found.grounds) <= _MOST_GROUNDS)
    return chances, [
        *(SolverLine(wording.mistake(grounds), _lines(grounds)) for grounds in known.mistakes),
        *(SolverLine(wording.deduction(found), _lines(found.grounds)) for found in short),
    ]


def _one_night(view: View) -> tuple[dict[Seat, float], list[SolverLine]]:
    known, wording = one_night.knowledge(view), one_night_words.OneNightWording(view)
    if not known.certain:
        return {}, []
    chances = {seat: cards[Role.WEREWOLF] for seat, cards in known.honest.odds().final.items()}
    short = (found for found in one_night.deduce(view, known) if len(found.grounds) <= _MOST_GROUNDS)
    return chances, [
        *(SolverLine(wording.mistake(grounds), _lines(grounds)) for grounds in known.mistakes),
        *(SolverLine(wording.deduction(found), _lines(found.grounds)) for found in short),
    ]


def _lines(grounds: Iterable[worlds.Ground | one_night_worlds.Ground]) -> tuple[int, ...]:
    cited = (ground.lines if isinstance(ground, Contradiction) else (ground.line,) for ground in grounds)
    return tuple(sorted({line.event for lines in cited for line in lines}))
