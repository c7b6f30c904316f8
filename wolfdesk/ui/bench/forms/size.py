"""The two fields that set a run's length."""

from wolfdesk.bench.settings.base import SettingInfo
from wolfdesk.errors import WolfdeskError
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.wording import Wording

LEAST_HOURS = 0.01


class RunSize:
    """A number of deals or of hours. Switching the unit restores the number last typed for that unit."""

    def __init__(self, say: Wording, deals: SettingInfo, hours: SettingInfo) -> None:
        self._typed = {each.key: str(each.flag.suggested) for each in (deals, hours)}
        self._ranges = {"deals": (1, deals.limit("le")), "hours": (LEAST_HOURS, hours.limit("le"))}
        self._unit = "deals"
        self.unit = Choice(say("bench_form.size"))
        self.unit.refill([(say(f"bench_form.by_{unit}"), unit) for unit in self._typed])
        self.number = NumberField(say("bench_form.amount"))
        self.number.setText(self._typed[self._unit])
        self.unit.currentIndexChanged.connect(self._unit_changed)

    def read(self) -> dict[str, float]:
        low, high = self._ranges[self._unit]
        number = self.number.number()
        if number is None or not low <= number <= high or (self._unit == "deals" and number % 1):
            raise WolfdeskError(
                "bench.bad_deals" if self._unit == "deals" else "bench.bad_hours", low=low, high=high
            )
        return {self._unit: number}

    def _unit_changed(self) -> None:
        self._typed[self._unit], self._unit = self.number.text(), self.unit.currentData()
        self.number.setText(self._typed[self._unit])
