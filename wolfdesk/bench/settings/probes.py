"""The settings of a run of probes."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from wolfdesk.bench.settings.base import SEED_RANGE, Flag, RunSettings, as_list, beside
from wolfdesk.errors import Message
from wolfdesk.files import fold
from wolfdesk.game.view import Language

DEALS = 60
MOST_DEALS = 10_000


class ProbeSettings(RunSettings):
    kind = "probes"
    purpose = "Ask models questions whose answers the rules prove."
    called = Message("bench.probe_settings")
    example = 'models = ["MODEL"]'
    form = ("models", "#compare", ("deals", "languages"), "#size")
    more = (("villages", "seed"), "games", "generate")

    models: Annotated[
        tuple[str, ...], Field(max_length=20), Flag("A model. Give several to compare them.", "--model", "M")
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
        tuple[Language, ...], Flag("The default is every language the models share.", "--lang", "ja|en")
    ] = ()
    villages: Annotated[
        tuple[str, ...],
        Field(min_length=1),
        Flag("The default is aiwolf5 and standard.", "--village", "NAME|FILE"),
    ] = ("aiwolf5", "standard")
    games: Annotated[
        tuple[str, ...],
        Flag("Score suspicions on a game of your library: an id, `last` or `all`.", "--game", "ID"),
    ] = ()
    seed: Annotated[int, SEED_RANGE, Flag("Chooses the positions. The default is 0.")] = 0
    generate: Annotated[bool, Flag("Generate answers instead of reading token probabilities.")] = False

    def placed(self, base: Path) -> dict[str, Any]:
        named = {"models": self.models, "villages": self.villages}
        return {key: [beside(base, name) for name in names] for key, names in named.items()}

    @field_validator("models", "villages", "games", "languages", mode="before")
    @classmethod
    def _as_a_list(cls, value: object, info: ValidationInfo) -> object:
        items = as_list(value)
        if info.field_name in ("games", "languages"):
            return list(dict.fromkeys(fold(str(item)) for item in items))
        return items
