"""The form for any kind of run. Each setting's field is chosen by its key in `_add`, or else by its type."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from PySide6.QtWidgets import QCheckBox, QWidget

from wolfdesk.bench.compare.forecast import forecast
from wolfdesk.bench.kinds import begin
from wolfdesk.bench.runs import Run
from wolfdesk.bench.settings.base import Layout, RunSettings, SettingInfo
from wolfdesk.bench.settings.tournament import Schedule
from wolfdesk.bench.tune.plan import EVERYONE
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Language
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.role_words import role_name
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.villages import load_village, shipped_key, village_names
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.entrants import BOTS, Entrants, models, playbook_choice
from wolfdesk.ui.bench.forms.size import LEAST_HOURS, RunSize
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.path_choice import PathChoice
from wolfdesk.ui.new_game.village_choice import VillageChoice

Begin: TypeAlias = Callable[[], Run]
"""A function that creates the run. It touches no widget, so it can be called from another thread."""
_SHARED_TABLES = {
    **dict.fromkeys(("assist", "memory"), "conduct"),
    **dict.fromkeys(("draws", "rounds", "context", "parallel"), "bench_games"),
    "seed": "form",
    "generate": "bench_probes",
}
"""The phrase table of each setting that several forms share. Other settings use the table `bench_KIND`."""


class RunForm(QWidget):
    def __init__(self, app: AppContext, survey: Inventory, settings_type: type[RunSettings]) -> None:
        super().__init__()
        self.say, self.settings_type, self.kind = app.say, settings_type, settings_type.kind
        self._app, self._survey, self._settings = app, survey, settings_type.described()
        self._models = models(self.say, survey)
        self.widgets: dict[str, Any] = {}
        """The widget, or list of widgets, of each key in the layouts."""
        self._readers: dict[str, Callable[[], object]] = {}
        for setting in self._settings.values():
            if setting.flag.in_form:
                self._add(setting)
        if self.kind == "compare":
            self._add_outlook()
        rows = [*settings_type.form, *settings_type.more]
        placed = {key for row in rows for key in ([row] if isinstance(row, str) else row)}
        unplaced = [(key,) for key in self.widgets if key not in placed]
        column = fields(self, Label(self._word("about")), *self._rows(settings_type.form))
        self.more = Collapsible(self.say, self.say("bench_form.more"))
        fields(self.more.body, *self._rows((*settings_type.more, *unplaced)))
        column.addWidget(self.more)
        column.setContentsMargins(0, 0, 8, 0)
        column.setSpacing(6)
        column.addStretch()
        if "roles" in self.widgets:
            self.widgets["village"].taken.connect(self._offer_roles)
            self._offer_roles()

    def read(self) -> Begin:
        """Returns a function that creates the run. Raises `WolfdeskError` if a field is invalid."""
        values = {key: value for key, read in self._readers.items() if (value := read()) != ""}
        return partial(begin, self.settings_type.gather(None, values), self.say.language)

    def from_file(self, path: Path) -> Run:
        """Creates a run from a settings file. It reads no widget, so another thread may call it."""
        return begin(self.settings_type.gather(path, {}), self.say.language)

    def _rows(self, layout: Layout) -> Iterator[list[QWidget] | QWidget]:
        def widgets(key: str) -> list[QWidget]:
            if key.startswith("#"):
                return [Label(self._word(key[1:]), 12, theme.MUTED)]
            return found if isinstance(found := self.widgets[key], list) else [found]

        for row in layout:
            if isinstance(row, str):
                yield from widgets(row)
            else:
                yield [widget for key in row for widget in widgets(key)]

    def _word(self, key: str, **fields: object) -> str:
        return self.say(f"bench_{self.kind}.{key}", **fields)

    def _put(self, key: str, widget: object, read: Callable[[], object]) -> None:
        """Registers a field. `read` returns the setting's value, or None or "" for its default."""
        self.widgets[key], self._readers[key] = widget, read

    def _add(self, setting: SettingInfo) -> None:
        say, key, offered = self.say, setting.key, self._models
        match key:
            case "contestants":
                bots = [(f"{name} · {say(f'bench_tournament.{word}')}", name) for name, word in BOTS.items()]
                self.entrants = Entrants(say, offered + bots, setting.limit("max_length"), conduct=True)
                self._put(key, self.entrants, lambda: [line.contestant() for line in self.entrants.lines])
            case "listeners":
                self._add_choice(key, self._word(key), [(self._word("own_listeners"), ""), *offered])
            case "models" if self.kind == "speed":
                self._add_model_and_servers()
            case "models":
                self.entrants = Entrants(say, offered, setting.limit("max_length"))
                self._put(key, self.entrants, lambda: self.entrants.names)
            case "model":
                self._add_choice(key, say("bench_form.model"), offered)
            case "reviser":
                self._add_choice(key, self._word(key), [(self._word("itself"), ""), *offered])
            case "roles":
                self._add_choice(key, self._word("role"), [])
            case "schedule":
                self._add_schedules()
            case "deals":
                self.extent = RunSize(say, setting, self._settings["hours"])
                self._put(
                    key, [self.extent.unit, self.extent.number], lambda: self.extent.read().get("deals")
                )
            case "hours" if "deals" in self.widgets:
                self._readers[key] = lambda: self.extent.read().get("hours")
            case "village":
                village = VillageChoice(self._app)
                village.take(setting.default)
                self._put(key, village, lambda: village.name)
            case "villages":
                self._add_multi_day_villages()
            case "playbooks":
                self._put(key, playbooks := playbook_choice(say), lambda: playbooks.value)
            case "games":
                self._put(
                    key,
                    box := QCheckBox(say(f"bench_probes.{key}")),
                    lambda: "all" if box.isChecked() else None,
                )
            case _:
                self._add_by_type(setting)

    def _add_by_type(self, setting: SettingInfo) -> None:
        say, key, automatic = self.say, setting.key, self.say("form.automatic")
        table = _SHARED_TABLES.get(key, f"bench_{self.kind}")
        if setting.type == Language:
            languages = [(say(f"language.{each}"), each) for each in LANGUAGES]
            blank = self._word("spoken") if setting.many else automatic
            self._add_choice(key, say("form.language"), [(blank, ""), *languages])
        elif setting.choices:
            values = setting.flag.metavar.split("|") if setting.flag.metavar else setting.choices
            items = [(say(f"{table}.{value}"), value) for value in values]
            blanks = [] if setting.default else [(automatic, "")]
            self._add_choice(key, say(f"{table}.{key}"), blanks + items, str(setting.default))
        elif setting.type is bool:
            self._put(key, box := QCheckBox(say(f"{table}.{key}")), box.isChecked)
        else:
            self._add_number(setting, say(f"{table}.{key}"))

    def _add_choice(self, key: str, name: str, items: Sequence[tuple[str, str]], value: str = "") -> None:
        choice = Choice(name)
        choice.refill(items, value)
        self._put(key, choice, choice.currentData)

    def _add_number(self, setting: SettingInfo, name: str) -> None:
        hint = str(setting.default or setting.flag.suggested or self.say("form.automatic"))
        whole = setting.type is int
        low, high = setting.limit("ge") if whole else LEAST_HOURS, setting.limit("le") or 10**7
        if setting.key == "seed":
            hint = self.say("form.any_seed") if setting.default is None else self._word("usual_seed")
            high = setting.limit("lt") - 1
        field = NumberField(name, hint)
        self._put(setting.key, field, lambda: field.read(low or 0, high, whole=whole))

    def _add_model_and_servers(self) -> None:
        model = Choice(self.say("bench_form.model"))
        model.refill(models(self.say, self._survey, local=True))
        names = [entry.name for entry in self._survey.catalogue.entries if entry.on_server]
        boxes = {
            name: QCheckBox(self._word("server", name=one_line(name).replace("&", "&&"))) for name in names
        }
        self.widgets["servers"] = list(boxes.values())
        self._put("models", model, lambda: [model.currentData(), *(n for n in names if boxes[n].isChecked())])

    def _add_outlook(self) -> None:
        """Adds a rival for the first contestant, and a line that says what gap the run's size can show."""
        self.entrants.add().model.choose("logic")
        self.widgets["outlook"] = label = Label("", 13, theme.GOLD)

        def show() -> None:
            label.setText("")
            with suppress(WolfdeskError):  # Start says what is wrong with the size.
                size, count = self.extent.read(), max(2, len(self.entrants.lines))
                deals = int(size["deals"]) if "deals" in size else None
                label.setText(forecast(count, deals, size.get("hours")).worded(self.say.language))

        for signal in (
            self.extent.number.textChanged,
            self.extent.unit.currentIndexChanged,
            self.entrants.changed,
        ):
            signal.connect(show)
        show()

    def _add_schedules(self) -> None:
        self.schedules = {each: QCheckBox(self._word(each)) for each in Schedule}
        self.schedules[Schedule.MIXED].setChecked(True)

        def ticked(schedule: Schedule, checked: bool) -> None:
            """Mixed tables and whole sides exclude each other."""
            for other, box in self.schedules.items():
                if checked and (other is Schedule.MIXED) != (schedule is Schedule.MIXED):
                    box.setChecked(False)

        for each, box in self.schedules.items():
            box.toggled.connect(partial(ticked, each))

        def read() -> list[Schedule]:
            alone = len(self.entrants.lines) < 2
            chosen = [each for each, box in self.schedules.items() if box.isChecked()]
            if not (schedule := [each for each in chosen if not (alone and each is Schedule.ROUND_ROBIN)]):
                raise WolfdeskError("bench.no_opponent")
            return schedule

        self._put("schedule", list(self.schedules.values()), read)

    def _add_multi_day_villages(self) -> None:
        say, keys = self.say, {name: shipped_key(name) for name in village_names()}
        villages = [(say.village(name), key) for name, key in keys.items() if not load_village(key).one_night]
        choice = PathChoice(
            say("form.village"), [(say("bench_probes.usual"), ""), *villages], say("form.file"), folder=False
        )
        self._put("villages", choice, lambda: str(choice.value))

    def _offer_roles(self) -> None:
        village = self.widgets["village"].village
        roles = [(role_name(role, self.say.language, village.rules), role.value) for role in village.dealt]
        self.widgets["roles"].refill(
            [(self._word("any_role"), ""), *roles, (self._word("everyone"), EVERYONE)]
        )
