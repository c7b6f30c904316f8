"""The settings of a speed run."""

from typing import Annotated

from pydantic import Field

from wolfdesk.bench.settings.base import SEED_RANGE, Flag, RunSettings
from wolfdesk.errors import Message
from wolfdesk.game.holder import Assist
from wolfdesk.game.view import Language
from wolfdesk.game.village import MOST_ROUNDS, MOST_SEATS

HOURS = 0.25


class SpeedSettings(RunSettings):
    kind = "speed"
    purpose = "Time one game's requests through Wolfdesk, mlx-lm with no cache, and servers."
    called = Message("bench.speed_settings")
    form = (("models", "hours"), "#size", "servers", "#servers")
    more = (("village", "lang"), ("assist", "rounds", "seed"))

    models: Annotated[
        tuple[str, ...],
        Field(max_length=20),
        Flag("One MLX model, and any servers that have its weights.", "--model", "M"),
    ] = ()
    hours: Annotated[
        float | None,
        Field(gt=0, le=240),
        Flag("Time as many seats as fit in these hours, at least one. The default is 0.25.", suggested=HOURS),
    ] = None
    seats: Annotated[
        int | None,
        Field(ge=1, le=MOST_SEATS),
        Flag("Time this many seats, however long that takes.", in_form=False),
    ] = None
    deals: Annotated[int, Flag("Always 1: all timings use the same game.", in_form=False)] = 1
    village: Annotated[str, Flag("The village. The default is classic.", metavar="NAME|FILE")] = "classic"
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS), Flag("Rounds of talk a day. The default is 2.")] = 2
    lang: Annotated[Language | None, Flag("The language. The default is yours, if the model speaks it.")] = (
        None
    )
    assist: Annotated[Assist | None, Flag("The assist level. The default is the model's own.")] = None
    seed: Annotated[int, SEED_RANGE, Flag("Chooses the game to time. The default is 0.")] = 0

    @property
    def notice(self) -> str | None:
        return "one_deal" if self.deals > 1 else None
