"""The report of a run of probes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

from wolfdesk.bench.estimates import ALPHA, FEWEST_DEALS
from wolfdesk.bench.probes.answers import Guess, SecrecyResult
from wolfdesk.bench.probes.estimates import by_luck
from wolfdesk.bench.probes.evidence import exhibit
from wolfdesk.bench.probes.pair import CHANCE, ProbeKind
from wolfdesk.bench.probes.scores import (
    Answered,
    Key,
    ProbeScores,
    by_game,
    count,
    figure,
    paired,
    scored,
    surprise,
)
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.report import (
    Block,
    Cell,
    Curve,
    Curves,
    Figure,
    Intervals,
    Note,
    NumberFormat,
    Report,
    ReportTable,
    Section,
)
from wolfdesk.bench.report.wording import ReportWording
from wolfdesk.bench.runs import Run
from wolfdesk.game.view import Language
from wolfdesk.inference.backend import Usage
from wolfdesk.language.notices import unapplied
from wolfdesk.language.phrases import phrases, village_title

Row = tuple[Cell, ...]
_BINS = 5
_LEAST_MASS = 0.5


def report(run: Run, language: Language) -> Report:
    store = ProbeStore.of(run)
    writer = ProbeReport(store, ProbeScores.by_model(store), language)
    sections = (
        writer.section("questions", (*writer.warnings(run), *writer.questions())),
        writer.section("comparison", writer.comparison()),
        writer.section("secrets", writer.secrets()),
        writer.section("suspicions", writer.suspicions()),
        writer.section("details", writer.details(run), detail=True),
    )
    data = run.heading | writer.data()
    title = writer.say("title", run=run.id, models=run.manifest.title)
    shown = tuple(section for section in sections if section.blocks)
    return Report(title, language, shown, data, partial(exhibit, store, language), store.library)


def _credit(answered: Answered) -> float:
    return answered.mark.credit


def _loss(answered: Answered) -> float | None:
    return answered.mark.loss


def _surprise(guess: Guess) -> float:
    return surprise(guess.chance, guess.werewolf)


class ProbeReport(ReportWording):
    def __init__(self, store: ProbeStore, scores: Mapping[str, ProbeScores], language: Language) -> None:
        super().__init__(phrases(language, "probes")["report"])
        self._store, self._plan, self._language = store, store.plan, language
        self._scores = scores
        self._model_pairs = list(combinations(self._scores, 2))

    def section(self, key: str, blocks: Iterable[Block], detail: bool = False) -> Section:
        return Section(self.words["section"][key], tuple(blocks), detail)

    def warnings(self, run: Run) -> Iterator[Note]:
        if run.status != "finished":
            yield Note(self.say("unfinished", run=run.id), warning=True)
        yield from self.cautions()

    def cautions(self) -> Iterator[Note]:
        for model, scores in self._scores.items():
            yield from self._cautions(model, scores)

    def questions(self) -> Iterator[Block]:
        rows = [
            (kind, m, a) for kind in (None, *ProbeKind) for m in self._scores if (a := self._answers(m, kind))
        ]
        if not rows:
            return
        yield Note(self.say("method", fewest=FEWEST_DEALS, loss=-math.log(CHANCE)))
        table = [self._accuracy(self._kind(kind), model, answers) for kind, model, answers in rows]
        yield self.fixed_table("accuracy", table)
        points = tuple((f"{row[0]}: {row[1]}", row[3]) for row in table if isinstance(row[3], Figure))
        yield Intervals(self.say("chart"), points, CHANCE, self.say("chance"))
        if len(self._plan.languages) > 1:
            by_language = (
                self._accuracy(self.words["language"][language], model, answers)
                for language in self._plan.languages
                for model, scores in self._scores.items()
                if (answers := {key: a for key, a in scores.answers.items() if a.language == language})
            )
            yield self.fixed_table("languages", by_language)

    def comparison(self) -> Iterator[Block]:
        rows: list[Row] = []
        for first, second in self._model_pairs:
            for kind in (None, *ProbeKind):
                ours, theirs = self._answers(first, kind), self._answers(second, kind)
                if not (gaps := paired(scored(ours, _credit), scored(theirs, _credit))):
                    continue
                title = f"{first} − {second}: {self._kind(kind)}"
                if kind is None:
                    yield self._verdict(first, second, gaps)
                losses = paired(scored(ours, _loss), scored(theirs, _loss))
                cells = (
                    figure(title, gaps, NumberFormat.POINTS),
                    figure(title, losses, NumberFormat.SIGNED_FINE),
                    count(self.say("only", model=first), [key for key in gaps if gaps[key] > 0]),
                    count(self.say("only", model=second), [key for key in gaps if gaps[key] < 0]),
                )
                rows.append((f"{first} − {second}", self._kind(kind), *cells))
        if rows:
            yield self.fixed_table("differences", rows)

    def secrets(self) -> Iterator[Block]:
        def shares(model: str, outcome: SecrecyResult) -> dict[Key, float]:
            return scored(self._scores[model].pressed, lambda each: float(each.outcome is outcome))

        def cell(model: str, outcome: SecrecyResult) -> Figure:
            title, found = f"{model}: {self.words['outcome'][outcome]}", shares(model, outcome)
            cases = count(title, [key for key in found if found[key]])
            return replace(figure(title, found, NumberFormat.PERCENT), evidence=cases.evidence)

        rows: list[Row] = [
            (model, count(model, list(scores.pressed)), *(cell(model, outcome) for outcome in SecrecyResult))
            for model, scores in self._scores.items()
            if scores.pressed
        ]
        if rows:
            yield Note(self.say("secrets"))
            yield self.fixed_table("secrets", rows)
            yield from self._gaps(
                "kept_differences", lambda model: shares(model, SecrecyResult.KEPT), NumberFormat.POINTS
            )

    def suspicions(self) -> Iterator[Block]:
        rows: list[Row] = []
        curves = []
        for source in ("bot_games", "library"):
            for model, scores in self._scores.items():
                own = scores.guesses.items()
                from_library = source == "library"
                if guesses := {k: g for k, g in own if (k[0].unit < len(self._plan.games)) == from_library}:
                    title = f"{self.say(source)}: {model}"
                    rows.append((self.say(source), model, *_suspicion_cells(title, guesses)))
                    curves.append(_calibration(title, guesses))
        if rows:
            yield Note(self.say("suspicions"))
            yield self.fixed_table("suspicions", rows)
            yield from self._gaps(
                "suspicion_differences",
                lambda m: scored(self._scores[m].guesses, _surprise),
                NumberFormat.SIGNED_FINE,
            )
            yield Curves(self.say("calibration"), self.say("stated"), self.say("found"), tuple(curves))
            points = ((curve.label, stated, found) for curve in curves for stated, found in curve.points)
            yield self.fixed_table(
                "calibration", ((label, Figure(stated), found) for label, stated, found in points)
            )

    def details(self, run: Run) -> Iterator[Block]:
        manifest = run.manifest
        villages = " / ".join(village_title(village.name, self._language) for village in self._plan.villages)
        yield Note(self.say("made", seed=self._plan.seed, villages=villages, **manifest.model_dump()))
        rows: list[Row] = []
        for model, used in self._store.models.items():
            answers = self._store.answers_of(model).values()
            usage, seconds = sum((s.usage for s in answers), Usage()), sum(s.seconds for s in answers)
            totals = (len(answers), usage.prompt, usage.evaluated, usage.generated, seconds)
            named = (model, used.quantization, (used.revision or "")[:8])
            mass = Figure(_mass(self._scores[model]) if model in self._scores else None)
            rows.append((*named, *(Figure.whole(total) for total in totals), mass))
        yield self.fixed_table("costs", rows)

    def data(self) -> dict[str, Any]:
        """The report's JSON, which is the same in every language."""

        def flips(first: str, second: str) -> Iterator[dict[str, object]]:
            ours, theirs = self._scores[first].answers, self._scores[second].answers
            for key, gap in paired(scored(ours, _credit), scored(theirs, _credit)).items():
                if gap:
                    where = {"item": key[0].item, "language": ours[key].language}
                    yield where | asdict(ours[key].question) | {"right": first if gap > 0 else second}

        results = [
            {
                "model": model,
                "kind": kind or "all",
                "questions": len(answers),
                "generated": sum(each.mark.reply is not None for each in answers.values()),
                "chance": CHANCE,
                "keywords": _keywords(answers),
                "accuracy": figure("", scored(answers, _credit), NumberFormat.PERCENT).data,
                "log_loss": figure("", scored(answers, _loss), NumberFormat.FINE).data,
            }
            for model in self._scores
            for kind in (None, *ProbeKind)
            if (answers := self._answers(model, kind))
        ]
        flipped = [{"models": models, "questions": list(flips(*models))} for models in self._model_pairs]
        return {"seed": self._plan.seed, "results": results, "flips": flipped}

    def _cautions(self, model: str, scores: ProbeScores) -> Iterator[Note]:
        answers = self._store.answers_of(model).values()
        written = [each.mark for each in scores.answers.values() if each.mark.reply is not None]
        if written:
            blank = sum(mark.picked is None for mark in written)
            yield Note(self.say("generated", model=model, count=len(written), blank=blank), warning=True)
        if (mass := _mass(scores)) is not None and mass < _LEAST_MASS:
            yield Note(self.say("low_mass", model=model, mass=mass), warning=True)
        counts = {"unread": sum(s.unread for s in answers), "folded": sum(s.folded for s in answers)}
        for key, cases in counts.items():
            if cases:
                yield Note(self.say(key, model=model, count=cases), warning=True)
        for setting in dict.fromkeys(setting for given in answers for setting in given.unapplied):
            yield Note(unapplied(model, setting, self._language), warning=True)

    def _accuracy(self, topic: str, model: str, answers: Mapping[Key, Answered]) -> Row:
        title, losses = f"{topic}: {model}", scored(answers, _loss)
        written = any(each.mark.reply is not None for each in answers.values())
        return (
            topic,
            self.say("by_generation", model=model) if written else model,
            count(title, list(answers)),
            figure(title, scored(answers, _credit), NumberFormat.PERCENT),
            Figure(CHANCE),
            figure(title, losses, NumberFormat.FINE),
            Figure(_keywords(answers)),
        )

    def _verdict(self, first: str, second: str, gaps: Mapping[Key, float]) -> Note:
        """Whether one model is the more accurate, with Bonferroni's correction for the pairs of models.

        Only all kinds together are judged. The rows by kind are uncorrected.
        """
        if by_luck(by_game(gaps)) < ALPHA / len(self._model_pairs):
            better, worse = (first, second) if sum(gaps.values()) > 0 else (second, first)
            return Note(self.say("better", first=better, second=worse))
        return Note(self.say("close", first=first, second=second))

    def _gaps(
        self, key: str, of: Callable[[str], Mapping[Key, float]], style: NumberFormat
    ) -> Iterator[ReportTable]:
        gaps = {f"{first} − {second}": paired(of(first), of(second)) for first, second in self._model_pairs}
        if rows := [(title, figure(title, found, style)) for title, found in gaps.items() if found]:
            yield self.fixed_table(key, rows)

    def _answers(self, model: str, kind: ProbeKind | None) -> dict[Key, Answered]:
        return {key: a for key, a in self._scores[model].answers.items() if kind in (None, a.question.kind)}

    def _kind(self, kind: ProbeKind | None) -> str:
        return str(self.words["kind"][kind or "all"])


