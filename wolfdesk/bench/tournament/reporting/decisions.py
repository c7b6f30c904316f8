"""The section on single decisions, which tell contestants apart in fewer games than wins do."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from wolfdesk.bench.entrants import ANCHORS
from wolfdesk.bench.estimates import ALPHA, FEWEST_DEALS, Gap, Sample, Statistic, amount, gap, less, mean
from wolfdesk.bench.report import Block, Cell, Curve, Curves, Figure, Intervals, NumberFormat, Section
from wolfdesk.bench.tournament.plan import TournamentPlan
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import Standings, TallyKey
from wolfdesk.bench.tournament.tallies import BINS, Measure
from wolfdesk.bench.tournament.verdicts import deals_needed, holm

_CHANCE = {
    Measure.HIT: Measure.HIT_CHANCE,
    Measure.RANK: Measure.RANK_CHANCE,
    Measure.LOSS: Measure.LOSS_CHANCE,
}
_JUDGED = (Measure.HIT, Measure.RANK)
"""Log loss gets no verdict: it would punish a model that ranks players rightly but says "yes" too readily."""


def over_chance(standings: Standings, measure: Measure, whose: TallyKey) -> Sample:
    """A measure minus its chance level. Chance rises as seats die, so a raw rate would reward long games."""
    return less(standings.sample(measure, whose), standings.sample(_CHANCE[measure], whose))


def decisions_section(writer: SectionWriter) -> Section:
    blocks = (*_votes(writer), writer.note("opponents"), *_comparisons(writer), *_conduct(writer))
    return Section(writer.say("section", "decisions"), blocks, detail=True)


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
    evidence = writer.evidence(writer.who(whose), sample)
    if measure is Measure.LOSS:
        return Figure(*mean(sample), NumberFormat.SIGNED_FINE, evidence)
    return Figure(*mean(sample).within(-1.0, 1.0), NumberFormat.POINTS, evidence)


def _mean_without_interval(sample: Sample) -> Statistic:
    return Statistic(mean(sample).value)


def _votes(writer: SectionWriter) -> Iterator[Block]:
    meetings, columns = _meetings(writer.plan), writer.matchup_columns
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
            writer.figure(Measure.RANK, whose),
        )
        for whose in meetings
        if (loss := writer.figure(Measure.LOSS, whose, amount, NumberFormat.FINE)).value is not None
    ]
    if losses:
        yield writer.table("suspicions", (*columns, "log_loss", "chance", "difference", "ranking"), losses)
        if not any(writer.standings.sample(Measure.RANK, whose).totals.any() for whose in meetings):
            yield writer.note("rescore")


def comparable(plan: TournamentPlan, one: int, other: int) -> tuple[TallyKey, TallyKey] | None:
    """The village-side tallies in which two entrants faced the same opposition, if there are any.

    At mixed tables that is their games together. Otherwise it takes the same werewolves, preferably a bot.
    """
    if plan.mixed:
        return TallyKey(one, other, False), TallyKey(other, one, False)
    anchors = [place for bot in ANCHORS if (place := plan.anchor(bot)) is not None]
    for each in (*anchors, *range(len(plan.entrants))):
        if {(one, each), (other, each)} <= {*plan.matchups}:
            return TallyKey(one, each, False), TallyKey(other, each, False)
    return None


def _has_skipped(standings: Standings, place: int) -> bool:
    """Whether a contestant failed or withheld its suspicions, which may have dropped its hardest ballots."""
    ranked, voted = (
        standings.sample(each, TallyKey(place)).totals.sum() for each in (Measure.RANK, Measure.HIT)
    )
    return 0 < ranked < voted or any(each.forfeiter == place for each in standings.forfeits)


def _comparisons(writer: SectionWriter) -> Iterator[Block]:
    plan, names = writer.plan, writer.names
    gaps: dict[tuple[Measure, int, int, int | None], tuple[Gap, Sample]] = {}
    for measure, (one, other) in product(_JUDGED, combinations(range(len(names)), 2)):
        if keys := comparable(plan, one, other):
            a, b = (over_chance(writer.standings, measure, whose) for whose in keys)
            if found := gap(a, b):
                games = a._replace(games=np.union1d(a.games, b.games))
                gaps[measure, one, other, None if plan.mixed else keys[0].opponent] = found, games
    corrected = holm({key: found.p if found.deals >= FEWEST_DEALS else 1 for key, (found, _) in gaps.items()})
    rows: dict[Measure, list[tuple[Cell, ...]]] = {}
    for (measure, one, other, fixed), (found, games) in gaps.items():
        p, value = corrected[measure, one, other, fixed], found.estimate.value or 0
        ahead = one if value > 0 else other
        verdict = "close" if p >= ALPHA else "skipped" if _has_skipped(writer.standings, ahead) else "better"
        needed = None if p < ALPHA else deals_needed(value, found.spread, len(gaps))
        more = needed and max(max(needed, FEWEST_DEALS) - found.deals, 1) * len(plan.matchups)
        opponent = writer.say("who", "table") if fixed is None else names[fixed]
        title = writer.say("who", "against", who=f"{names[one]} / {names[other]}", opponent=opponent)
        rows.setdefault(measure, []).append(
            (
                f"{names[one]} − {names[other]}",
                opponent,
                Figure(*found.estimate, NumberFormat.POINTS, writer.evidence(title, games)),
                writer.say("verdict", verdict, name=names[ahead]),
                Figure(p, style=NumberFormat.FINE),
                Figure.whole(more or None),
            )
        )
    for measure, table in rows.items():
        columns = ("pair", "opponent", "difference", "verdict", "p", "more_games")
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
    table = writer.table("calibration", (*writer.matchup_columns, "range", "count", "said", "true"), rows)
    return Section(writer.say("section", "calibration"), (*charts, table) if rows else (), detail=True)
