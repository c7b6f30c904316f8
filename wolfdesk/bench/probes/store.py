"""The saved state of a run of probes: games in its own library, and positions, models and answers.

A position is saved before any model sees it, so all models get the same questions, even after an upgrade.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from wolfdesk.bench.probes.answers import ProbeAnswers
from wolfdesk.bench.probes.pair import Pair
from wolfdesk.bench.probes.plan import ProbePlan
from wolfdesk.bench.probes.positions import Position, Task
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language
from wolfdesk.library.store import GameId, Library


@dataclass(frozen=True)
class SavedPosition:
    """A `Position`, with its game as an id in the run's own library."""

    game: GameId
    moment: int
    seat: Seat
    seed: int
    pairs: tuple[Pair, ...]
    language: Language
    day: int
    task: Task = Task.QUESTIONS
    thought: str = ""
    listener: Seat | None = None
    keywords: tuple[float, ...] = ()
    hostile: bool = False

    def position(self, library: Library) -> Position:
        return Position(
            library.load(self.game),
            self.moment,
            self.seat,
            self.seed,
            self.pairs,
            self.task,
            self.thought,
            self.listener,
            self.keywords,
        )


class _Line(BaseModel):
    """One stored result: a unit's positions (`papers`), a model (`used`), or its answers (`sheet`).

    The fields' names are the stored format. `paper` is a position's place in its unit.
    """

    model_config = ConfigDict(extra="forbid")

    unit: int = 0
    papers: tuple[SavedPosition, ...] | None = None
    model: str = ""
    used: ModelUsed | None = None
    paper: int = 0
    sheet: ProbeAnswers | None = None


def answers_key(model: str, unit: int, number: int) -> str:
    return f"sheet/{unit}/{number}/{model}"


@dataclass
class ProbeStore:
    plan_type: ClassVar[type[ProbePlan]] = ProbePlan

    plan: ProbePlan
    library: Path
    units: dict[int, tuple[SavedPosition, ...]] = field(default_factory=dict)
    models: dict[str, ModelUsed] = field(default_factory=dict)
    answers: dict[tuple[str, int, int], ProbeAnswers] = field(default_factory=dict)
    """The answers by model, unit and the position's place in the unit."""

    @classmethod
    def of(cls, run: Run) -> Self:
        store = cls(run.plan(cls.plan_type), run.library)
        for key, result in run.results():
            store._read(key, result, Message("bench.result", run=run.id, key=key))
        if any(unit not in store.units for _, unit, _ in store.answers):
            raise WolfdeskError("bench.position_lost", run=run.id)
        return store

    @property
    def seconds(self) -> float:
        """The time that the saved results took."""
        return sum(each.seconds for each in self.answers.values())

    def answers_of(self, model: str) -> dict[tuple[int, int], ProbeAnswers]:
        """One model's answers, by unit and the position's place in the unit."""
        return {(unit, number): given for (who, unit, number), given in self.answers.items() if who == model}

    def is_done(self, model: str, unit: int) -> bool:
        return unit in self.units and all(
            (model, unit, n) in self.answers for n in range(len(self.units[unit]))
        )

    def set_unit(
        self, writer: ResultWriter, library: Library, unit: int, positions: Iterable[Position]
    ) -> None:
        def saved(p: Position) -> SavedPosition:
            game, _ = library.add(replace(p.record, notes=()))
            return SavedPosition(
                game,
                p.moment,
                p.seat,
                p.seed,
                p.pairs,
                p.record.header.language,
                p.view.board.day,
                p.task,
                p.thought,
                p.listener,
                p.keywords,
                p.hostile,
            )

        self._save(writer, f"unit/{unit}", unit=unit, papers=tuple(map(saved, positions)))

    def set_model(self, writer: ResultWriter, model: str, used: ModelUsed) -> None:
        self._save(writer, f"model/{model}", model=model, used=used)

    def set_answers(
        self, writer: ResultWriter, model: str, unit: int, number: int, answers: ProbeAnswers
    ) -> None:
        self._save(
            writer, answers_key(model, unit, number), model=model, unit=unit, paper=number, sheet=answers
        )

    def _read(self, key: str, result: dict[str, Any], source: Message) -> None:
        self._take(validated(_Line, result, source))

    def _save(self, writer: ResultWriter, key: str, **fields: Any) -> None:
        line = _Line(**fields)
        writer.append(key, line.model_dump(mode="json", exclude_unset=True))
        self._take(line)

    def _take(self, line: _Line) -> None:
        if line.papers is not None:
            self.units[line.unit] = line.papers
        elif line.used:
            self.models[line.model] = line.used
        elif line.sheet:
            self.answers[line.model, line.unit, line.paper] = line.sheet
