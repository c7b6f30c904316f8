"""The section on single decisions, which tell contestants apart in fewer games than wins do."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from wolfdesk.bench.estimates import ALPHA, FEWEST_DEALS, Gap, Sample, Statistic, amount, gap, less, mean
from wolfdesk.bench.report import Block, Cell, Curve, Curves, Figure, Intervals, NumberFormat, Section
from wolfdesk.bench.tournament.plan import ANCHORS, TournamentPlan
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import Standings, TallyKey
from wolfdesk.bench.tournament.tallies import BINS, Measure
from wolfdesk.bench.tournament.verdicts import deals_needed, holm

_CHANCE = {Measure.HIT: Measure.HIT_CHANCE, Measure.LOSS: Measure.LOSS_CHANCE}
_STYLES = {Measure.HIT: NumberFormat.POINTS, Measure.LOSS: NumberFormat.SIGNED_FINE}


def over_chance(standings: Standings, measure: Measure, whose: TallyKey) -> Sample:
    """A measure minus its chance level. Chance rises as seats die, so a raw rate would reward long games."""
    return less(standings.sample(measure, whose), standings.sample(_CHANCE[measure], whose))


def decisions_section(writer: SectionWriter) -> Section:
    blocks = (*_votes(writer), writer.note("opponents"), *_comparisons(writer), *_conduct(writer))
    return Section(writer.say("section", "decisions"), blocks)


def _meetings(plan: TournamentPlan) -> list[TallyKey]:
    """The village side of each matchup, sorted by opponent, so that comparable rows stand together."""
    return [
        TallyKey(one, other, False) for other, one in sorted((other, one) for one, other in plan.matchups)
    ]


def _names(writer: SectionWriter, whose: TallyKey) -> tuple[str, str]:
    assert whose.opponent is not None
    return writer.names[whose.contestant], writer.names[whose.opponent]


def _lift(writer: SectionWriter, measure: Measure, whose: TallyKey) -> Figure:
    sample = over_chance(writer.standings, measure, whose)
    lift = mean(sample).within(-1.0, 1.0) if measure is Measure.HIT else mean(sample)
    return Figure(*lift, _STYLES[measure], writer.evidence(writer.who(whose), sample))


def _mean_without_interval(sample: Sample) -> Statistic:
    return Statistic(mean(sample).value)


def _votes(writer: SectionWriter) -> Iterator[Block]:
    meetings, columns = _meetings(writer.plan), ("village", "werewolves")
    lifts = {whose: _lift(writer, Measure.HIT, whose) for whose in meetings}
    votes = (
        (
            *_names(writer, whose),
            writer.figure(Measure.HIT, whose),
            writer.figure(Measure.HIT_CHANCE, whose, _mean_without_interval),
            lift,
        )
        for whose, lift in lifts.items()
    )
    yield writer.table("votes", (*columns, "hit", "chance", "over_chance"), votes)
    bars = tuple(
        (writer.who(TallyKey(whose.contestant, whose.opponent)), lift) for whose, lift in lifts.items()
    )
    yield Intervals(writer.say("table", "lift"), bars, 0, writer.say("column", "chance"))
    losses = [
        (
            *_names(writer, whose),
            loss,
            writer.figure(Measure.LOSS_CHANCE, whose, _mean_without_interval, NumberFormat.FINE),
            _lift(writer, Measure.LOSS, whose),
        )
        for whose in meetings
        if (loss := writer.figure(Measure.LOSS, whose, amount, NumberFormat.FINE)).value is not None
    ]
    if losses:
        yield writer.table("suspicions", (*columns, "log_loss", "chance", "difference"), losses)


def fixed_opponent(plan: TournamentPlan, one: int, other: int) -> int | None:
    """An opponent that plays werewolves against both entrants. An anchor bot is preferred."""
    anchors = [place for bot in ANCHORS if (place := plan.anchor(bot)) is not None]
    candidates = (*anchors, *range(len(plan.entrants)))
    return next((each for each in candidates if {(one, each), (other, each)} <= {*plan.matchups}), None)


def _comparisons(writer: SectionWriter) -> Iterator[Block]:
    plan, names = writer.plan, writer.names
    gaps: dict[tuple[Measure, int, int, int], tuple[Gap, Sample]] = {}
    for measure in _CHANCE:
        for one, other in combinations(range(len(names)), 2):
            if (fixed := fixed_opponent(plan, one, other)) is not None:
                a, b = (
                    over_chance(writer.standings, measure, TallyKey(p, fixed, False)) for p in (one, other)
                )
                if found := gap(a, b):
                    gaps[measure, one, other, fixed] = found, a._replace(games=np.union1d(a.games, b.games))
    corrected = holm({key: found.p if found.deals >= FEWEST_DEALS else 1 for key, (found, _) in gaps.items()})
    rows: dict[Measure, list[tuple[Cell, ...]]] = {}
    for (measure, one, other, fixed), (found, games) in gaps.items():
        p, value = corrected[measure, one, other, fixed], found.estimate.value or 0
        better = names[one if (value > 0) == (measure is Measure.HIT) else other]
        needed = None if p < ALPHA else deals_needed(value, found.spread, len(gaps))
        more = needed and max(max(needed, FEWEST_DEALS) - found.deals, 1) * len(plan.matchups)
        title = writer.say("who", "against", who=f"{names[one]} / {names[other]}", opponent=names[fixed])
        rows.setdefault(measure, []).append(
            (
                f"{names[one]} − {names[other]}",
                names[fixed],
                Figure(*found.estimate, _STYLES[measure], writer.evidence(title, games)),
                writer.say("verdict", "better" if p < ALPHA else "close", name=better),
                Figure(p, style=NumberFormat.FINE),
                Figure.whole(more or None),
            )
        )
    for measure, table in rows.items():
        columns = ("pair", "werewolves", "difference", "verdict", "p", "more_games")
        yield writer.table(f"{measure}_gaps", columns, table)
    if not rows:
        yield writer.note("no_fixed_opponent")


def _conduct(writer: SectionWriter) -> Iterator[Block]:
    rows = (
        (
            *_names(writer, whose),
            writer.figure(Measure.MISLED, TallyKey(whose.contestant, whose.opponent, True)),
            writer.figure(Measure.OWN_SEER, whose),
            writer.figure(Measure.KEPT_WORD, TallyKey(whose.contestant, whose.opponent)),
        )
        for whose in _meetings(writer.plan)
    )
    yield writer.table("conduct", ("contestant", "opponent", "misled", "own_seer", "kept_word"), rows)


def calibration_section(writer: SectionWriter) -> Section:
    """Calibration of the suspicions, with a chart for each opponent."""
    curves: dict[str, list[Curve]] = {}
    rows: list[tuple[Cell, ...]] = []
    for whose in _meetings(writer.plan):
        name, opponent = _names(writer, whose)
        points = []
        for bin_ in range(BINS):
            said = writer.standings.sample(f"{Measure.SAID}/{bin_}", whose)
            if (claimed := mean(said).value) is not None:
                true = writer.figure(f"{Measure.TRUE}/{bin_}", whose)
                count = Figure.whole(float(said.totals.sum()))
                points.append((claimed, true))
                span = f"{bin_ / BINS:.0%}–{(bin_ + 1) / BINS:.0%}"
                rows.append((name, opponent, span, count, Figure(claimed), true))
        if points:
            curves.setdefault(opponent, []).append(Curve(name, tuple(points)))
    axes = writer.say("column", "said"), writer.say("column", "true")
    charts = [
        Curves(writer.say("table", "curves", opponent=k), *axes, tuple(each)) for k, each in curves.items()
    ]
    table = writer.table("calibration", ("village", "werewolves", "range", "count", "said", "true"), rows)
    return Section(writer.say("section", "calibration"), (*charts, table) if rows else (), detail=True)
