"""A user's choices for a new game (`Setup`), and the game that they give with the defaults (`Lineup`)."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.game.deal import ImpossibleDealError, deal_cards
from wolfdesk.game.holder import Assist, Bot, Memory, Person
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.view import Header, Language
from wolfdesk.game.village import FEWEST_SEATS, MOST_SEATS, SpeakingOrder, Village
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.language.characters import cast
from wolfdesk.language.phrases import system_language
from wolfdesk.library.villages import load_village, role_named
from wolfdesk.lobby.person_seat import PersonSeat, seat_person
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.personas import PersonaSource, setting_for, with_personas
from wolfdesk.players.player import Player
from wolfdesk.players.random_bot import RandomBot

BOTS: Mapping[str, Callable[[int], Player]] = {"logic": LogicBot, "random": RandomBot}
# A seed fixes the deal, so it must be too large to search, and small enough for any JSON reader.
SEED_BITS = 53


@dataclass(frozen=True)
class Setup:
    """A user's choices for a new game. None leaves a choice to the catalogue, the village or the system."""

    village: str = "standard"
    options: Mapping[str, object] = field(default_factory=dict)
    """A village file's keys, such as `order` or `tie`, in place of the village's own."""
    players: int | None = None
    """Villagers are added or removed to make this many seats."""
    combination: Sequence[str] = ()
    """The cards that the players of a one-night game hold, apart from those that are always dealt."""
    announce: bool | None = None
    person: PersonSeat | None = None
    model: str | None = None
    werewolves: str | None = None
    """The model for seats that are dealt a card of the werewolves' side, in place of `model`."""
    seats: Mapping[Seat, str] = field(default_factory=dict)
    planner: str | None = None
    planners: Mapping[Seat, str] = field(default_factory=dict)
    language: Language | None = None
    rounds: int | None = None
    seed: int | None = None
    assist: Assist | None = None
    memory: Memory = Memory.FULL
    guard: bool = True
    sampling: Mapping[str, Any] = field(default_factory=dict)
    """Catalogue keys, such as `temperature`, to override for every model."""
    personas: PersonaSource = True
    setting: str = ""
    playbooks: Path | None = None
    prompts: Path | None = None


@dataclass(frozen=True)
class Team:
    """The models behind one seat."""

    speaker: Entry
    planner: Entry | None = None

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (self.speaker, self.planner) if self.planner else (self.speaker,)


Occupant = Bot | Team | Person
"""A seat's holder before its models are loaded."""


@dataclass(frozen=True)
class Lineup:
    header: Header
    seats: Mapping[Seat, Occupant]
    deal: tuple[Role, ...]
    entries: list[Entry]
    """Every model that any deal could seat. Downloading or loading only this deal's could reveal the deal."""
    sided: Mapping[Seat, Occupant]
    """For each seat whose occupant depends on the deal, who would have sat there on the other side."""


def line_up(setup: Setup, catalogue: Catalogue) -> Lineup:
    """Deals and seats a new game, checking all that it can before anything is downloaded, loaded or saved."""
    village, person = _adjusted(load_village(setup.village), setup), setup.person
    for seat in (*setup.seats, *setup.planners, *([person.seat] if person else [])):
        if not 1 <= seat <= village.size:
            raise WolfdeskError("lobby.no_such_seat", seat=seat, village=village.name, seats=village.size)
    if setup.seed is not None and not 0 <= setup.seed < 2**SEED_BITS:
        raise WolfdeskError("lobby.bad_seed", most=2**SEED_BITS - 1)
    occupants = {
        (seat, hostile): _occupant(setup, seat, hostile, catalogue)
        for hostile in (False, True)
        for seat in range(1, village.size + 1)
    }
    teams = [team for team in occupants.values() if isinstance(team, Team)]
    speakers = [team.speaker for team in teams]
    language = setup.language or _common_language(speakers)
    everyone = with_personas(cast(MOST_SEATS, language), language, setup.personas)
    characters = seat_person(person, everyone, village.size, village.dealt) if person else everyone
    seed = secrets.randbits(SEED_BITS) if setup.seed is None else setup.seed
    deal = _deal(village, seed, setup)
    seats = {
        seat: occupants[seat, role.side is Winner.WEREWOLVES]
        for seat, role in enumerate(deal[: village.size], 1)
    }
    header = Header(
        village=_with_rounds(village, setup.rounds, speakers),
        language=language,
        characters=characters[: village.size],
        seed=seed,
        setting=setting_for(setup.setting, language),
    )
    entries = list(dict.fromkeys(entry for team in teams for entry in team.entries))
    sided = {seat: occupant for (seat, _), occupant in occupants.items() if occupant != seats[seat]}
    return Lineup(header, seats, deal, entries, dict(sorted(sided.items())))


