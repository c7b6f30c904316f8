"""A tournament with every default filled in and every file read: all that is needed to repeat it."""

import secrets
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, TypeAlias

from wolfdesk.bench.entrants import ANCHORS, Entrant, bot_of, entrant_for, with_unique_names
from wolfdesk.bench.plan import RunPlan, default_language, restored
from wolfdesk.bench.settings.tournament import DEALS, Contestant, Draws, Schedule, TournamentSettings
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.library.codec import read_header, write_header
from wolfdesk.lobby.setup import SEED_BITS, Setup, line_up

Pair: TypeAlias = tuple[int, int]
"""Two indices ("places") in `TournamentPlan.entrants`. In a game of whole sides, the first is the village."""


class TournamentPlan(RunPlan, frozen=True):
    entrants: tuple[Entrant, ...]
    pairs: tuple[Pair, ...]
    """The pairings. A pair plays each deal twice, swapping seats. A self-play pair plays it once."""
    mixed: bool = False
    """Whether a contestant holds one seat of a game, and not a whole side."""
    table: dict[str, Any]
    """The header that the games share: the village, the language and the characters."""
    seed: int
    deals: int | None
    hours: float | None
    context: int | None
    draws: Draws
    parallel: int | None
    """The games at once. None means as many as memory allows."""

    @cached_property
    def header(self) -> Header:
        return read_header(self.table)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    @cached_property
    def matchups(self) -> tuple[Pair, ...]:
        """The places of each game in one deal."""
        return tuple(dict.fromkeys(each for a, b in self.pairs for each in ((a, b), (b, a))))

    @property
    def seats(self) -> int:
        """The most seats that the contestants hold in one game."""
        return 2 if self.mixed else self.header.village.size

    @property
    def title(self) -> str:
        return ", ".join(self.names)

    def entries(self, recorded: Mapping[int, ModelUsed]) -> dict[int, Entry]:
        """The entrants' models by place, as the plan has them, with the context that the run recorded."""
        entries = {}
        for place, entrant in enumerate(self.entrants):
            if entrant.model is not None:
                keys = entrant.model | ({"context": recorded[place].context} if place in recorded else {})
                source = Message("bench.stored_contestant", name=entrant.name)
                entries[place] = restored(keys, recorded.get(place), source)
        return entries

    def anchor(self, bot: str) -> int | None:
        return next((index for index, entrant in enumerate(self.entrants) if entrant.bot == bot), None)


def plan_for(settings: TournamentSettings, own_language: Language | None = None) -> TournamentPlan:
    catalogue = Catalogue.load()
    contestants = list(settings.contestants) or [Contestant(model=catalogue.default().name)]
    schedules = {*settings.schedule} or {Schedule.MIXED}
    if mixed := Schedule.MIXED in schedules:
        if len(schedules) > 1:
            raise WolfdeskError("bench.mixed_combined")
        schedules = {Schedule.ROUND_ROBIN if len(contestants) > 1 else Schedule.ANCHORS}
    named_count = len(contestants)
    if Schedule.ANCHORS in schedules:
        contestants += [Contestant(model=bot) for bot in ANCHORS if bot not in map(bot_of, contestants)]
    entries = [None if bot_of(each) else catalogue.find(each.model) for each in contestants]
    language = settings.lang or default_language([entry for entry in entries if entry], own_language)
    table = Setup(settings.village, model="logic", language=language, rounds=settings.rounds, personas=False)
    header = line_up(table, catalogue).header
    entrants = [
        entrant_for(each, entry, header, settings.assist, settings.memory)
        for each, entry in zip(contestants, entries, strict=True)
    ]
    return TournamentPlan(
        entrants=with_unique_names(entrants),
        pairs=_pairs(schedules, entrants, named_count),
        mixed=mixed,
        table=write_header(header) | {"seed": None},
        seed=secrets.randbits(SEED_BITS) if settings.seed is None else settings.seed,
        deals=settings.deals or (None if settings.hours else DEALS),
        hours=settings.hours,
        context=settings.context,
        draws=settings.draws,
        parallel=settings.parallel,
    )


def _pairs(schedules: set[Schedule], entrants: list[Entrant], named_count: int) -> tuple[Pair, ...]:
    pairs: set[Pair] = set()
    if Schedule.ROUND_ROBIN in schedules:
        if len(entrants) < 2:
            raise WolfdeskError("bench.round_robin_alone")
        pairs |= {*combinations(range(named_count), 2)}
    if Schedule.SELF_PLAY in schedules:
        pairs |= {(each, each) for each in range(named_count)}
    if Schedule.ANCHORS in schedules:
        anchors = {[entrant.bot for entrant in entrants].index(bot) for bot in ANCHORS}
        pairs |= {pair for pair in combinations(range(len(entrants)), 2) if anchors & {*pair}}
    return tuple(sorted(pairs))
