"""The fields for a village's options, in both the form and the editor."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from wolfdesk.game.village import AUTOMATIC_OPTIONS, MOST_ROUNDS, FirstNight, SpeakingOrder, TieRule, Village
from wolfdesk.ui.controls import Choice, fields
from wolfdesk.ui.wording import Wording

_KINDS: dict[str, type[StrEnum]] = {"order": SpeakingOrder, "tie": TieRule, "first_night": FirstNight}
_SWITCHES = ("reveal_on_death", "repeat_guard", "last_words", "day_zero_talk", "first_attack", "sheriff")


class OptionFields(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.rounds = Choice(say("rule.rounds"))
        self.rounds.refill([(say("form.automatic"), 0), *((str(n), n) for n in range(1, MOST_ROUNDS + 1))])
        self.choices = {key: Choice(say(f"rule.{key}")) for key in _KINDS}
        for key, choice in self.choices.items():
            automatic = [(say("form.automatic"), 0)] if key in AUTOMATIC_OPTIONS else []
            choice.refill([*automatic, *((say(f"rule.{value}"), value.value) for value in _KINDS[key])])
        self.choices["order"].setToolTip(say("rule.order_is"))
        self.switches = {key: QCheckBox(say(f"rule.{key}")) for key in _SWITCHES}
        self._multi_day = QWidget()
        column = fields(self._multi_day, [self.choices["tie"], self.choices["first_night"]])
        column.addSpacing(4)
        for switch in self.switches.values():
            column.addWidget(switch)
            switch.toggled.connect(self.changed)
        fields(self, [self.rounds, self.choices["order"]], self._multi_day).setContentsMargins(0, 0, 0, 6)
        for choice in (self.rounds, *self.choices.values()):
            choice.currentIndexChanged.connect(self.changed)

    @property
    def options(self) -> dict[str, object]:
        """The chosen options. As in a village file, an automatic one is omitted."""
        chosen = {key: choice.currentData() for key, choice in self.choices.items()}
        chosen |= {key: switch.isChecked() for key, switch in self.switches.items()}
        if self._multi_day.isHidden():
            chosen = {"order": chosen["order"]}
        chosen["rounds"] = self.rounds.currentData()
        return {key: value for key, value in chosen.items() if value or key not in AUTOMATIC_OPTIONS}

    def take(self, village: Village, changes: Mapping[str, object]) -> None:
        """Shows a village's options with `changes` applied, without a signal."""
        values = _stated(village)
        with QSignalBlocker(self):
            for key, choice in {"rounds": self.rounds, **self.choices}.items():
                offered = choice.findData(changes.get(key)) >= 0
                choice.refill(None, changes[key] if offered else values[key])
            for key, switch in self.switches.items():
                switch.setChecked(bool(changes.get(key, values[key])))
        self.show_rules(one_night=village.one_night)

    def show_rules(self, *, one_night: bool) -> None:
        self._multi_day.setHidden(one_night)

    def changes_to(self, village: Village) -> dict[str, object]:
        own = _stated(village)
        return {key: value for key, value in self.options.items() if value != own[key]}


def _stated(village: Village) -> dict[str, Any]:
    return village.model_dump(mode="json") | {
        key: 0 for key in AUTOMATIC_OPTIONS if key not in village.model_fields_set
    }
