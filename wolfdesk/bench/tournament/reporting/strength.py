"""The sections on who won: ratings, verdicts and win rates."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from wolfdesk.bench.estimates import Sample, Statistic
from wolfdesk.bench.report import Block, Cell, Figure, Intervals, Note, NumberFormat, ReportTable, Section
from wolfdesk.bench.report.redaction import without_places
from wolfdesk.bench.report.wording import Rows, p_text
from wolfdesk.bench.tournament.ratings import Ratings
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import WON, TallyKey
from wolfdesk.bench.tournament.tallies import Measure
from wolfdesk.bench.tournament.verdicts import Comparison
from wolfdesk.game.roles import Winner
from wolfdesk.language.role_words import role_name


def ranked(rated: Ratings) -> list[int]:
    return sorted(rated.overall, key=lambda place: -(rated.overall[place].value or 0))


def headline(writer: SectionWriter, rated: Ratings, judged: list[Comparison]) -> Iterator[Note]:
    """The result in one sentence: whether the highest rated is shown to be better than every other."""
    for top in ranked(rated)[:1]:
        own = [each for each in judged if top in (each.leader, each.trailer)]
        closest = max(own, key=lambda each: (each.leader != top, each.p))
        rival = closest.trailer if closest.leader == top else closest.leader
        key = "best" if closest.settled and closest.leader == top else "undecided"
        text = writer.say("note", key, name=writer.names[top], rival=writer.names[rival], p=p_text(closest.p))
        yield Note(text, lead=True)


def ratings_section(writer: SectionWriter, rated: Ratings, judged: list[Comparison]) -> Section:
    blocks = (*_ratings(writer, rated), *_verdicts(writer, rated, judged)) if rated.overall else ()
    return Section(writer.say("section", "ratings"), blocks or (writer.note("no_ratings"),))


def _ratings(writer: SectionWriter, rated: Ratings) -> Iterator[Block]:
    def figure(estimate: Statistic, whose: TallyKey) -> Figure:
        evidence = writer.evidence(writer.who(whose), writer.standings.sample(WON, whose))
        fixed = whose.contestant == rated.anchor
        return Figure(*(Statistic(estimate.value) if fixed else estimate), NumberFormat.RATING, evidence)

    sided = any(each.value is not None for each in chain(rated.village.values(), rated.werewolves.values()))
    scales = {None: rated.overall} | ({False: rated.village, True: rated.werewolves} if sided else {})
    figures = {
        place: [figure(scale[place], TallyKey(place, hostile=hostile)) for hostile, scale in scales.items()]
        for place in ranked(rated)
    }
    columns = ("contestant", "rating", *(("as_village", "as_werewolves") if sided else ()), "won")
    rows: Rows = (
        (writer.names[place], *row, writer.figure(WON, TallyKey(place))) for place, row in figures.items()
    )
    yield writer.table("ratings", columns, rows)
    anchor = None if rated.anchor is None else figures[rated.anchor][0]
    yield Intervals(
        writer.say("table", "ratings"),
        tuple((writer.names[place], row[0]) for place, row in figures.items()),
        anchor.value if anchor else 0,
        writer.say("who", "average") if rated.anchor is None else writer.names[rated.anchor],
    )
    if anchor and rated.anchor is not None:
        yield writer.note("anchored", anchor=writer.names[rated.anchor], rating=anchor.text)
    else:
        yield writer.note("unanchored_mixed" if writer.plan.mixed else "unanchored")
    if not sided and not writer.plan.mixed:
        yield writer.note("no_sides")


def _verdicts(writer: SectionWriter, rated: Ratings, judged: list[Comparison]) -> Iterator[Block]:
    def row(verdict: Comparison) -> tuple[Cell, ...]:
        pair = (verdict.leader, verdict.trailer)
        names = [writer.names[place] for place in pair]
        games = writer.standings.sample(WON, *map(TallyKey, pair))
        evidence = writer.evidence(" / ".join(names), games)
        return (
            *names,
            Figure(*rated.gaps.get(pair, Statistic(None)), NumberFormat.SIGNED, evidence),
            writer.say("verdict", "better" if verdict.settled else "close", name=names[0]),
            Figure(verdict.p, style=NumberFormat.FINE),
            Figure.whole(verdict.more_games),
        )

    order = ranked(rated).index
    ordered = sorted(judged, key=lambda each: (order(each.leader), order(each.trailer)))
    yield writer.table(
        "verdicts", ("ahead", "behind", "gap", "verdict", "p", "more_games"), map(row, ordered)
    )
    yield writer.note("verdicts")


def wins_section(writer: SectionWriter) -> Section:
    plan, names = writer.plan, writer.names
    blocks: list[Block] = []
    if meetings := sorted((a, b) for a, b in plan.matchups if a != b):
        rows: Rows = (
            (names[a], names[b], *(writer.figure(WON, TallyKey(a, b, side)) for side in (None, False, True)))
            for a, b in meetings
        )
        blocks += [
            writer.table("wins", ("contestant", "opponent", "won", "as_village", "as_werewolves"), rows)
        ]
        blocks += [_roles(writer, "roles", [TallyKey(place) for place in sorted({a for a, _ in meetings})])]
    if alone := [a for a, b in plan.pairs if a == b]:
        rates = tuple((names[place], writer.figure(WON, TallyKey(place, place, False))) for place in alone)
        blocks += [
            writer.table("self_play", ("contestant", "village_won"), rates),
            Intervals(writer.say("table", "self_play"), rates),
            _roles(writer, "self_play_roles", [TallyKey(place, place) for place in alone]),
        ]
    return Section(writer.say("section", "wins"), tuple(blocks), detail=True)


def _roles(writer: SectionWriter, key: str, keys: list[TallyKey]) -> ReportTable:
    village = writer.plan.header.village
    roles = [role for role in village.dealt if writer.plan.mixed or role.side is not Winner.FOX]
    rows: Rows = (
        (writer.names[whose.contestant], *(writer.figure(f"{Measure.ROLE}/{role}", whose) for role in roles))
        for whose in keys
    )
    columns = (
        writer.say("column", "contestant"),
        *(role_name(role, writer.language, village.rules) for role in roles),
    )
    return ReportTable(key, writer.say("table", key), columns, tuple(rows))


def failures_section(writer: SectionWriter) -> Section:
    rows: list[tuple[Cell, ...]] = []
    for each in sorted(writer.standings.failures, key=lambda each: (each.deal, each.matchup)):
        games = Sample(np.ones(1), np.ones(1), np.array([each.game] if each.game else [], np.int32))
        cause = without_places(each.cause.worded(writer.language))
        deal = Figure.whole(each.deal + 1, writer.evidence(cause, games))
        last = writer.standings.unplayed.get((each.deal, each.matchup))
        if last and last.forfeiter is not None:
            since = writer.say("verdict", "forfeited", name=writer.names[last.forfeiter])
        else:
            since = writer.say("verdict", "unplayed" if last else "replayed")
        rows.append((*(writer.names[place] for place in each.matchup), deal, cause, since))
    table = writer.table("failures", (*writer.matchup_columns, "deal", "failure", "since"), rows)
    return Section(writer.say("section", "failures"), (table,))
