"""What a user asks of a tuning run, by flags or in a TOML file."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from wolfdesk.bench.settings import as_list, beside, home_folder, keyword
from wolfdesk.bench.tournament.settings import Contestant, GameSettings
from wolfdesk.files import fold

MOST_ATTEMPTS = 20
MOST_STUDY = 1000


class TuneSettings(GameSettings):
    """`deals` is for the test of each revision, and `hours` for the whole run."""

    called = "The tuning run's settings"
    example = 'model = "MODEL"'

    model: str | None = Field(default=None, min_length=1)
    """Who plays. It may go on as a tournament's contestant does, with `,assist=coach` and the like."""
    reviser: str | None = Field(default=None, min_length=1)
    """Who rewrites the playbook. None is the model that plays."""
    playbooks: Path | None = None
    """The user's own, to start from."""
    roles: tuple[str, ...] = ()
    """Whose playbooks to revise, an attempt each in turn. `everyone` is the one that all roles read."""
    attempts: int = Field(default=3, ge=1, le=MOST_ATTEMPTS)
    study: int | None = Field(default=None, ge=1, le=MOST_STUDY)
    """The games that are played first, for the reviser to read."""
    into: Path | None = None
    """A folder that does not exist yet, for a revision that is better."""

    _counts = field_validator("attempts", "study", mode="before")(keyword)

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
            raise ValueError("a path cannot hold a null character")
        return path and home_folder(path)

    def placed(self, base: Path) -> dict[str, Any]:
        return super().placed(base) | {
            "model": self.model and Contestant.parse(self.model).placed(base).spelt,
            "reviser": self.reviser and beside(base, self.reviser),
            "playbooks": self.playbooks and base / self.playbooks,
            "into": self.into and base / self.into,
        }
