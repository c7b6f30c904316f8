"""The form for a run that measures speed."""

from PySide6.QtWidgets import QCheckBox

from wolfdesk.bench.speed import SpeedSettings, begin
from wolfdesk.bench.speed.settings import HOURS
from wolfdesk.game.holder import Assist
from wolfdesk.game.village import MOST_ROUNDS
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.library.safe_text import one_line
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.entrants import models
from wolfdesk.ui.bench.forms.form import Begin, RunForm
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.village_choice import VillageChoice


class SpeedForm(RunForm):
    kind = "speed"
    takes_files = False

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, survey)
        say, usual, automatic = self.say, SpeedSettings(), self.say("form.automatic")
        self.model, self.assist = Choice(say("bench_form.model")), Choice(say("conduct.assist"))
        self.model.refill(models(say, survey, local=True))
        self.assist.refill([(automatic, ""), *((say(f"conduct.{level}"), level.value) for level in Assist)])
        self.servers = {
            entry.name: QCheckBox(say("bench_speed.server", name=one_line(entry.name).replace("&", "&&")))
            for entry in survey.catalogue.entries
            if entry.on_server
        }
        self.hours = NumberField(self.word("hours"), str(HOURS))
        self.village = VillageChoice(app)
        self.village.take(usual.village)
        self.language = self.language_choice(automatic)
        self.rounds = NumberField(say("bench_games.rounds"), str(usual.rounds))
        self.seed = NumberField(say("form.seed"), self.word("usual_seed"))
        self.lay_out(
            [self.model, self.hours],
            self.hint("size"),
            *self.servers.values(),
            self.hint("servers"),
            more=([self.village, self.language], [self.assist, self.rounds, self.seed]),
        )

    def read(self) -> Begin:
        servers = (name for name, box in self.servers.items() if box.isChecked())
        chosen = {
            "models": [self.model.currentData(), *servers],
            "hours": self.hours.within(self.say, 0.01, 240),
            "village": self.village.name,
            "lang": self.language.currentData() or None,
            "assist": self.assist.currentData() or None,
            "rounds": self.whole(self.rounds, 1, MOST_ROUNDS),
            "seed": self.seed_in(self.seed),
        }
        settings = SpeedSettings.given(chosen)
        return lambda: begin(settings, self.say.language)
