"""The settings of a tuning run."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from wolfdesk.bench.settings import tournament as games
from wolfdesk.bench.settings.base import Flag, RunSettings, as_list, beside, home_folder
from wolfdesk.errors import InvalidValueError, Message
from wolfdesk.files import fold
from wolfdesk.game.holder import Assist, Memory

ModelName = Annotated[str | None, Field(min_length=1)]


class TuneSettings(RunSettings):
    """`model` takes a `Contestant`'s options. Keys shared with `TournamentSettings` apply to the games."""

    kind = "tune"
    purpose = "Revise a playbook from lost games, and keep the revision if it wins more."
    called = Message("bench.tune_settings")
    example = 'model = "MODEL"'
    plays_games = reports_in_lang = True
    form = (("model", "reviser"), ("playbooks", "roles", "attempts"), ("deals", "village", "lang"), "#size")
    more = (("assist", "memory", "study"), *games.TournamentSettings.more)

    model: Annotated[
        ModelName, Flag("The model that plays.", metavar="M", twice=Message("tune.one_model"))
    ] = None
    reviser: Annotated[
        ModelName, Flag("The model that revises. The default is the one that plays.", metavar="M")
    ] = None
    playbooks: Annotated[Path | None, Flag("Start from your own playbooks.", metavar="FOLDER")] = None
    roles: Annotated[
        tuple[str, ...],
        Flag(
            "Whose playbook to revise, or `everyone` for the shared playbook. Can be repeated. The "
            "default is the roles that lose most.",
            "--role",
            "NAME",
        ),
    ] = ()
    into: Annotated[
        Path | None,
        Flag(
            "A new folder for a better revision. The default is in the data folder.",
            metavar="FOLDER",
            in_form=False,
        ),
    ] = None
    attempts: Annotated[int, Field(ge=1, le=20), Flag("The most revisions to test. The default is 3.")] = 3
    study: Annotated[
        int | None, Field(ge=1, le=1000), Flag("Games to learn from. The default is 20, or --deals if fewer.")
    ] = None
    deals: Annotated[
        games.Deals, Flag("Deals for each test, played twice. The default is 50.", suggested=games.DEALS)
    ] = None
    hours: Annotated[games.Hours, Flag("Fit the tests of all attempts into this time.", suggested=8)] = None
    village: games.VillageName = "aiwolf5"
    rounds: games.Rounds = None
    lang: games.GameLanguage = None
    assist: Annotated[Assist, Flag("The default is memo.", metavar="memo|coach")] = Assist.MEMO
    memory: Annotated[Memory, Flag("The default is full.")] = Memory.FULL
    context: Annotated[games.Context, Flag("The most tokens in a player's prompt.")] = None
    draws: games.DrawRule = games.Draws.HALF
    seed: games.Seed = None
    parallel: games.Parallel = None

    @field_validator("roles", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        each = as_list(value)
        if not all(isinstance(one, str) for one in each):
            return each
        return [name.strip() for one in each for name in re.split("[,、]", fold(str(one))) if name.strip()]

    @field_validator("playbooks", "into")
    @classmethod
    def _is_a_path(cls, path: Path | None) -> Path | None:
        if path and "\0" in str(path):
            raise InvalidValueError("bench.null_in_path")
        return path and home_folder(path)

    def placed(self, base: Path) -> dict[str, Any]:
        return {
            "village": beside(base, self.village),
            "model": self.model and games.Contestant.parse(self.model).placed(base).spelt,
            "reviser": self.reviser and beside(base, self.reviser),
            "playbooks": self.playbooks and base / self.playbooks,
            "into": self.into and base / self.into,
        }
