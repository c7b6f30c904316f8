"""A tuning run with every default filled in and every playbook read."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from wolfdesk.bench.entrants import Entrant
from wolfdesk.bench.plan import RunPlan, is_bot
from wolfdesk.bench.settings.tournament import Contestant, Schedule, TournamentSettings
from wolfdesk.bench.settings.tune import TuneSettings
from wolfdesk.bench.tournament import plan as tournament
from wolfdesk.bench.tournament.plan import TournamentPlan
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.game.holder import Assist, ModelUsed
from wolfdesk.game.roles import Role, Winner
from wolfdesk.game.view import Language
from wolfdesk.game.village import Village
from wolfdesk.inference.machine import existing
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import role_name
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import for_rules

EVERYONE = "everyone"
PLAYER, REVISER = 0, 1
"""Places among the entrants of `TunePlan.games`."""
STUDY = 20
"""The default number of games to learn from, unless the run has fewer deals."""


class TunePlan(RunPlan, frozen=True):
    version: Literal[1] = 1
    games: TournamentPlan
    """The plan of the games. Its `deals` is per test, and its `hours` is for the whole run."""
    roles: tuple[str, ...] = Field(min_length=1)
    chosen: bool
    """Whether the user chose `roles`. If so, they are revised in that order."""
    attempts: int = Field(ge=1)
    study: int = Field(ge=1)
    into: Path | None

    @property
    def player(self) -> Entrant:
        return self.games.entrants[PLAYER]

    @property
    def title(self) -> str:
        return self.player.name

    def entries(self, recorded: Mapping[int, ModelUsed]) -> dict[int, Entry]:
        return self.games.entries(recorded)

    def file(self, role: str) -> str:
        return for_rules(role, self.games.header.village) + ".md"


def plan_for(settings: TuneSettings, own_language: Language | None = None) -> TunePlan:
    games = _games(settings, own_language)
    village = games.header.village
    return TunePlan(
        games=games,
        roles=_roles(settings.roles, village),
        chosen=bool(settings.roles),
        attempts=settings.attempts,
        study=settings.study or min(STUDY, max(2, games.deals or STUDY)),
        into=settings.into and _checked_new_folder(settings.into.absolute()),
    )


def _games(settings: TuneSettings, own_language: Language | None) -> TournamentPlan:
    player = Contestant.parse(settings.model or Catalogue.load().default().name)
    reviser = Contestant(model=settings.reviser or player.model)
    for each in (player, reviser):
        if is_bot(each.model):
            raise WolfdeskError("tune.bot", model=each.model)
    if player.playbooks and settings.playbooks:
        raise WolfdeskError("tune.playbooks_twice")
    if (assist := player.assist or settings.assist) not in (Assist.MEMO, Assist.COACH):
        raise WolfdeskError("tune.playbooks_unread", assist=assist)
    player = player.model_copy(update={"playbooks": player.playbooks or settings.playbooks})
    shared = settings.model_dump(include=set(TournamentSettings.model_fields))
    sides = TournamentSettings(contestants=(player, reviser), schedule=(Schedule.ROUND_ROBIN,), **shared)
    games = tournament.plan_for(sides, own_language)
    first, second = games.entrants
    # Include the shipped playbooks, so that the output folder has exactly the set that was tested.
    shipped = sorted((ASSETS / "playbooks" / games.header.language).glob("*.md"))
    texts = {path.name: first.playbooks.get(path.name, read_text(path)) for path in shipped}
    named = second.model_copy(update={"name": (second.model or {})["name"]})
    return games.model_copy(update={"entrants": (first.model_copy(update={"playbooks": texts}), named)})


def _roles(typed: tuple[str, ...], village: Village) -> tuple[str, ...]:
    # The bot plays any fox, so its playbook is never read.
    dealt = [str(role) for role in village.dealt if role.side is not Winner.FOX]
    # Look names up only among this village's roles, since 狩人 is the name of two different roles.
    names = {fold(role_name(Role(r), each, village.rules)): r for each in LANGUAGES for r in dealt}
    names |= {fold(phrases(each, "tune")["word"][EVERYONE]): EVERYONE for each in LANGUAGES}
    for name in typed:
        if name not in names:
            raise WolfdeskError(
                "tune.no_such_playbook",
                village=village.name,
                role=name[:40],
                roles=", ".join((*dealt, EVERYONE)),
            )
    return tuple(dict.fromkeys(names[name] for name in typed)) or tuple(dealt)


def _checked_new_folder(folder: Path) -> Path:
    if os.path.lexists(folder):
        raise WolfdeskError("tune.folder_exists", folder=folder)
    try:
        above = existing(folder)
    except OSError as error:
        raise WolfdeskError("tune.cannot_make", folder=folder, error=error) from error
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise WolfdeskError("tune.parent_not_writable", folder=folder, parent=above)
    return folder
