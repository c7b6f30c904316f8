"""The saved state of a comparison: that of its probes, and what its listeners heard and its games gave."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from wolfdesk.bench.compare.forecast import forecast
from wolfdesk.bench.compare.listener import CASES_TO_PASS, Heard
from wolfdesk.bench.compare.plan import ComparePlan
from wolfdesk.bench.probes.positions import Task
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.runs import ResultWriter
from wolfdesk.bench.tournament.results import GameResult
from wolfdesk.errors import Message
from wolfdesk.files import validated

GAME_EVERY, _FIRST_GAME = 15, 3
"""Each contestant plays one whole game for every this many deals, which is about a tenth of its time."""
_PREFIX = "compare/"


class CompareLine(BaseModel):
    """One result of the model `name`: as a listener, its known cases or what it heard; or else a game."""

    model_config = ConfigDict(extra="forbid")

    name: str
    unit: int = 0
    number: int = 0
    cases: int | None = None
    heard: Heard | None = None
    game: GameResult | None = None

    @property
    def key(self) -> str:
        kind = "game" if self.game else "heard" if self.heard else "cases"
        return f"{_PREFIX}{kind}/{self.unit}/{self.number}/{self.name}"


@dataclass
class CompareStore(ProbeStore):
    plan_type = ComparePlan

    plan: ComparePlan
    cases: dict[str, int] = field(default_factory=dict)
    """The known cases that each listener passed."""
    heard: dict[tuple[str, int, int], Heard] = field(default_factory=dict)
    """By listener, unit and the position's place in the unit."""
    games: dict[tuple[str, int], GameResult] = field(default_factory=dict)
    """By contestant and unit."""

    @property
    def seconds(self) -> float:
        heard, games = self.heard.values(), self.games.values()
        return super().seconds + sum(each.seconds for each in heard) + sum(each.seconds for each in games)

    @property
    def following(self) -> list[str]:
        """The listeners that have passed the known cases."""
        return [name for name in self.plan.listeners if self.cases.get(name, 0) >= CASES_TO_PASS]

    @property
    def deals(self) -> int:
        """The units that every contestant has finished."""
        return sum(all(self.is_done(name, unit) for name in self.plan.entrants) for unit in self.units)

    @property
    def forecast(self) -> Message:
        """What the run can show. With hours, it goes by the pace of the saved results, without loading."""
        plan, deals = self.plan, self.deals
        if not plan.hours:
            return forecast(len(plan.entrants), plan.units)
        fitting = min(plan.units, max(deals, int(deals * plan.hours * 3600 / max(self.seconds, 1e-9))))
        return forecast(len(plan.entrants), fitting or None, plan.hours)

    def lacks_game(self, name: str, unit: int) -> bool:
        deal = unit - len(self.plan.games)
        return deal >= 0 and deal % GAME_EVERY == _FIRST_GAME and (name, unit) not in self.games

    def is_done(self, model: str, unit: int) -> bool:
        return super().is_done(model, unit) and not self.lacks_game(model, unit)

    def unheard(self, listener: str, unit: int) -> list[int]:
        """The places in a unit of the speeches that the listener has yet to hear."""
        speeches = (n for n, saved in enumerate(self.units[unit]) if saved.task is Task.SPEECH)
        return [number for number in speeches if (listener, unit, number) not in self.heard]

    def add(self, writer: ResultWriter, line: CompareLine) -> None:
        writer.append(line.key, line.model_dump(mode="json", exclude_defaults=True))
        self._take_own(line)

    def _read(self, key: str, result: dict[str, Any], source: Message) -> None:
        if key.startswith(_PREFIX):
            self._take_own(validated(CompareLine, result, source))
        else:
            super()._read(key, result, source)

    def _take_own(self, line: CompareLine) -> None:
        if line.game:
            self.games[line.name, line.unit] = line.game
        elif line.heard:
            self.heard[line.name, line.unit, line.number] = line.heard
        elif line.cases is not None:
            self.cases[line.name] = line.cases
