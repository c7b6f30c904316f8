"""A tournament with every default filled in and every file read: all that is needed to repeat it."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, TypeAlias

from pydantic import BaseModel

from wolfdesk.bench.plan import RunPlan, default_language, restored, without_address
from wolfdesk.bench.settings.base import home_folder
from wolfdesk.bench.settings.tournament import DEALS, Contestant, Draws, Schedule, TournamentSettings
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.game.holder import Assist, Memory, ModelUsed
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.library.codec import read_header, write_header
from wolfdesk.library.safe_text import one_line
from wolfdesk.lobby.setup import SEED_BITS, Setup, line_up
from wolfdesk.players.model.prompt_files import PromptFiles, own_files

ANCHORS = ("logic", "random")

Pair: TypeAlias = tuple[int, int]
"""Two indices ("places") in `TournamentPlan.entrants`. In a game, the first plays the village side."""


class Entrant(BaseModel, frozen=True):
    """A contestant as a run stores it."""

    name: str
    bot: str | None = None
    """`logic`, `random` or, for example, `logic:30`. None for a model. The fields below are for models."""
    model: dict[str, Any] | None = None
    """A catalogue entry."""
    assist: Assist = Assist.MEMO
    memory: Memory = Memory.FULL
    playbooks: dict[str, str] = {}
    """The user's files as name: text, as in `prompts`. They are copied so that later edits change no run."""
    prompts: dict[str, str] = {}


class TournamentPlan(RunPlan, frozen=True):
    entrants: tuple[Entrant, ...]
    pairs: tuple[Pair, ...]
    """The pairings. A pair plays each deal twice, swapping sides. A self-play pair plays it once."""
    table: dict[str, Any]
    """The header that the games share: the village, the language and the characters."""
    seed: int
    deals: int | None
    hours: float | None
    context: int | None
    draws: Draws
    parallel: int

    @cached_property
    def header(self) -> Header:
        return read_header(self.table)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    @cached_property
    def matchups(self) -> tuple[Pair, ...]:
        """The (village, werewolves) places of each game in one deal."""
        return tuple(dict.fromkeys(each for a, b in self.pairs for each in ((a, b), (b, a))))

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
    schedules = settings.schedule or (Schedule.ROUND_ROBIN if len(contestants) > 1 else Schedule.ANCHORS,)
    named_count = len(contestants)
    if Schedule.ANCHORS in schedules:
        contestants += [Contestant(model=bot) for bot in ANCHORS if bot not in map(_bot, contestants)]
    entries = [None if _bot(each) else catalogue.find(each.model) for each in contestants]
    language = settings.lang or default_language([entry for entry in entries if entry], own_language)
    table = Setup(settings.village, model="logic", language=language, rounds=settings.rounds, personas=False)
    header = line_up(table, catalogue).header
    entrants = [
        _entrant(each, entry, settings, header) for each, entry in zip(contestants, entries, strict=True)
    ]
    return TournamentPlan(
        entrants=_with_unique_names(entrants),
        pairs=_pairs(schedules, entrants, named_count),
        table=write_header(header) | {"seed": None},
        seed=secrets.randbits(SEED_BITS) if settings.seed is None else settings.seed,
        deals=settings.deals or (None if settings.hours else DEALS),
        hours=settings.hours,
        context=settings.context,
        draws=settings.draws,
        parallel=settings.parallel,
    )


def _bot(contestant: Contestant) -> str | None:
    name, colon, share = fold(contestant.model).partition(":")
    if name.strip() not in ANCHORS:
        return None
    if not colon:
        return name
    found = re.fullmatch(r"\s*([0-9]{1,3})\s*%?", share)
    if name.strip() != "logic" or not found or int(found[1]) > 100:
        raise WolfdeskError("bench.bad_random_share", model=contestant.model)
    return f"logic:{int(found[1])}" if int(found[1]) else "logic"


def _entrant(
    contestant: Contestant, entry: Entry | None, settings: TournamentSettings, header: Header
) -> Entrant:
    playbooks, prompts = (path and home_folder(path) for path in (contestant.playbooks, contestant.prompts))
    own = [str(each) for each in (contestant.assist, contestant.memory) if each]
    own += [folder.absolute().name for folder in (playbooks, prompts) if folder]
    name = one_line(contestant.name)
    if entry is None:
        if own:
            raise WolfdeskError("bench.bot_takes_no_option", model=contestant.model, option=own[0])
        return Entrant(name=name or str(_bot(contestant)), bot=_bot(contestant))
    assist = contestant.assist or settings.assist
    if playbooks and assist not in (Assist.MEMO, Assist.COACH):
        raise WolfdeskError("bench.playbooks_unread", assist=assist, name=entry.name)
    PromptFiles.load(header.language, playbooks, prompts, village=header.village)
    texts = {
        kind: {fold(path.name): read_text(path) for path in files.values()}
        for kind, files in own_files(header.language, playbooks, prompts).items()
    }
    return Entrant(
        name=name or entry.name + (f" ({', '.join(own)})" if own else ""),
        model=without_address(entry),
        assist=assist,
        memory=contestant.memory or settings.memory,
        playbooks=texts["playbooks"],
        prompts=texts["prompts"],
    )


def _with_unique_names(entrants: list[Entrant]) -> tuple[Entrant, ...]:
    """Adds `#2`, `#3`… to repeated names. A contestant may be entered twice, to measure luck alone."""
    taken: Counter[str] = Counter()
    named = []
    for entrant in entrants:
        name = entrant.name
        while taken[name]:
            taken[entrant.name] += 1
            name = f"{entrant.name} #{taken[entrant.name]}"
        taken[name] += 1
        named.append(entrant.model_copy(update={"name": name}))
    return tuple(named)


def _pairs(schedules: tuple[Schedule, ...], entrants: list[Entrant], named_count: int) -> tuple[Pair, ...]:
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