def _adjusted(village: Village, setup: Setup) -> Village:
    if (setup.combination or setup.announce) and not village.one_night:
        raise WolfdeskError("lobby.combination_needs_one_night", village=village.name)
    changes = dict(setup.options) | ({} if setup.announce is None else {"announce": setup.announce})
    if setup.person and "order" not in village.model_fields_set:
        changes.setdefault("order", SpeakingOrder.OPEN)
    if setup.players is not None:
        villagers = village.count(Role.VILLAGER) + setup.players - village.size
        fewest = max(FEWEST_SEATS, setup.players - villagers + village.always_dealt.count(Role.VILLAGER))
        if not fewest <= setup.players <= MOST_SEATS:
            raise WolfdeskError(
                "lobby.bad_player_count", village=village.name, fewest=fewest, most=MOST_SEATS
            )
        changes["roles"] = village.roles | {Role.VILLAGER: villagers}
    return validated(Village, village.model_dump(exclude_unset=True) | changes, village.name)


def _deal(village: Village, seed: int, setup: Setup) -> tuple[Role, ...]:
    person = setup.person
    wish = (person.seat, role_named(person.role, village.rules)) if person and person.role else None
    combination = [role_named(role, village.rules) for role in setup.combination]
    try:
        return deal_cards(village, seed, combination, wish)
    except ImpossibleDealError as error:
        raise WolfdeskError("lobby.impossible_deal", village=village.name, error=error) from error


def _occupant(setup: Setup, seat: Seat, hostile: bool, catalogue: Catalogue) -> Occupant:
    def entry(name: str | None) -> Entry:
        found = catalogue.default() if name is None else catalogue.find(name)
        return validated(Entry, {**found.model_dump(), **setup.sampling}, Message("lobby.model_settings"))

    if setup.person and setup.person.seat == seat:
        if seat in (*setup.seats, *setup.planners):
            raise WolfdeskError("lobby.model_in_persons_seat", seat=seat)
        return Person()
    by_side = setup.werewolves if hostile and setup.werewolves else setup.model
    name, planner = setup.seats.get(seat, by_side), setup.planners.get(seat, setup.planner)
    if name is not None and fold(name) in BOTS:
        if seat in setup.planners:
            raise WolfdeskError("lobby.planner_for_bot", seat=seat)
        return Bot(fold(name))
    if planner is not None and fold(planner) in BOTS:
        raise WolfdeskError("lobby.bot_as_planner")
    return Team(entry(name), None if planner is None else entry(planner))


def _common_language(speakers: list[Entry]) -> Language:
    """The user's language, unless a model does not speak it and all of them speak the other."""
    own = system_language()
    other: Language = "en" if own == "ja" else "ja"
    spoken = [language for language in (own, other) if all(language in e.languages for e in speakers)]
    return spoken[0] if spoken else own


def _with_rounds(village: Village, rounds: int | None, speakers: list[Entry]) -> Village:
    """The village with its rounds of talk set: by the user, else its file, else the models' minimum."""
    if rounds is None and "rounds" not in village.model_fields_set:
        rounds = min((entry.rounds for entry in speakers if entry.rounds), default=None)
    if rounds is None:
        return village
    return validated(Village, {**village.model_dump(), "rounds": rounds}, village.name)