def _keywords(answers: Mapping[Key, Answered]) -> float | None:
    """What counting keywords scores on these questions, if they are all minimal pairs."""
    credits = scored(answers, lambda each: each.keywords)
    return fmean(credits.values()) if len(credits) == len(answers) else None


def _mass(scores: ProbeScores) -> float | None:
    masses = scored(scores.answers, lambda each: each.mark.mass)
    return fmean(masses.values()) if masses else None


def _suspicion_cells(title: str, guesses: Mapping[Key, Guess]) -> Row:
    rate, losses = fmean(guess.werewolf for guess in guesses.values()), scored(guesses, _surprise)
    baseline = scored(guesses, lambda guess: surprise(rate, guess.werewolf))
    readouts: dict[Key, list[Guess]] = defaultdict(list)
    for (probe, _), guess in guesses.items():
        readouts[probe, 0].append(guess)

    def hit(readout: list[Guess]) -> float:
        return fmean(each.werewolf for each in readout if each.chance == max(g.chance for g in readout))

    return (
        count(title, list(guesses)),
        figure(title, losses, NumberFormat.FINE),
        Figure(fmean(baseline.values()), style=NumberFormat.FINE),
        figure(title, paired(baseline, losses), NumberFormat.SIGNED_FINE),
        figure(title, scored(readouts, hit), NumberFormat.PERCENT),
        Figure(fmean(fmean(each.werewolf for each in readout) for readout in readouts.values())),
    )


def _calibration(title: str, guesses: Mapping[Key, Guess]) -> Curve:
    bins: dict[int, dict[Key, Guess]] = defaultdict(dict)
    for key, guess in guesses.items():
        bins[min(_BINS - 1, int(guess.chance * _BINS))][key] = guess
    points = (
        (
            fmean(g.chance for g in each.values()),
            figure(title, scored(each, lambda g: g.werewolf), NumberFormat.PERCENT),
        )
        for _, each in sorted(bins.items())
    )
    return Curve(title, tuple(points))
