"""The form for a tournament."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament import Schedule, TournamentSettings, begin
from wolfdesk.bench.tournament.settings import MOST_CONTESTANTS
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.entrants import BOTS, Entrants, models
from wolfdesk.ui.bench.forms.form import Begin
from wolfdesk.ui.bench.forms.games import GamesForm


class TournamentForm(GamesForm):
    kind = "tournament"

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, survey)
        bots = [(f"{name} · {self.word(key)}", name) for name, key in BOTS.items()]
        self.entrants = Entrants(self.say, models(self.say, survey) + bots, MOST_CONTESTANTS, conduct=True)
        self.schedules = {each: QCheckBox(self.word(each)) for each in Schedule}
        for each, box in self.schedules.items():
            box.setChecked(each is not Schedule.SELF_PLAY)
        self.lay_out(self.entrants, *self.schedules.values(), self.usual, self.hint("size"), more=self.rare)

    def read(self) -> Begin:
        alone = len(self.entrants.lines) < 2
        ticked = [each for each, box in self.schedules.items() if box.isChecked()]
        if not (schedule := [each for each in ticked if not (alone and each is Schedule.ROUND_ROBIN)]):
            raise WolfdeskError(self.word("nobody"))
        contestants = [{"model": line.name, **line.conduct()} for line in self.entrants.lines]
        settings = TournamentSettings.gather(
            None, {"contestants": contestants, "schedule": schedule, **self.games()}
        )
        return lambda: begin(settings, self.say.language)

    def from_file(self, path: Path) -> Run:
        return begin(TournamentSettings.gather(path, {}), self.say.language)
