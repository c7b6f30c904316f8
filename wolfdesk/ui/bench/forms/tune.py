"""The form for a run that revises playbooks."""

from pathlib import Path

from wolfdesk.bench.runs import Run
from wolfdesk.bench.tune import TuneSettings, begin
from wolfdesk.bench.tune.plan import EVERYONE
from wolfdesk.bench.tune.settings import MOST_ATTEMPTS, MOST_STUDY
from wolfdesk.game.holder import Assist
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.language.phrases import phrases
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.entrants import EntrantRow, models
from wolfdesk.ui.bench.forms.form import Begin
from wolfdesk.ui.bench.forms.games import GamesForm
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.new_game.numbers import NumberField


class TuneForm(GamesForm):
    kind = "tune"

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, survey)
        say, offered = self.say, models(self.say, survey)
        self.player = EntrantRow(say, offered, "", conduct=True)
        self.player.assist.refill(
            [(say(f"conduct.{each}"), each.value) for each in (Assist.MEMO, Assist.COACH)]
        )
        self.reviser, self.role = Choice(self.word("reviser")), Choice(self.word("role"))
        self.reviser.refill([(self.word("itself"), ""), *offered])
        self.attempts = NumberField(self.word("attempts"), str(TuneSettings().attempts))
        self.study = NumberField(self.word("study"), say("form.automatic"))
        self.village.taken.connect(self._offer_roles)
        self._offer_roles()
        self.lay_out(
            [self.player.model, self.reviser],
            [self.player.playbooks, self.role, self.attempts],
            self.usual,
            self.hint("size"),
            more=([self.player.assist, self.player.memory, self.study], *self.rare),
        )

    def _offer_roles(self) -> None:
        names = phrases(self.say.language, "game")["role"]
        roles = [(names[role], role.value) for role in dict.fromkeys(self.village.village.cards)]
        self.role.refill([(self.word("any_role"), ""), *roles, (self.word("everyone"), EVERYONE)])

    def read(self) -> Begin:
        chosen = {
            "model": self.player.name,
            "reviser": self.reviser.currentData() or None,
            "roles": self.role.currentData() or None,
            "attempts": self.whole(self.attempts, 1, MOST_ATTEMPTS),
            "study": self.whole(self.study, 1, MOST_STUDY),
        }
        settings = TuneSettings.gather(None, {**chosen, **self.player.conduct(), **self.games()})
        return lambda: begin(settings, self.say.language)

    def from_file(self, path: Path) -> Run:
        return begin(TuneSettings.gather(path, {}), self.say.language)
