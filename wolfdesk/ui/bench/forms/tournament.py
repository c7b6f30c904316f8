"""The form for a tournament."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament import Draws, Schedule, Settings, begin
from wolfdesk.bench.tournament.plan import DEALS
from wolfdesk.bench.tournament.settings import LEAST_CONTEXT, MOST_CONTESTANTS, MOST_DEALS, MOST_PARALLEL
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.village import MOST_ROUNDS
from wolfdesk.inference.stock import Survey
from wolfdesk.ui.bench.forms.entrants import BOTS, Entrants, models
from wolfdesk.ui.bench.forms.form import Begin, Form, Size
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.hall import Hall
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.village_choice import VillageChoice


class TournamentForm(Form):
    kind = "tournament"

    def __init__(self, hall: Hall, survey: Survey) -> None:
        super().__init__(hall, survey)
        say, automatic = self.say, self.say("form.automatic")
        players = [
            *models(say, survey),
            *((f"{name} · {self.word(key)}", name) for name, key in BOTS.items()),
        ]
        self.entrants = Entrants(say, players, MOST_CONTESTANTS, conduct=True)
        self.schedules = {each: QCheckBox(self.word(each)) for each in Schedule}
        for each, box in self.schedules.items():
            box.setChecked(each is not Schedule.SELF_PLAY)
        self.extent = Size(say, DEALS, MOST_DEALS, 8, 24 * 30)
        self.village = VillageChoice(hall)
        self.village.take(Settings().village)
        self.language = self.language_choice(automatic)
        self.draws = Choice(self.word("draws"))
        self.draws.refill([(self.word(f"draws_{each}"), each.value) for each in Draws])
        self.rounds, self.context = (NumberField(self.word(key), automatic) for key in ("rounds", "context"))
        self.parallel = NumberField(self.word("parallel"), str(Settings().parallel))
        self.seed = NumberField(say("form.seed"), say("form.any_seed"))
        self.lay_out(
            self.entrants,
            *self.schedules.values(),
            [self.extent.unit, self.extent.number, self.village, self.language],
            self.hint("size"),
            more=([self.draws, self.rounds, self.seed], [self.context, self.parallel]),
        )

    def read(self) -> Begin:
        alone = len(self.entrants.lines) < 2
        ticked = [each for each, box in self.schedules.items() if box.isChecked()]
        if not (schedule := [each for each in ticked if not (alone and each is Schedule.ROUND_ROBIN)]):
            raise WolfdeskError(self.word("nobody"))
        chosen = {
            "contestants": [{"model": line.name, **line.conduct()} for line in self.entrants.lines],
            "schedule": schedule,
            "village": self.village.name,
            "lang": self.language.currentData() or None,
            "draws": self.draws.currentData(),
            "rounds": self.whole(self.rounds, 1, MOST_ROUNDS),
            "context": self.whole(self.context, LEAST_CONTEXT, 10**7),
            "parallel": self.whole(self.parallel, 1, MOST_PARALLEL),
            "seed": self.seed_in(self.seed),
        }
        settings = Settings.gather(None, chosen | self.extent.read())
        return lambda: begin(settings)

    @staticmethod
    def from_file(path: Path) -> Run:
        return begin(Settings.gather(path, {}))
