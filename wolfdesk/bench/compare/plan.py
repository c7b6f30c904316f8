"""The plan of a comparison, checked and made from its settings."""

import re
import secrets
from functools import cached_property

from wolfdesk.bench.entrants import Entrant, bot_of, entrant_for, with_unique_names
from wolfdesk.bench.plan import default_language, is_bot, without_address
from wolfdesk.bench.probes.plan import ProbePlan, library_games, multi_day_villages
from wolfdesk.bench.settings.compare import DEALS, CompareSettings
from wolfdesk.bench.settings.probes import MOST_DEALS
from wolfdesk.bench.settings.tournament import Contestant
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.language.characters import cast
from wolfdesk.lobby.setup import SEED_BITS

_BUILD = re.compile(
    r"[-_.: ](?:\d+-?bits?|i?q\d(?:_[a-z0-9]{1,2})*|(?:mx|nv|b)?fp?\d+|int\d"
    r"|dwq|awq|qat|mlx|gguf|it|instruct)(?![^-_.: ])"
)
"""Matches a part of a model's name that tells only its format or quantization."""


class ComparePlan(ProbePlan, frozen=True):
    """Its `models` are the contestants' and the listeners'. It has one language."""

    contestants: tuple[Entrant, ...]
    listeners: tuple[str, ...]
    """Keys of `models`."""
    margin: float
    """The gap below which two contestants are equivalent, as a share."""

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        return {entrant.name: entrant for entrant in self.contestants}

    @property
    def language(self) -> Language:
        return self.languages[0]

    def same_weights(self, one: str, other: str) -> bool:
        return one in self.models and self.models[one]["model"] == self.models.get(other, {}).get("model")

    def same_model(self, one: str, other: str) -> bool:
        """Whether two are builds of one model, as far as their names and sources tell."""
        first, second = (
            {_BUILD.sub("", keys[key].casefold().rpartition("/")[2]) for key in ("name", "model") if keys}
            for keys in (self.models.get(one, {}), self.models.get(other, {}))
        )
        return bool(first & second)


def plan_for(settings: CompareSettings, own_language: Language | None = None) -> ComparePlan:
    """A lone contestant is compared with `logic`."""
    catalogue = Catalogue.load()
    named = list(settings.contestants) or [Contestant(model=catalogue.default().name)]
    named += [Contestant(model="logic")] * (len(named) == 1)
    entries = [None if bot_of(each) else catalogue.find(each.model) for each in named]
    if bot := next(filter(is_bot, settings.listeners), None):
        raise WolfdeskError("bench.bot_listener", bot=bot)
    hearing = [catalogue.find(name) for name in settings.listeners] or list(filter(None, entries))
    language = settings.lang or default_language(list(filter(None, entries)), own_language)
    villages, games = multi_day_villages(settings.villages), library_games(settings.games)
    for village in villages:  # The user's prompts are checked against each.
        header = Header(village, language, cast(village.size, language), None)
        entrants = [
            entrant_for(each, entry, header, settings.assist, settings.memory)
            for each, entry in zip(named, entries, strict=True)
        ]
    outsiders = [entry for entry in dict.fromkeys(hearing) if entry not in entries]
    everyone = with_unique_names(
        [*entrants, *(Entrant(name=e.name, model=without_address(e)) for e in outsiders)]
    )
    in_order = [*entries, *outsiders]
    return ComparePlan(
        contestants=everyone[: len(entrants)],
        listeners=tuple(dict.fromkeys(everyone[in_order.index(entry)].name for entry in hearing)),
        margin=settings.margin / 100,
        models={each.name: each.model for each in everyone if each.model},
        languages=(language,),
        villages=villages,
        games=games,
        deals=settings.deals or (MOST_DEALS if settings.hours else DEALS),
        hours=settings.hours,
        seed=secrets.randbits(SEED_BITS) if settings.seed is None else settings.seed,
        generate=settings.generate,
    )
