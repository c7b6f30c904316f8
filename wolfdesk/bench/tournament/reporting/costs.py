"""The sections on the models' faults and costs, and on how the run was set up."""

from collections.abc import Callable, Iterator

from wolfdesk.bench.estimates import Estimate, Sample, amount, share
from wolfdesk.bench.report import Cell, Figure, Section, Style, Table
from wolfdesk.bench.report.privacy import without_places
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.reporting.writer import Writer
from wolfdesk.bench.tournament.results import Seen
from wolfdesk.bench.tournament.tallies import FORM_FAULTS, Measure
from wolfdesk.context import UNKNOWN_CONTEXT
from wolfdesk.game.notes import Fault

_COSTS = (Measure.PROMPT, Measure.EVALUATED, Measure.GENERATED, Measure.SECONDS)


def _per_hundred(sample: Sample) -> Estimate:
    return Estimate(*(each if each is None else 100 * each for each in share(sample)))


def faults_section(writer: Writer) -> Section:
    """A column for each model, over all its games. A fault leads to the games in which it was made."""
    models = sorted(writer.standings.models)

    def row(label: str, key: str, how: Callable[[Sample], Estimate], style: Style) -> tuple[Cell, ...]:
        cells: list[Cell] = [label]
        for place in models:
            sample = writer.standings.sample(key, Seen(place), Seen(place, place), culprits=True)
            cells.append(
                Figure(*how(sample), style, writer.behind(f"{writer.names[place]}: {label}", sample))
            )
        return tuple(cells)

    def table(key: str, rows: list[tuple[Cell, ...]]) -> Table:
        columns = (writer.say("column", "measure"), *(writer.names[place] for place in models))
        return Table(key, writer.say("table", key), columns, tuple(rows))

    def rate(label: str, key: str) -> tuple[Cell, ...]:
        return row(label, key, _per_hundred, Style.TENTHS)

    kinds = writer.game_words["fault"]
    spoken = [rate(kinds[fault], f"{Measure.FAULT}/{fault}") for fault in Fault if fault not in FORM_FAULTS]
    found = [each for each in spoken if any(isinstance(cell, Figure) and cell.value for cell in each)]
    forms = [rate(kinds[fault], f"{Measure.BAD_FORM}/{fault}") for fault in FORM_FAULTS]
    fallbacks = [rate(writer.say("row", key), key) for key in (Measure.CANNED, Measure.FOLDS)]
    costs = [
        row(writer.say("row", key), key, amount, Style.TENTHS if key is Measure.SECONDS else Style.WHOLE)
        for key in _COSTS
    ]
    blocks = (
        table("faults", [rate(writer.say("row", Measure.FAULTY), Measure.FAULTY), *found]),
        writer.note("faults"),
        table("forms", forms),
        table("fallbacks", fallbacks),
        table("costs", costs),
        writer.note("costs"),
    )
    return Section(writer.say("section", "faults"), blocks if models else ())


def settings_section(writer: Writer, run: Run) -> Section:
    plan, manifest = writer.plan, run.manifest
    village = plan.header.village
    facts = {
        "begun": manifest.created.isoformat(sep=" "),
        "version": f"Wolfdesk {manifest.wolfdesk}, {manifest.machine}",
        "village": ", ".join((village.name, *(f"{key} = {value}" for key, value in village.options.items()))),
        "language": plan.header.language,
        "seed": str(plan.seed),
        "parallel": str(plan.parallel),
    }
    rows = (*((writer.say("row", key), text) for key, text in facts.items()), *_models(writer))
    blocks = (writer.table("settings", ("setting", "value"), rows), writer.note("repeat", run=run.id))
    return Section(writer.say("section", "settings"), blocks, detail=True)


def _models(writer: Writer) -> Iterator[tuple[str, str]]:
    for place, model in sorted(writer.standings.models.items()):
        entrant = writer.plan.entrants[place]
        facts = {
            "model": without_places(model.source),
            **{
                key: getattr(model, key)
                for key in ("revision", "quantization", "context", "temperature", "top_p")
            },
            **{key: getattr(model, key) for key in ("repetition_penalty", "speech_tokens", "thinking")},
            "thought_tokens": model.tokens_for_thought,
            "assist": entrant.assist,
            "memory": entrant.memory,
            "playbooks": " ".join(entrant.playbooks),
            "prompts": " ".join(entrant.prompts),
        }
        if model.context == UNKNOWN_CONTEXT:
            del facts["context"]
        yield (
            entrant.name,
            ", ".join(f"{key} = {value}" for key, value in facts.items() if value not in (None, "")),
        )
