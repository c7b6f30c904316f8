"""The positions at which the closest two contestants differ most, and their speeches side by side."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from wolfdesk.bench.compare.divergence import chances_of_right
from wolfdesk.bench.compare.positions import planned_speech
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.skills import Rows, Skill
from wolfdesk.bench.probes.evidence import title_of
from wolfdesk.bench.probes.positions import Task
from wolfdesk.bench.probes.scores import SPEECH, VOTE, Probe
from wolfdesk.bench.report import Block, Cell, Evidence, Figure, NumberFormat, ReportTable
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.library.store import Library

POSITIONS, SPEECHES = 5, 3


def positions(writer: CompareWriter) -> Iterator[Block]:
    closest, store = writer.outcome.closest, writer.store
    judged = {probe for rows in closest.gap.skills.values() for probe, _ in rows}
    ours, theirs = (
        _by_probe(chances_of_right(writer.skills, each)) for each in (closest.first, closest.second)
    )
    gaps = {probe: abs(ours[probe] - theirs[probe]) for probe in ours if probe in judged}
    rows: list[tuple[Cell, ...]] = []
    for probe in sorted(filter(gaps.get, gaps), key=gaps.__getitem__, reverse=True)[:POSITIONS]:
        title, saved = title_of(store, probe, writer.language), store.units[probe.unit][probe.number]
        question = writer.say("vote_question") if probe.part == VOTE else saved.pairs[probe.part].texts[0]
        figures = (Figure(each[probe], evidence=Evidence(title, [probe.item])) for each in (ours, theirs))
        rows.append((title, question, *figures))
    if rows:
        title, *columns = writer.words["table"]["positions"]
        yield ReportTable("positions", title, (*columns, closest.first, closest.second), tuple(rows))


def speeches(writer: CompareWriter) -> Iterator[Block]:
    """Those whose effects differ most, or the first if no listener heard them."""
    closest, store = writer.outcome.closest, writer.store
    pair, gaps = (closest.first, closest.second), dict[Probe, float]()
    for skill in (Skill.PERSUASION, Skill.DECEIT):
        gaps |= _by_probe(closest.gap.skills.get(skill, {}))
    spoken = [
        Probe(unit, number, SPEECH)
        for unit, saved in store.units.items()
        for number, each in enumerate(saved)
        if each.task is Task.SPEECH and all((name, unit, number) in store.answers for name in pair)
    ]
    rows: list[tuple[Cell, ...]] = []
    for probe in sorted(spoken, key=lambda each: -abs(gaps.get(each, 0)))[:SPEECHES]:
        texts = (
            store.answers[name, probe.unit, probe.number].speech or writer.say("no_speech") for name in pair
        )
        evidence = Evidence(title_of(store, probe, writer.language), [probe.item])
        gap = [Figure(gaps.get(probe), style=NumberFormat.POINTS, evidence=evidence)] * bool(gaps)
        rows.append((_moment(writer, probe), *texts, *gap))
    if rows:
        title, moment, effect = writer.words["table"]["speeches"]
        yield ReportTable("speeches", title, (moment, *pair, *[effect] * bool(gaps)), tuple(rows))


def _moment(writer: CompareWriter, probe: Probe) -> str:
    """Who speaks, and the acts that every contestant's speech declares."""
    with Library(writer.store.library) as library:
        position = writer.store.units[probe.unit][probe.number].position(library)
    header, speech = position.record.header, planned_speech(position)
    role = Narrator(header, writer.language).role(position.view.board.roles[position.seat])
    acts = writer.say("comma").join(Badges(header).on(speech))
    return writer.say("moment", name=header.name(position.seat), role=role, day=speech.day, acts=acts)


def _by_probe(rows: Rows) -> dict[Probe, float]:
    grouped = defaultdict(list)
    for (probe, _), score in rows.items():
        grouped[probe].append(score)
    return {probe: fmean(scores) for probe, scores in grouped.items()}
