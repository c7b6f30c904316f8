"""The form for a run of probes."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from wolfdesk.bench.probes import ProbeSettings, begin
from wolfdesk.bench.probes.settings import DEALS, MOST_DEALS
from wolfdesk.bench.runs import Run
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.library.villages import load_village, shipped_key, village_names
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.entrants import Entrants, models
from wolfdesk.ui.bench.forms.form import Begin, RunForm, Size
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.path_choice import PathChoice


class ProbesForm(RunForm):
    kind = "probes"

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, survey)
        say = self.say
        self.entrants = Entrants(say, models(say, survey), 20)
        self.extent = Size(say, DEALS, MOST_DEALS, 1, 240)
        self.language = self.language_choice(self.word("spoken"))
        keys = {name: shipped_key(name) for name in village_names()}
        long = [(say.village(name), key) for name, key in keys.items() if not load_village(key).one_night]
        self.village = PathChoice(
            say("form.village"), [(self.word("usual"), ""), *long], say("form.file"), folder=False
        )
        self.seed = NumberField(say("form.seed"), self.word("usual_seed"))
        self.games, self.generate = QCheckBox(self.word("games")), QCheckBox(self.word("generate"))
        self.lay_out(
            self.entrants,
            self.hint("compare"),
            [self.extent.unit, self.extent.number, self.language],
            self.hint("size"),
            more=([self.village, self.seed], self.games, self.generate),
        )

    def read(self) -> Begin:
        chosen = {
            "models": self.entrants.names,
            "languages": self.language.currentData() or None,
            "villages": str(self.village.value) or None,
            "games": "all" if self.games.isChecked() else None,
            "seed": self.seed_in(self.seed),
            "generate": self.generate.isChecked(),
        }
        settings = ProbeSettings.gather(None, chosen | self.extent.read())
        return lambda: begin(settings)

    def from_file(self, path: Path) -> Run:
        return begin(ProbeSettings.gather(path, {}))
