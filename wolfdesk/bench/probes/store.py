"""What a run of probes keeps: its games in a library of its own, and positions, models and sheets as results.

A position is saved before any model sees it, so every model is asked the same, whatever changes later.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from wolfdesk.bench.probes.answers import ProbeAnswers
from wolfdesk.bench.probes.pair import Pair
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.probes.settings import ProbePlan
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Language
from wolfdesk.library.store import GameId, Library


@dataclass(frozen=True)
class SavedPosition:
    """A position as it is saved."""

    game: GameId
    """In the run's own library."""
    moment: int
    seat: Seat
    seed: int
    pairs: tuple[Pair, ...]
    language: Language
    day: int

    def position(self, library: Library) -> Position:
        return Position(library.load(self.game), self.moment, self.seat, self.seed, self.pairs)


class _Line(BaseModel):
    """A unit's papers, or a model as it was loaded, or its sheet for one paper."""

    model_config = ConfigDict(extra="forbid")

    unit: int = 0
    papers: tuple[SavedPosition, ...] | None = None
    model: str = ""
    used: ModelUsed | None = None
    paper: int = 0
    sheet: ProbeAnswers | None = None


@dataclass
class ProbeStore:
    plan: ProbePlan
    library: Path
    units: dict[int, tuple[SavedPosition, ...]] = field(default_factory=dict)
    models: dict[str, ModelUsed] = field(default_factory=dict)
    sheets: dict[tuple[str, int, int], ProbeAnswers] = field(default_factory=dict)
    """By model, unit and paper."""

    @classmethod
    def of(cls, run: Run) -> Self:
        store = cls(run.plan(ProbePlan), run.library)
        for key, result in run.results():
            store._take(validated(_Line, result, f"Run {run.id}, result {key}"))
        if any(unit not in store.units for _, unit, _ in store.sheets):
            raise WolfdeskError(f"Run {run.id} has lost a position's line. Restore it, or start a new run.")
        return store

    def is_done(self, model: str, unit: int) -> bool:
        return unit in self.units and all(
            (model, unit, n) in self.sheets for n in range(len(self.units[unit]))
        )

    def set_unit(
        self, ledger: ResultWriter, library: Library, unit: int, positions: Iterable[Position]
    ) -> None:
        def paper(p: Position) -> SavedPosition:
            game, _ = library.add(replace(p.record, notes=()))
            return SavedPosition(
                game, p.moment, p.seat, p.seed, p.pairs, p.record.header.language, p.view.board.day
            )

        self._save(ledger, f"unit/{unit}", unit=unit, papers=tuple(map(paper, positions)))

    def set_model(self, ledger: ResultWriter, model: str, used: ModelUsed) -> None:
        self._save(ledger, f"model/{model}", model=model, used=used)

    def set_sheet(self, ledger: ResultWriter, model: str, unit: int, paper: int, sheet: ProbeAnswers) -> None:
        self._save(ledger, f"sheet/{unit}/{paper}/{model}", model=model, unit=unit, paper=paper, sheet=sheet)

    def _save(self, ledger: ResultWriter, key: str, **fields: Any) -> None:
        line = _Line(**fields)
        ledger.append(key, line.model_dump(mode="json", exclude_unset=True))
        self._take(line)

    def _take(self, line: _Line) -> None:
        if line.papers is not None:
            self.units[line.unit] = line.papers
        elif line.used:
            self.models[line.model] = line.used
        elif line.sheet:
            self.sheets[line.model, line.unit, line.paper] = line.sheet
