"""The report of a speed run."""

from collections.abc import Iterator
from dataclasses import asdict

from wolfdesk.bench.report import Block, Cell, Figure, Note, NumberFormat, Report, Section
from wolfdesk.bench.report.wording import ReportWording, Rows
from wolfdesk.bench.runs import Run
from wolfdesk.bench.speed.plan import WOLFDESK, SpeedPlan
from wolfdesk.bench.speed.results import RecordedGame, SpeedResults, Timed
from wolfdesk.bench.speed.token_counts import Count
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import phrases, village_title


def report(run: Run, language: Language) -> Report:
    writer, results = _SpeedReport(run, language), SpeedResults.of(run)
    game, timed = results.game, results.timed
    waiting = () if run.status == "finished" else (Note(writer.say("unfinished", run=run.id), warning=True),)
    sections = [Section(writer.say("times"), (*waiting, *(writer.times(game, timed) if game else ())))]
    data = run.heading
    data["runs"] = {name: each.model_dump(exclude={"lengths"}) for name, each in timed.items()}
    if game:
        sections.append(Section(writer.say("tokens"), tuple(writer.tokens(game))))
        data |= {"model": game.model.name, "game": asdict(game.whole)}
        data["sample"] = {"seats": list(game.seats), **asdict(game.sample)}
    return Report(writer.say("title", run=run.id, models=run.manifest.title), language, tuple(sections), data)


def _tenths(value: float | None) -> Figure:
    return Figure(value, style=NumberFormat.TENTHS)


class _SpeedReport(ReportWording):
    def __init__(self, run: Run, language: Language) -> None:
        super().__init__(phrases(language, "speed"))
        self._language = language
        self._plan, self._machine = run.plan(SpeedPlan), run.manifest.machine

    def times(self, game: RecordedGame, timed: dict[str, Timed]) -> Iterator[Block]:
        seats, whole = ", ".join(map(str, game.seats)), game.whole.requests
        key = "all" if game.sample.requests == whole else "sample"
        yield Note(self.say(key, seats=seats, timed=game.sample.requests, requests=whole))
        if not (ours := timed.get(WOLFDESK)):
            return
        rows: Rows = (
            (
                name,
                each.quantization or "–",
                _tenths(each.seconds),
                Figure(each.seconds / ours.seconds, style=NumberFormat.FINE),
                Figure.whole(each.evaluated),
                Figure.whole(each.generated),
                _tenths(each.first_word),
                Figure.whole(each.peak_memory and each.peak_memory / 1e6),
            )
            for name, each in timed.items()
        )
        yield self.fixed_table("runs", rows)
        yield Note(self.say("ways", machine=self._machine))
        for name, each in timed.items():
            if each.generated != ours.generated:
                yield Note(self.say("unequal", name=name, theirs=each.generated, ours=ours.generated), True)
        profile: Rows = (
            (name, *map(_tenths, (t.reading, t.writing, max(0, t.seconds - t.reading - t.writing))))
            for name, t in timed.items()
            if t.reading is not None and t.writing is not None
        )
        yield self.fixed_table("profile", profile)

    def tokens(self, game: RecordedGame) -> Iterator[Block]:
        header = self._plan.header
        village = village_title(header.village.name, self._language)
        settings = {"village": village, "rounds": header.village.rounds, "seed": header.seed}
        yield Note(self.say("game", assist=self._plan.assist, language=header.language, **settings))
        yield self.fixed_table(
            "tokens", (self._counted("whole", game.whole), self._counted("part", game.sample))
        )
        yield Note(self.say("floor"))

    def _counted(self, key: str, count: Count) -> tuple[Cell, ...]:
        return (
            self.say(key),
            *map(Figure.whole, (count.requests, count.prompt, count.evaluated, count.floor)),
            _tenths(count.prompt / count.evaluated),
            Figure(count.evaluated / count.floor, style=NumberFormat.FINE),
        )
