"""The folded tables of a comparison's report."""

from collections.abc import Iterator

from wolfdesk.bench.compare.divergence import divergence
from wolfdesk.bench.compare.listener import CASES, CASES_TO_PASS
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.skills import RANKED, VOTED, Rows, Skill
from wolfdesk.bench.compare.verdict import Verdict
from wolfdesk.bench.probes.pair import CHANCE
from wolfdesk.bench.probes.positions import Task
from wolfdesk.bench.probes.scores import GAME, SPEECH, VOTE, Probe, figure
from wolfdesk.bench.report import Block, Cell, Figure, NumberFormat
from wolfdesk.bench.tournament.tallies import Measure
from wolfdesk.inference.machine import GIGABYTE


def skills(writer: CompareWriter) -> Iterator[Block]:
    outcome, rows = writer.outcome, list[tuple[Cell, ...]]()
    for name, own in outcome.over_chance.items():
        detection = own.skills.get(Skill.DETECTION, {}).items()
        parts = ({key: score for key, score in detection if key[1] == part} for part in (VOTED, RANKED))
        whole = (own.skills.get(each) for each in (Skill.DEDUCTION, Skill.DETECTION))
        rows.append((name, writer.overall(own), *(writer.points(name, each) for each in (*whole, *parts))))
    rows.append((writer.say("keywords"), Figure(None), *keyword_scores(writer), Figure(None), Figure(None)))
    yield writer.note("skills")
    yield writer.fixed_table("skills", rows)
    pairs: list[tuple[Cell, ...]] = []
    for each in outcome.leads:
        title, ahead = f"{each.first} − {each.second}", each.first if each.gap.value > 0 else each.second
        verdict = writer.say("verdict", each.verdict, name=ahead)
        overall, p = (
            writer.overall(each.gap),
            Figure(each.gap.p if each.gap.deals else None, style=NumberFormat.FINE),
        )
        pairs.append((title, verdict, overall, p, *writer.by_skill(title, each.gap.skills)))
    yield writer.fixed_table("leads", pairs)


def keyword_scores(writer: CompareWriter) -> tuple[Figure, Figure]:
    """How far over chance counting keywords gets, in deduction and in detection."""
    pairs, votes = Rows(), Rows()
    for unit, positions in writer.store.units.items():
        for number, saved in enumerate(positions):
            counted = ((part, pair.keywords) for part, pair in enumerate(saved.pairs))
            pairs |= {
                (Probe(unit, number, n), 0): credit - CHANCE for n, credit in counted if credit is not None
            }
            votes |= {(Probe(unit, number, VOTE), part): score for part, score in enumerate(saved.keywords)}
    return writer.points(writer.say("keywords"), pairs), writer.points(writer.say("keywords"), votes)


def listeners(writer: CompareWriter) -> Iterator[Block]:
    store, plan = writer.store, writer.plan
    if store.cases:
        yield writer.note("cases", cases=CASES, needed=CASES_TO_PASS)
        yield writer.fixed_table(
            "cases", ((name, Figure.whole(passed)) for name, passed in store.cases.items())
        )
    for key, itself in (("effects", False), ("own_effects", True)):
        rows: list[tuple[Cell, ...]] = [
            (
                listener,
                name,
                *writer.by_skill(f"{name} → {listener}", writer.skills.of(name, [listener]))[-2:],
            )
            for listener in store.following
            for name in writer.outcome.order
            if plan.same_model(listener, name) == itself
        ]
        if rows:
            yield writer.fixed_table(key, rows)


def divergences(writer: CompareWriter) -> Iterator[Block]:
    rows: list[tuple[Cell, ...]] = []
    for each in writer.outcome.leads:
        if each.first in writer.plan.models and each.second in writer.plan.models:
            title, found = f"{each.first} − {each.second}", divergence(writer.skills, each.first, each.second)
            shares = (figure(title, rows, NumberFormat.PERCENT) for rows in (found.changed, found.moved))
            alike = writer.say("alike", "yes" if each.verdict is Verdict.EQUIVALENT else "no")
            rows.append((title, *shares, writer.points(title, found.direction), alike))
    if rows:
        yield writer.note("divergence", margin=100 * writer.plan.margin)
        yield writer.fixed_table("divergence", rows)


def games(writer: CompareWriter) -> Iterator[Block]:
    rows: list[tuple[Cell, ...]] = []
    for place, name in enumerate(writer.plan.entrants):
        own = {
            (Probe(unit, place, GAME), 0): each
            for (who, unit), each in writer.store.games.items()
            if who == name
        }
        won = {key: each.score for key, each in own.items() if not each.failure or each.forfeit is not None}
        faulty, drafts = (
            sum(each.tallies[0].get(Measure.FAULTY, (0, 0))[n] for each in own.values()) for n in (0, 1)
        )
        failed = sum(bool(each.failure) for each in own.values())
        if own:
            counts = (Figure.whole(len(own)), figure(name, won, NumberFormat.PERCENT), Figure.whole(failed))
            rows.append((name, *counts, Figure(faulty / drafts if drafts else None)))
    if rows:
        yield writer.note("games")
        yield writer.fixed_table("games", rows)


def costs(writer: CompareWriter) -> Iterator[Block]:
    rows: list[tuple[Cell, ...]] = []
    for name in (name for name in writer.plan.entrants if name in writer.store.models):
        unspoken: Rows = {
            (Probe(unit, number, SPEECH), 0): float(not given.speech)
            for (unit, number), given in writer.store.answers_of(name).items()
            if writer.store.units[unit][number].task is Task.SPEECH
        }
        memory = writer.memory(name)
        amounts = (
            Figure(each, style=NumberFormat.TENTHS)
            for each in (writer.speed(name), memory and memory / GIGABYTE)
        )
        rows.append((name, *amounts, figure(name, unspoken, NumberFormat.PERCENT)))
    if rows:
        yield writer.fixed_table("speed", rows)
