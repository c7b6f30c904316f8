"""A tournament's results so far, as a `Report`."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from wolfdesk.bench.report import EvidenceItem, Note, Report, Section
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.plan import TournamentPlan
from wolfdesk.bench.tournament.ratings import Ratings, ratings
from wolfdesk.bench.tournament.reporting import costs, decisions, strength
from wolfdesk.bench.tournament.reporting.evidence import game_evidence
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import Standings, TallyKey, rows
from wolfdesk.bench.tournament.tallies import Measure
from wolfdesk.bench.tournament.verdicts import Comparison, verdicts
from wolfdesk.game.holder import Assist
from wolfdesk.game.notes import ModelSetting
from wolfdesk.game.view import Language
from wolfdesk.inference.machine import amount
from wolfdesk.language.notices import unapplied
from wolfdesk.language.phrases import village_title
from wolfdesk.library.store import Library
from wolfdesk.unknown_context import UNKNOWN_CONTEXT


def report(run: Run, language: Language) -> Report:
    standings = Standings(run.plan(TournamentPlan), rows(run))
    writer, rated, judged = SectionWriter(standings, language), ratings(standings), verdicts(standings)
    opening = (*strength.headline(writer, rated, judged), *_warnings(writer, run))
    sections = [Section(writer.say("section", "result"), opening)]
    if standings.games or standings.forfeits:
        sections += [strength.ratings_section(writer, rated, judged), strength.wins_section(writer)]
        sections += [decisions.decisions_section(writer), decisions.calibration_section(writer)]
        sections += [costs.faults_section(writer)]
    sections += [strength.failures_section(writer)] if standings.failures else []
    sections += [Section(writer.say("section", "run"), tuple(_summary(writer)), detail=bool(rated.overall))]
    sections += [costs.settings_section(writer, run)]
    return Report(
        writer.say("section", "title", run=run.id, title=run.manifest.title),
        language,
        tuple(section for section in sections if section.blocks),
        _data(run, standings, rated, judged),
        partial(exhibit, writer, run.library),
        run.library,
    )


def _summary(writer: SectionWriter) -> Iterator[Note]:
    standings, plan = writer.standings, writer.plan
    yield writer.note(
        "summary",
        games=standings.games,
        deals=standings.deals,
        village=village_title(plan.header.village.name, writer.language),
        time=timedelta(seconds=round(standings.clock)),
        memory=amount(standings.memory),
    )
    yield writer.note(f"draws_{plan.draws}", draws=standings.draws)
    if plan.mixed:
        yield writer.note("mixed")
    elif plan.header.village.one_night:
        yield writer.note("one_night")
    for context in {model.context for model in standings.models.values()} - {UNKNOWN_CONTEXT}:
        yield writer.note("context", tokens=context)


def _warnings(writer: SectionWriter, run: Run) -> Iterator[Note]:
    standings, plan = writer.standings, writer.plan
    for place, setting in product(standings.models, ModelSetting):
        if standings.sample(
            f"{Measure.UNAPPLIED}/{setting}", TallyKey(place), TallyKey(place, place)
        ).counts.any():
            yield Note(unapplied(writer.names[place], setting, writer.language), warning=True)
    for entrant in (entrant for entrant in plan.entrants if entrant.model):
        if entrant.assist is Assist.SCRIPT:
            yield writer.note("scripted", warning=True, name=entrant.name)
        if entrant.model and plan.header.language not in entrant.model.get("languages", ()):
            yield writer.note("foreign", warning=True, name=entrant.name)
    forfeiters = (each.forfeiter for each in standings.forfeits if each.forfeiter is not None)
    for place, count in Counter(forfeiters).items():
        yield writer.note("forfeited", warning=True, name=writer.names[place], count=count, run=run.id)
    if missing := len(standings.unplayed) - len(standings.forfeits):
        yield writer.note("failed", warning=True, failed=missing, run=run.id)
    if not standings.unplayed and run.status != "finished":
        yield writer.note(run.status, warning=True, run=run.id)


def _data(run: Run, standings: Standings, rated: Ratings, judged: list[Comparison]) -> dict[str, Any]:
    names = standings.plan.names
    keys = ("rating", "low", "high")
    return {
        **run.heading,
        "seed": standings.plan.seed,
        "deals": standings.deals,
        "games": standings.games,
        "failed": len(standings.unplayed),
        "forfeited": len(standings.forfeits),
        "mixed": standings.plan.mixed,
        "draws": standings.draws,
        "draws_score": standings.plan.draws,
        "seconds": standings.clock,
        "peak_memory": standings.memory,
        "anchor": None if rated.anchor is None else names[rated.anchor],
        "ratings": [
            {
                "contestant": names[place],
                **dict(zip(keys, rated.overall[place], strict=True)),
                "village": dict(zip(keys, rated.village[place], strict=True)),
                "werewolves": dict(zip(keys, rated.werewolves[place], strict=True)),
            }
            for place in strength.ranked(rated)
        ],
        "verdicts": [
            {
                "ahead": names[each.leader],
                "behind": names[each.trailer],
                "settled": each.settled,
                "p": each.p,
                "more_games": each.more_games,
            }
            for each in judged
        ],
    }


def exhibit(writer: SectionWriter, path: Path, game: int) -> EvidenceItem:
    with Library(path) as library:
        record = library.load(game)
    deal, matchup = writer.standings.fixture(game)
    names = [writer.names[place] for place in matchup]
    return game_evidence(record, game, deal, names, writer.plan.mixed, writer.language)
