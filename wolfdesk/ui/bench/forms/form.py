"""What the form of every kind of run has."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, TypeAlias

from PySide6.QtWidgets import QWidget

from wolfdesk.bench.runs import Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.lobby.setup import SEED_BITS
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.wording import Wording

Begin: TypeAlias = Callable[[], Run]
"""It touches no widget, so that another thread can call it."""
Rows: TypeAlias = list[QWidget] | QWidget


class RunForm(QWidget):
    """Its words are the table `bench_KIND`, which has at least `name` and `about`."""

    kind: ClassVar[str]
    takes_files: ClassVar[bool] = True

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__()
        self.say = app.say

    @abstractmethod
    def read(self) -> Begin:
        """Raises a `WolfdeskError` about a field that is wrong."""

    def from_file(self, path: Path) -> Run:
        """The file has all the settings, and the form none. It touches no widget."""
        raise NotImplementedError

    def word(self, key: str) -> str:
        return self.say(f"bench_{self.kind}.{key}")

    def hint(self, key: str) -> Label:
        return Label(self.word(key), 12, theme.MUTED)

    def lay_out(self, *rows: Rows, more: Sequence[Rows] = ()) -> None:
        column = fields(self, Label(self.word("about")), *rows)
        if more:
            self.more = Collapsible(self.say, self.say("bench_form.more"))
            fields(self.more.body, *more)
            column.addWidget(self.more)
        column.setContentsMargins(0, 0, 8, 0)
        column.setSpacing(6)
        column.addStretch()

    def language_choice(self, automatic: str) -> Choice:
        choice = Choice(self.say("form.language"))
        choice.refill([(automatic, ""), *((self.say(f"language.{each}"), each) for each in LANGUAGES)])
        return choice

    def whole(self, field: NumberField, low: int, high: int) -> float | None:
        return field.within(self.say, low, high, whole=True)

    def seed_in(self, field: NumberField) -> float | None:
        return self.whole(field, 0, 2**SEED_BITS - 1)


class Size:
    """So many deals, or as many as fit in so many hours."""

    def __init__(self, say: Wording, deals: int, most_deals: int, hours: float, most_hours: float) -> None:
        self._say = say
        self._typed = {"deals": str(deals), "hours": str(hours)}
        self._ranges = {"deals": (1, most_deals), "hours": (0.01, most_hours)}
        self._unit = "deals"
        self.unit = Choice(say("bench_form.size"))
        self.unit.refill([(say(f"bench_form.by_{unit}"), unit) for unit in self._typed])
        self.number = NumberField(say("bench_form.amount"))
        self.number.setText(self._typed[self._unit])
        self.unit.currentIndexChanged.connect(self._turned)

    def read(self) -> dict[str, float]:
        low, high = self._ranges[self._unit]
        number = self.number.number()
        if number is None or not low <= number <= high or (self._unit == "deals" and number % 1):
            raise WolfdeskError(self._say(f"bench_form.bad_{self._unit}", low=low, high=high))
        return {self._unit: number}

    def _turned(self) -> None:
        self._typed[self._unit], self._unit = self.number.text(), self.unit.currentData()
        self.number.setText(self._typed[self._unit])
