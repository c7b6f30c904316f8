"""The settings of a comparison."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from wolfdesk.bench.settings import probes, tournament
from wolfdesk.bench.settings.base import Flag, RunSettings, as_list, beside
from wolfdesk.errors import Message
from wolfdesk.game.holder import Assist, Memory

DEALS = 100


class CompareSettings(RunSettings):
    kind = "compare"
    purpose = "Say which contestant plays best, from the same positions. Start here."
    called = Message("bench.compare_settings")
    example = 'contestants = ["MODEL", "ANOTHER"]'
    reports_in_lang = True
    form = ("contestants", ("deals", "lang", "listeners"), "outlook", "#listening")
    more = (("villages", "margin", "seed"), "games", "generate")

    contestants: tournament.Contestants = ()
    listeners: Annotated[
        tuple[str, ...],
        Field(max_length=8),
        BeforeValidator(as_list),
        Flag("A model to hear the speeches. The default is the contestants' own.", "--listener", "M"),
    ] = ()
    deals: Annotated[
        int | None,
        Field(ge=1, le=probes.MOST_DEALS),
        Flag("Deals to ask about, each with several positions. The default is 100.", suggested=DEALS),
    ] = None
    hours: Annotated[
        float | None, Field(gt=0, le=240), Flag("As many deals as fit in this time.", suggested=8)
    ] = None
    lang: tournament.GameLanguage = None
    margin: Annotated[
        float,
        Field(gt=0, le=50),
        Flag("The gap, in points, below which two are equivalent. The default is 3."),
    ] = 3
    villages: probes.Villages = probes.VILLAGES
    games: probes.LibraryGames = ()
    assist: tournament.SharedAssist = Assist.MEMO
    memory: tournament.SharedMemory = Memory.FULL
    seed: tournament.Seed = None
    generate: probes.Generate = False

    def placed(self, base: Path) -> dict[str, Any]:
        named = {"listeners": self.listeners, "villages": self.villages}
        contestants = {"contestants": [each.placed(base) for each in self.contestants]}
        return contestants | {key: [beside(base, name) for name in names] for key, names in named.items()}
