"""A comparison's results so far, as a `Report`."""

from collections.abc import Iterable
from functools import partial
from statistics import fmean
from typing import Any

from wolfdesk.bench.compare.divergence import divergence
from wolfdesk.bench.compare.reporting import examples, tables
from wolfdesk.bench.compare.reporting.evidence import exhibit
from wolfdesk.bench.compare.reporting.opening import opening, sentence
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.skills import Skill
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.compare.verdict import Lead, Overall
from wolfdesk.bench.probes.reporting import ProbeReport
from wolfdesk.bench.report import Block, Figure, Report, Section
from wolfdesk.bench.runs import Run
from wolfdesk.game.view import Language


def report(run: Run, language: Language) -> Report:
    store = CompareStore.of(run)
    writer = CompareWriter(store, language)
    probes = ProbeReport(store, writer.skills.probes, language)

    def section(key: str, blocks: Iterable[Block], detail: bool = True) -> Section:
        return Section(writer.say("section", key), tuple(blocks), detail)

    sections = (
        section("result", opening(writer, run, probes.cautions()), detail=False),
        section("positions", examples.positions(writer), detail=False),
        section("speeches", examples.speeches(writer), detail=False),
        section("skills", tables.skills(writer) if store.answers else ()),
        section("listeners", tables.listeners(writer)),
        section("divergence", tables.divergences(writer) if store.answers else ()),
        section("games", tables.games(writer)),
        probes.section("questions", probes.questions(), detail=True),
        probes.section("secrets", probes.secrets(), detail=True),
        section("calibration", probes.suspicions()),
        probes.section("details", (*probes.details(run), *tables.costs(writer)), detail=True),
    )
    title = writer.say("title", run=run.id, names=run.manifest.title)
    shown = tuple(each for each in sections if each.blocks)
    data = run.heading | _data(writer)
    return Report(
        title,
        language,
        shown,
        data,
        partial(exhibit, store, language),
        store.library,
        headline=writer.say("headline", names=run.manifest.title),
        method=writer.say("method", deals=store.deals, language=writer.say("language", writer.plan.language)),
    )


def _data(writer: CompareWriter) -> dict[str, Any]:
    store, outcome = writer.store, writer.outcome

    def plain(figure: Figure) -> dict[str, float | None] | None:
        return None if figure.value is None else figure.data

    def scores(of: Overall) -> dict[str, Any]:
        skills = zip(Skill, writer.by_skill("", of.skills), strict=True)
        return {"overall": plain(writer.overall(of))} | {skill: plain(figure) for skill, figure in skills}

    def pair(lead: Lead) -> dict[str, Any]:
        found = vars(divergence(writer.skills, lead.first, lead.second))
        return {
            "first": lead.first,
            "second": lead.second,
            "verdict": lead.verdict,
            "p": lead.gap.p,
            "listeners": lead.listeners,
            "gaps": scores(lead.gap),
            "divergence": {key: fmean(rows.values()) if rows else None for key, rows in found.items()},
        }

    contestants = [
        {
            "name": name,
            "at_chance": name in outcome.at_chance,
            "over_chance": {key: value for key, value in scores(own).items() if value},
            "tokens_per_second": writer.speed(name),
            "peak_memory": writer.memory(name),
        }
        for name, own in outcome.over_chance.items()
    ]
    return {
        "verdict": outcome.verdict,
        "best": outcome.best,
        "sentence": sentence(writer),
        "language": writer.plan.language,
        "seed": writer.plan.seed,
        "deals": store.deals,
        "margin": writer.plan.margin,
        "visible_gap": outcome.visible_gap,
        "failed": len(writer.failures()),
        "listeners": store.following,
        "keywords": dict(
            zip((Skill.DEDUCTION, Skill.DETECTION), map(plain, tables.keyword_scores(writer)), strict=True)
        ),
        "contestants": contestants,
        "pairs": [pair(each) for each in outcome.leads],
    }
