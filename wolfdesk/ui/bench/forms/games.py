"""The fields of any run that plays whole games."""

from wolfdesk.bench.tournament import Draws, TournamentSettings
from wolfdesk.bench.tournament.plan import DEALS
from wolfdesk.bench.tournament.settings import LEAST_CONTEXT, MOST_DEALS, MOST_PARALLEL
from wolfdesk.game.village import MOST_ROUNDS
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.form import Rows, RunForm, Size
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.village_choice import VillageChoice


class GamesForm(RunForm):
    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, survey)
        say, automatic = self.say, self.say("form.automatic")
        self.extent = Size(say, DEALS, MOST_DEALS, 8, 24 * 30)
        self.village = VillageChoice(app)
        self.village.take(TournamentSettings().village)
        self.language = self.language_choice(automatic)
        self.draws = Choice(say("bench_games.draws"))
        self.draws.refill([(say(f"bench_games.{each}"), each.value) for each in Draws])
        self.rounds = NumberField(say("bench_games.rounds"), automatic)
        self.context = NumberField(say("bench_games.context"), automatic)
        self.parallel = NumberField(say("bench_games.parallel"), str(TournamentSettings().parallel))
        self.seed = NumberField(say("form.seed"), say("form.any_seed"))
        self.usual: Rows = [self.extent.unit, self.extent.number, self.village, self.language]
        self.rare: tuple[Rows, ...] = ([self.draws, self.rounds, self.seed], [self.context, self.parallel])

    def games(self) -> dict[str, object]:
        """By the keys of a settings file."""
        return {
            "village": self.village.name,
            "lang": self.language.currentData() or None,
            "draws": self.draws.currentData(),
            "rounds": self.whole(self.rounds, 1, MOST_ROUNDS),
            "context": self.whole(self.context, LEAST_CONTEXT, 10**7),
            "parallel": self.whole(self.parallel, 1, MOST_PARALLEL),
            "seed": self.seed_in(self.seed),
            **self.extent.read(),
        }
