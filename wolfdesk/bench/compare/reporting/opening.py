"""The first section of a comparison's report: one sentence, what qualifies it, and one chart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

import numpy as np

from wolfdesk.bench.compare.divergence import divergence
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.skills import Skill
from wolfdesk.bench.compare.verdict import Verdict, neutral_listeners
from wolfdesk.bench.estimates import ALPHA, FEWEST_DEALS
from wolfdesk.bench.probes.estimates import by_luck
from wolfdesk.bench.report import Block, Intervals, Note
from wolfdesk.bench.report.wording import p_text
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.failure import WordedFailure
from wolfdesk.game.holder import Assist
from wolfdesk.inference.machine import amount


def sentence(writer: CompareWriter) -> str:
    """Which contestant is best, how surely, at what and at what cost; or why none is named."""
    outcome, closest = writer.outcome, writer.outcome.closest
    gap, margin = closest.gap, writer.plan.margin
    _, low, high = (gap.value if end is None else end for end in gap.estimate)
    fields = {
        "first": closest.first,
        "second": closest.second,
        "names": _listed(writer, outcome.order),
        "language": writer.say("language", writer.plan.language),
        "deals": gap.deals,
        "gap": 100 * gap.value,
        "low": 100 * low,
        "high": 100 * high,
        "p": p_text(gap.p),
        "margin": 100 * margin,
    }
    key: str = outcome.verdict
    if gap.deals < FEWEST_DEALS:
        key, fields["fewest"] = "too_few", FEWEST_DEALS
    elif len(outcome.at_chance) == len(outcome.order):
        key = "no_skill"
    elif outcome.best:
        shown = [skill for skill, lead in gap.differing().items() if lead > 0]
        ahead = sorted(shown or [max(gap.skills, key=gap.mean_of)], key=gap.mean_of, reverse=True)
        fields["skills"] = _listed(writer, (writer.say("at", skill) for skill in ahead))
    return writer.say("sentence", key, costs=_costs(writer, (closest.first, closest.second)), **fields)


def opening(writer: CompareWriter, run: Run, cautions: Iterable[Note]) -> Iterator[Block]:
    closest = writer.outcome.closest
    yield Note(sentence(writer), lead=True)
    if run.status != "finished":
        yield Note(writer.store.forecast.worded(writer.language))
        yield writer.note("unfinished", warning=True, run=run.id)
    if closest.gap.deals >= FEWEST_DEALS:
        yield from _qualifications(writer)
    yield from _listeners(writer)
    yield from _builds(writer)
    yield from _faults(writer)
    yield from cautions
    if closest.gap.deals:
        title = writer.say("chart", first=closest.first, second=closest.second)
        figures = zip(Skill, writer.by_skill(title, closest.gap.skills), strict=True)
        rows = [(writer.say("skill", skill), each) for skill, each in figures if each.value is not None]
        rows.insert(0, (writer.say("skill", "overall"), writer.overall(closest.gap)))
        yield Intervals(title, tuple(rows), 0, writer.say("level"), alone=True)


def _listed(writer: CompareWriter, items: Iterable[str]) -> str:
    *others, last = items
    return writer.say("and", others=writer.say("comma").join(others), last=last) if others else last


def _costs(writer: CompareWriter, names: Iterable[str]) -> str:
    def cost(name: str) -> str:
        speed, memory = writer.speed(name), writer.memory(name)
        key = "both" if speed and memory else "speed" if speed else "memory" if memory else ""
        rate = np.format_float_positional(speed or 0, precision=3, fractional=False, trim="-")
        return key and writer.say("cost", key, name=name, speed=rate, memory=amount(memory or 0))

    known = list(filter(None, map(cost, names)))
    return writer.say("cost", "clause", costs=writer.say("cost", "between").join(known)) if known else ""


def _qualifications(writer: CompareWriter) -> Iterator[Note]:
    outcome, closest, margin = writer.outcome, writer.outcome.closest, writer.plan.margin
    names: dict[str, Any] = {"first": closest.first, "second": closest.second}
    if len(outcome.at_chance) < len(outcome.order):
        yield from (writer.note("at_chance", warning=True, name=name) for name in outcome.at_chance)
        if outcome.verdict is Verdict.UNDECIDED and closest.verdict is Verdict.UNDECIDED:
            if needed := outcome.deals_needed(margin):
                yield writer.note("more_deals", deals=needed, gap=100 * (outcome.visible_gap or 0))
        elif closest.verdict is Verdict.EQUIVALENT and len(outcome.order) > 2:
            yield writer.note("top_equivalent", margin=100 * margin, **names)
    if outcome.best and closest.gap.is_within(margin):
        yield writer.note("small_lead", margin=100 * margin)
    if behind := [writer.say("at", skill) for skill, lead in closest.gap.differing().items() if lead < 0]:
        yield writer.note("behind", skills=_listed(writer, behind), **names)
    games = writer.store.games
    both = (unit for name, unit in games if name == closest.first and (closest.second, unit) in games)
    wins = [(unit, games[closest.first, unit].score - games[closest.second, unit].score) for unit in both]
    if outcome.best and by_luck(wins) < ALPHA and sum(lead for _, lead in wins) < 0:
        yield writer.note("games_disagree", warning=True, **names)


def _listeners(writer: CompareWriter) -> Iterator[Note]:
    store, closest = writer.store, writer.outcome.closest
    if len(store.cases) < len(writer.plan.listeners):
        return
    if not store.following:
        yield writer.note("no_listener")
    elif not neutral_listeners(store, closest.first, closest.second):
        yield writer.note("own_listeners")


def _builds(writer: CompareWriter) -> Iterator[Note]:
    for each in writer.outcome.leads:
        if writer.plan.same_model(each.first, each.second) and not writer.plan.same_weights(
            each.first, each.second
        ):
            found = divergence(writer.skills, each.first, each.second)
            if found.moved:
                direction = fmean(found.direction.values())
                yield writer.note(
                    "builds",
                    first=each.first,
                    second=each.second,
                    changed=fmean(found.changed.values()),
                    moved=fmean(found.moved.values()),
                    closer=each.first if direction >= 0 else each.second,
                    direction=100 * abs(direction),
                    equivalent=writer.say("builds", each.verdict, margin=100 * writer.plan.margin),
                )


def _faults(writer: CompareWriter) -> Iterator[Note]:
    failures = writer.failures()
    for name, count in Counter(name for name, _ in failures).items():
        cause = WordedFailure(*dict(failures)[name]).worded(writer.language)
        yield writer.note("failed", warning=True, name=name, count=count, cause=cause)
    for name, entrant in writer.plan.entrants.items():
        if entrant.model and entrant.assist is Assist.SCRIPT:
            yield writer.note("scripted", warning=True, name=name)
        if entrant.model and writer.plan.language not in entrant.model.get("languages", ()):
            yield writer.note("foreign", warning=True, name=name)
