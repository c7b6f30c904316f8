"""The settings of a run of probes."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from wolfdesk.bench.settings.base import SEED_RANGE, Flag, RunSettings, as_list, beside
from wolfdesk.errors import Message
from wolfdesk.files import fold
from wolfdesk.game.view import Language

DEALS = 60
MOST_DEALS = 10_000
VILLAGES = ("aiwolf5", "standard")


def _distinct_words(value: object) -> list[str]:
    return list(dict.fromkeys(fold(str(item)) for item in as_list(value)))


Villages = Annotated[
    tuple[str, ...],
    Field(min_length=1),
    BeforeValidator(as_list),
    Flag("The default is aiwolf5 and standard.", "--village", "NAME|FILE"),
]
LibraryGames = Annotated[
    tuple[str, ...],
    BeforeValidator(_distinct_words),
    Flag("Look for werewolves in a game of your library: an id, `last` or `all`.", "--game", "ID"),
]
Generate = Annotated[bool, Flag("Generate answers instead of reading token probabilities.")]


class ProbeSettings(RunSettings):
    kind = "probes"
    purpose = "Ask models questions whose answers the rules prove."
    called = Message("bench.probe_settings")
    example = 'models = ["MODEL"]'
    form = ("models", "#compare", ("deals", "languages"), "#size")
    more = (("villages", "seed"), "games", "generate")

    models: Annotated[
        tuple[str, ...],
        Field(max_length=20),
        BeforeValidator(as_list),
        Flag("A model. Give several to compare them.", "--model", "M"),
    ] = ()
    deals: Annotated[
        int | None,
        Field(ge=1, le=MOST_DEALS),
        Flag("Deals to ask about, one position per language. The default is 60.", suggested=DEALS),
    ] = None
    hours: Annotated[
        float | None, Field(gt=0, le=240), Flag("As many deals as fit in this time.", suggested=1)
    ] = None
    languages: Annotated[
        tuple[Language, ...],
        BeforeValidator(_distinct_words),
        Flag("The default is every language the models share.", "--lang", "ja|en"),
    ] = ()
    villages: Villages = VILLAGES
    games: LibraryGames = ()
    seed: Annotated[int, SEED_RANGE, Flag("Chooses the positions. The default is 0.")] = 0
    generate: Generate = False

    def placed(self, base: Path) -> dict[str, Any]:
        named = {"models": self.models, "villages": self.villages}
        return {key: [beside(base, name) for name in names] for key, names in named.items()}
