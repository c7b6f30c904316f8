"""A tuning run with every default filled in and every playbook read."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from wolfdesk.bench import tournament
from wolfdesk.bench.runs import Run
from wolfdesk.bench.tournament.plan import Entrant, TournamentPlan, plan_for
from wolfdesk.bench.tune.settings import TuneSettings
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text
from wolfdesk.game.holder import Assist
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Language
from wolfdesk.game.village import Village
from wolfdesk.inference.machine import existing
from wolfdesk.inference.models.catalogue import BOTS, Catalogue
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import for_rules

EVERYONE = "everyone"
PLAYER, REVISER = 0, 1
"""Places among the entrants of `TunePlan.games`."""
STUDY = 20
"""Unless the run is small."""


class TunePlan(BaseModel, frozen=True):
    version: Literal[1] = 1
    games: TournamentPlan
    """Its deals are those of one test, and its hours those of the whole run."""
    roles: tuple[str, ...] = Field(min_length=1)
    chosen: bool
    """The user gave the roles, in this order."""
    attempts: int = Field(ge=1)
    study: int = Field(ge=1)
    into: Path | None

    @property
    def player(self) -> Entrant:
        return self.games.entrants[PLAYER]

    def file(self, role: str) -> str:
        return for_rules(role, self.games.header.village) + ".md"


def begin(settings: TuneSettings, own_language: Language | None = None) -> Run:
    """A run with nothing done yet, for `resume`. All that can be checked without a model is checked."""
    games = _games(settings, Catalogue.load(), own_language)
    village = games.header.village
    plan = TunePlan(
        games=games,
        roles=_roles(settings.roles, village),
        chosen=bool(settings.roles),
        attempts=settings.attempts,
        study=settings.study or min(STUDY, max(2, games.deals or STUDY)),
        into=settings.into and _vacant(settings.into.absolute()),
    )
    return Run.create("tune", plan.player.name, plan.model_dump(mode="json"))


def plan_of(run: Run) -> TunePlan:
    return run.plan(TunePlan)


def _games(settings: TuneSettings, catalogue: Catalogue, own_language: Language | None) -> TournamentPlan:
    player = tournament.Contestant.parse(settings.model or catalogue.default().name)
    reviser = tournament.Contestant(model=settings.reviser or player.model)
    for each in (player, reviser):
        if fold(each.model).partition(":")[0].strip() in BOTS:
            raise WolfdeskError(
                f"{each.model} is a bot, which neither reads nor writes playbooks. Give a model from "
                "`wolfdesk models`."
            )
    if player.playbooks and settings.playbooks:
        raise WolfdeskError("The playbooks are given twice: after the model, and by themselves. Keep one.")
    if (assist := player.assist or settings.assist) not in (Assist.MEMO, Assist.COACH):
        raise WolfdeskError(f"With assist {assist}, a model reads no playbooks. Use memo or coach.")
    player = player.model_copy(update={"playbooks": player.playbooks or settings.playbooks})
    shared = settings.model_dump(include=set(tournament.TournamentSettings.model_fields))
    games = plan_for(
        tournament.TournamentSettings(contestants=(player, reviser), **shared), catalogue, own_language
    )
    first, second = games.entrants
    # The shipped ones too, so that the folder that is written is the very set that was tested.
    shipped = sorted((ASSETS / "playbooks" / games.header.language).glob("*.md"))
    texts = {path.name: first.playbooks.get(path.name, read_text(path)) for path in shipped}
    named = second.model_copy(update={"name": (second.model or {})["name"]})
    return games.model_copy(update={"entrants": (first.model_copy(update={"playbooks": texts}), named)})


def _roles(typed: tuple[str, ...], village: Village) -> tuple[str, ...]:
    dealt = [str(role) for role in Role if village.count(role)]
    # A name is looked up among this village's roles alone, since 狩人 is two different ones.
    names = {fold(phrases(each, "game")["role"][role]): role for each in LANGUAGES for role in dealt}
    names |= {fold(phrases(each, "tune")["word"][EVERYONE]): EVERYONE for each in LANGUAGES}
    for name in typed:
        if name not in names:
            raise WolfdeskError(
                f"The village {village.name} has no playbook for {name[:40]!r}. "
                f"Choose from {', '.join((*dealt, EVERYONE))}."
            )
    return tuple(dict.fromkeys(names[name] for name in typed)) or tuple(dealt)


def _vacant(folder: Path) -> Path:
    if os.path.lexists(folder):
        raise WolfdeskError(
            f"{folder} exists, and a revision is never written over anything. Name a new one."
        )
    try:
        above = existing(folder)
    except OSError as error:
        raise WolfdeskError(f"Cannot make {folder}: {error.strerror}. Choose another place.") from error
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise WolfdeskError(f"Cannot make {folder}, since {above} takes no new folder. Choose another place.")
    return folder
