"""The sections on the models' faults and costs, and on how the run was set up."""

from collections.abc import Callable, Iterator

from wolfdesk.bench.estimates import Sample, Statistic, amount, share
from wolfdesk.bench.report import Cell, Figure, NumberFormat, ReportTable, Section
from wolfdesk.bench.report.redaction import without_places
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.reporting.writer import SectionWriter
from wolfdesk.bench.tournament.results import TallyKey
from wolfdesk.bench.tournament.tallies import FORM_FAULTS, Measure
from wolfdesk.game.notes import Fault
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

_MODEL_SETTINGS: tuple[str, ...] = ("revision", "quantization", "context", "temperature", "top_p")
_MODEL_SETTINGS += ("repetition_penalty", "speech_tokens", "thinking")
_COSTS = dict.fromkeys((Measure.PROMPT, Measure.EVALUATED, Measure.GENERATED), NumberFormat.WHOLE)
_COSTS[Measure.SECONDS] = NumberFormat.TENTHS


def _per_hundred(sample: Sample) -> Statistic:
    return Statistic(*(each if each is None else 100 * each for each in share(sample)))


def faults_section(writer: SectionWriter) -> Section:
    """Faults and costs, a column for each model. A fault's evidence is the games in which it was made."""
    models = sorted(writer.standings.models)

    def row(
        label: str, key: str, how: Callable[[Sample], Statistic], style: NumberFormat
    ) -> tuple[Cell, ...]:
        cells: list[Cell] = [label]
        for place in models:
            sample = writer.standings.sample(key, TallyKey(place), TallyKey(place, place), culprits=True)
            cells.append(
                Figure(*how(sample), style, writer.evidence(f"{writer.names[place]}: {label}", sample))
            )
        return tuple(cells)

    def table(key: str, rows: list[tuple[Cell, ...]]) -> ReportTable:
        columns = (writer.say("column", "measure"), *(writer.names[place] for place in models))
        return ReportTable(key, writer.say("table", key), columns, tuple(rows))

    def rate(label: str, key: str) -> tuple[Cell, ...]:
        return row(label, key, _per_hundred, NumberFormat.TENTHS)

    kinds = writer.game_words["fault"]
    spoken = [rate(kinds[fault], f"{Measure.FAULT}/{fault}") for fault in Fault if fault not in FORM_FAULTS]
    found = [each for each in spoken if any(isinstance(cell, Figure) and cell.value for cell in each)]
    forms = [rate(kinds[fault], f"{Measure.BAD_FORM}/{fault}") for fault in FORM_FAULTS]
    fallbacks = [rate(writer.say("row", key), key) for key in (Measure.CANNED, Measure.FOLDS)]
    costs = [row(writer.say("row", key), key, amount, style) for key, style in _COSTS.items()]
    blocks = (
        table("faults", [rate(writer.say("row", Measure.FAULTY), Measure.FAULTY), *found]),
        writer.note("faults"),
        table("forms", forms),
        table("fallbacks", fallbacks),
        table("costs", costs),
        writer.note("costs"),
    )
    return Section(writer.say("section", "faults"), blocks if models else (), detail=True)


def settings_section(writer: SectionWriter, run: Run) -> Section:
    plan, manifest = writer.plan, run.manifest
    village = plan.header.village
    facts = {
        "begun": manifest.created.isoformat(sep=" "),
        "version": f"Wolfdesk {manifest.wolfdesk}, {manifest.machine}",
        "village": ", ".join((village.name, *(f"{key} = {value}" for key, value in village.options.items()))),
        "language": plan.header.language,
        "seed": str(plan.seed),
        "parallel": str(plan.parallel or writer.say("who", "by_memory")),
    }
    rows = (*((writer.say("row", key), text) for key, text in facts.items()), *_models(writer))
    blocks = (writer.table("settings", ("setting", "value"), rows), writer.note("repeat", run=run.id))
    return Section(writer.say("section", "settings"), blocks, detail=True)


def _models(writer: SectionWriter) -> Iterator[tuple[str, str]]:
    for place, model in sorted(writer.standings.models.items()):
        entrant = writer.plan.entrants[place]
        facts = {
            "model": without_places(model.source),
            **{key: getattr(model, key) for key in _MODEL_SETTINGS},
            "thought_tokens": model.tokens_for_thought,
            "assist": entrant.assist,
            "memory": entrant.memory,
            "playbooks": " ".join(entrant.playbooks),
            "prompts": " ".join(entrant.prompts),
        }
        if model.context == UNKNOWN_CONTEXT:
            del facts["context"]
        known = (f"{key} = {value}" for key, value in facts.items() if value not in (None, ""))
        yield entrant.name, ", ".join(known)
